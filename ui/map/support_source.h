#pragma once

#include "engine/model/frame.h"
#include "ui/models/background_thread.h"

namespace isofield {

/// Works out each cell's distance to its nearest reading, and that reading's age, without making the GUI thread wait.
class SupportSource final : public QObject {
    Q_OBJECT
public:
    /// Requests the support of a frame that has a `Provenance`. A null frame clears the results.
    void ask(FramePtr frame);

    // The results, each with a name, a unit and a range. They are null at first, and briefly lag behind a new frame.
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
