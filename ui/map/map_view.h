#pragma once

#include "ui/map/backdrop_source.h"
#include "ui/map/map_renderer.h"
#include "ui/map/map_style.h"

#include "engine/base/clock.h"
#include "engine/model/presentation.h"
#include "ui/map/support_source.h"
#include "ui/map/underlay_source.h"
#include <QOpenGLWidget>
#include <QTimer>

class QFrame;

namespace isofield {

class ScaleBar;

/// Draws one frame over its backdrop, and lets the user pan, zoom and point.
class MapView final : public QOpenGLWidget {
    Q_OBJECT
public:
    explicit MapView(QWidget* parent = nullptr);
    ~MapView() override;

    /// Clears the map for another feed.
    void setScene(std::shared_ptr<const Scene> scene);
    void setDrawing(DrawingPtr drawing, std::vector<OutlinedLayer> others = {});
    struct Images {
        /// What the view keeps to, while the plan has images.
        std::optional<Grid> map;
        /// From the top down.
        std::vector<ImageLayer> layers;
        /// The one that the readout is about, in place of the field; or null.
        FramePtr pointed;
        /// The field's own style, which comes before that of the map.
        LayerStyle fieldStyle{};
    };
    /// It takes effect with the next drawing.
    void setImages(Images images) { m_images = std::move(images); }
    /// From now on, the colours of a frame fade into those of the next over this time. Zero also ends a fade.
    /// The clock must outlive the map.
    void setFade(std::chrono::milliseconds length, const Clock& clock);
    /// For the same feed.
    void changeScene(std::shared_ptr<const Scene> scene);
    void setMapStyle(const MapStyle& style);

    /// What is drawn, with all that the style left open settled.
    [[nodiscard]] const MapPicture& picture() const { return m_picture; }
    /// Nothing that is being painted in the background is still to come.
    [[nodiscard]] bool isComplete() const {
        return m_backdrop.isCurrent() && m_underlay.isCurrent() && m_support.isCurrent();
    }
    /// The position and value under the pointer; empty if it is elsewhere.
    [[nodiscard]] QString readout() const;

    /// Cards lie over this many pixels on the left, so the whole grid is shown beside them.
    void setCoveredLeft(int pixels) { m_coveredLeft = pixels; }
    /// Shows the whole grid, and goes on doing so until the user moves the view.
    void fit();
    /// Shows a box of the plane, with some room round it.
    void zoomTo(const Box& box);
    /// Nullopt while it shows the whole grid.
    [[nodiscard]] std::optional<Viewpoint> viewpoint() const;
    /// Without a grid yet, it does so once it has one.
    void lookAt(std::optional<Viewpoint> viewpoint);
    /// Nullopt off the globe, or without a grid.
    [[nodiscard]] std::optional<Point> lonLatOf(Point point) const;
    void zoom(double factor, QPointF about);
    /// Takes over the centre and the scale of another map.
    void follow(const MapView& leader);

Q_SIGNALS:
    /// The picture or the readout is different.
    void changed();
    /// By the user.
    void moved();
    /// `point` is on the plane.
    void clicked(isofield::Point point);
    /// With Shift held, while there are images. It is on the plane.
    void boxDragged(isofield::Box box);
    /// `where` is on the screen.
    void sensorClicked(isofield::SensorId sensor, QPoint where);
    void failed(const QString& reason);

protected:
    void initializeGL() override;
    void paintGL() override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void pan(QPointF pixels);
    void refresh();
    void settleViewport();
    void settleColours();
    void fadeOn();
    void releaseGraphics();
    [[nodiscard]] int coveredLeft() const { return width() >= 2 * m_coveredLeft ? m_coveredLeft : 0; }
    [[nodiscard]] double metresPerPixel() const;
    [[nodiscard]] std::optional<SensorId> sensorAt(QPointF pixel) const;

    std::shared_ptr<const Scene> m_scene;
    MapStyle m_style;
    MapPicture m_picture;
    std::optional<Grid> m_grid;
    std::optional<Projection> m_toLonLat;
    std::size_t m_mostSensors = 0;
    bool m_fitted = true;
    int m_coveredLeft = 0;
    std::optional<QPointF> m_pointer;
    std::optional<QPointF> m_pressed;
    Images m_images;
    /// From the plane to the CRS of the image that is pointed at.
    std::optional<std::pair<Crs, Projection>> m_toImage;
    UnderlaySource m_underlay;
    BackdropSource m_backdrop;
    SupportSource m_support;
    std::optional<Viewpoint> m_wantedOutlook;
    const Clock* m_clock = nullptr;
    std::chrono::milliseconds m_fade{};
    Clock::Instant m_fadeBegan;
    QTimer m_fadeTimer;
    std::unique_ptr<MapRenderer> m_renderer;
    ScaleBar* m_scaleBar;
    QFrame* m_dragged;
};

} // namespace isofield
