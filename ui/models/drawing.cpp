#include "ui/models/drawing.h"

namespace isofield {

namespace {

std::vector<std::uint32_t> marksOf(const Trace& trace, const Grid& grid) {
    std::vector<std::uint32_t> marks(grid.cellCount());
    const auto markOf = [&](Cell cell) -> std::uint32_t& {
        return marks[std::size_t(cell.row) * std::size_t(grid.columns) + std::size_t(cell.column)];
    };
    for (int row = 0; row < grid.rows; ++row) {
        trace.seeds.forEachIn(row, [&](Cell cell) { markOf(cell) |= 1; });
        trace.interpolated.forEachIn(row, [&](Cell cell) { markOf(cell) |= 2; });
        for (int column = 0; column < grid.columns && !trace.tiles.classes.empty(); ++column)
            markOf({column, row}) |= std::uint32_t(trace.tiles.classes[trace.tiles.holding({column, row})]) << 2;
    }
    for (std::size_t place = 0; place < trace.order.size(); ++place)
        markOf(trace.order[place]) |= std::uint32_t(place) << 5;
    return marks;
}

} // namespace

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
    const auto addSensor = [&](Point position, float value) {
        sensors.push_back(
            {float((position.x - grid.west) / grid.cell), float((grid.north - position.y) / grid.cell), value});
    };
    for (const Station& station : frame->silentStations)
        addSensor(station.position, silentMark);
    for (const Reading& reading : frame->readings)
        addSensor(reading.position, frame->basis && !frame->basis->direct ? plainMark : reading.value);

    if (!frame->trace)
        return;
    marks = marksOf(*frame->trace, grid);
    for (int row = 0; row < grid.rows; ++row)
        frame->trace->missed.forEachIn(row, [&](Cell cell) {
            missed.push_back({float(cell.column) + 0.5F, float(row) + 0.5F});
        });
}

} // namespace isofield
