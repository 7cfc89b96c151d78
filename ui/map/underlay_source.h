#pragma once

#include "ui/map/image_painter.h"
#include "ui/models/background_thread.h"

namespace isofield {

/// Keeps a picture of the latest images in the latest viewport coming, without making the GUI thread wait for it.
class UnderlaySource final : public QObject {
    Q_OBJECT
public:
    struct Wish {
        std::vector<ImageLayer> layers;
        Crs plane;
        Viewport viewport;
        double pixelRatio = 1;
        friend bool operator==(const Wish&, const Wish&) = default;
    };
    void ask(Wish wish);

    /// Null while there is no layer. While the view moves, it is for an earlier viewport.
    [[nodiscard]] const std::shared_ptr<const Underlay>& underlay() const { return m_underlay; }
    [[nodiscard]] bool isCurrent() const { return !m_painting; }

Q_SIGNALS:
    void changed();
    void failed(const QString& reason);

private:
    void paint();

    Wish m_wish;
    bool m_painting = false;
    std::shared_ptr<const Underlay> m_underlay;
    ImagePainter m_painter; // for the background thread
    BackgroundThread m_background;
};

} // namespace isofield
