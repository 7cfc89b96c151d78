#include "ui/models/drawing.h"

namespace isofield {

Drawing::Drawing(FramePtr source) : frame{std::move(source)} {
    for (const Region& region : frame->regions)
        for (const Ring& ring : region.outline) {
            float along = 0;
            for (std::size_t i = 0; i < ring.size(); ++i) {
                const Corner from = ring[i], to = ring[(i + 1) % ring.size()];
                const float open = from.open ? 1 : 0;
                edges.push_back({float(from.column), float(from.row), along, open});
                along += float(std::abs(to.column - from.column) + std::abs(to.row - from.row));
                edges.push_back({float(to.column), float(to.row), along, open});
            }
        }

    const Grid& grid = frame->field.grid();
    sensors.reserve(frame->readings.size());
    for (const Reading& reading : frame->readings)
        sensors.push_back({float((reading.position.x - grid.west) / grid.cell),
                           float((grid.north - reading.position.y) / grid.cell), reading.value});
}

} // namespace isofield
