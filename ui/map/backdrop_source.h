#pragma once

#include "ui/map/backdrop.h"
#include "ui/models/background_thread.h"

namespace isofield {

/// Keeps backdrop images for the latest viewport coming, without making the GUI thread wait for them.
class BackdropSource final : public QObject {
    Q_OBJECT
public:
    /// Loads the basemap again if this grid is on another plane or in another place.
    void setPlace(const Grid& grid, std::shared_ptr<const Scene> scene);
    void setViewport(const Viewport& viewport, double pixelRatio);

    /// Null at first. While the view moves, they are for an earlier viewport.
    [[nodiscard]] const std::shared_ptr<const BackdropImages>& images() const { return m_images; }
    [[nodiscard]] bool isCurrent() const { return !m_painting; }

Q_SIGNALS:
    void changed();
    void failed(const QString& reason);

private:
    /// Made on first use by the background thread.
    struct Place {
        Grid grid;
        std::shared_ptr<const Scene> scene;
        std::optional<Backdrop> backdrop{};
    };

    void paint();

    std::shared_ptr<Place> m_place;
    Viewport m_viewport;
    double m_pixelRatio = 1;
    bool m_painting = false;
    bool m_outdated = false;
    std::shared_ptr<const BackdropImages> m_images;
    BackgroundThread m_background;
};

} // namespace isofield
