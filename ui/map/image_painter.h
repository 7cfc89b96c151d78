#pragma once

#include "engine/model/frame.h"
#include "engine/render/layer_renderer.h"
#include "ui/map/viewport.h"

#include <QImage>

namespace isofield {

/// An image as it is to be painted, with its style resolved.
struct ImageLayer {
    /// The latest whole frame, and the rows of the next. One of them may be null.
    FramePtr frame;
    FramePtr arriving{};
    LayerStyle look{};
    /// Empty for a backdrop, which has no legend.
    QString title{};

    [[nodiscard]] const Frame& latest() const { return frame ? *frame : *arriving; }
    friend bool operator==(const ImageLayer&, const ImageLayer&) = default;
};

/// Image layers as one picture, for one viewport.
struct Underlay {
    Viewport viewport;
    /// Premultiplied.
    QImage pixels;
    /// The top layer first, each with its renderer.
    std::vector<std::pair<ImageLayer, LayerRenderer>> layers;
};

/// Paints images on the map's plane by nearest cell. The picture is the size of the view, so an image may be of any
/// size and in any CRS. Not for the GUI thread.
class ImagePainter {
public:
    /// The top layer comes first.
    [[nodiscard]] Underlay paint(const std::vector<ImageLayer>& layers, const Crs& plane, const Viewport& viewport,
                                 double pixelRatio);

private:
    /// For each pixel, the cell under it, on grids that differ at most in their number of rows.
    struct Lookup {
        Grid grid;
        std::vector<Cell> cells;
        bool isUsed = true;
    };

    [[nodiscard]] const Cell* cellsFor(const FramePtr& frame);
    [[nodiscard]] LayerRenderer rendererFor(const ImageLayer& layer) const;
    void blend(const ImageLayer& layer, const LayerRenderer& renderer, QImage& pixels);

    Grid m_view;
    std::vector<Lookup> m_lookups;
    std::vector<std::pair<ImageLayer, LayerRenderer>> m_painted;
};

} // namespace isofield
