#pragma once

#include "engine/model/frame.h"
#include "ui/models/background_thread.h"

namespace isofield {

/// Works out each cell's distance to its nearest reading, and that reading's age, without making the GUI thread wait.
class SupportSource final : public QObject {
    Q_OBJECT
public:
    /// For a frame with a basis, or null for none.
    void ask(FramePtr frame);

    // Each has a name, a unit and a range. They are null at first, and for a moment those of the frame before.
    [[nodiscard]] const FramePtr& distances() const { return m_distances; }
    [[nodiscard]] const FramePtr& ages() const { return m_ages; }
    [[nodiscard]] bool isCurrent() const { return !m_working; }

Q_SIGNALS:
    void changed();
    void failed(const QString& reason);

private:
    void work();

    FramePtr m_wanted;
    bool m_working = false;
    FramePtr m_distances;
    FramePtr m_ages;
    BackgroundThread m_background;
};

} // namespace isofield
