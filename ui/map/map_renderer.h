#pragma once

#include "engine/model/colour_map.h"
#include "engine/model/colour_scale.h"
#include "ui/map/backdrop.h"
#include "ui/map/map_style.h"
#include "ui/models/drawing.h"

#include <QColor>
#include <memory>

namespace isofield {

struct Underlay;

/// A layer of which only the regions are drawn.
struct OutlinedLayer {
    DrawingPtr drawing;
    QColor colour;
    QString title;
};

/// All that one picture of the map depends on.
struct MapPicture {
    Viewport viewport;
    double pixelRatio = 1;
    DrawingPtr drawing{};
    std::shared_ptr<const BackdropImages> backdrop{};
    const ColourMap* colours = nullptr;
    ColourScale scale{};
    bool sensors = false;
    bool outlines = true;
    bool greyed = false;
    /// Only what the frame has the data for.
    Overlay overlay = Overlay::None;
    double searched = 1;
    std::vector<OutlinedLayer> others{};
    /// The images under the field, and how much of them that hides.
    std::shared_ptr<const Underlay> underlay{};
    double opacity = 1;
    /// Distances or ages, which are in colour in place of the field; or null.
    FramePtr gauge{};
    /// Those that suit the frame's unit.
    std::vector<Level> levels{};
    /// Below 1, this much of the colours is the drawing's, and the rest that of the one before it.
    double blend = 1;
    DrawingPtr before{};
    /// The field's own colours and stretch, which the map's controls cannot change.
    bool hasOwnColours = false;
    bool hasOwnStretch = false;

    /// The frame whose unit and range the colours are of. There must be a drawing.
    [[nodiscard]] const Frame& coloured() const { return gauge ? *gauge : *drawing->frame; }
};

/// The map's state on the GPU. Make, use and destroy it with one OpenGL 3.3 context current.
class MapRenderer {
public:
    /// Throws IoError if the driver refuses a shader.
    MapRenderer();
    ~MapRenderer();

    /// Uploads only what differs from the last picture. Throws IoError for a grid that is too large for the GPU.
    void draw(const MapPicture& picture);

private:
    class State;
    std::unique_ptr<State> m_state;
};

} // namespace isofield
