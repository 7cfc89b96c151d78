#include "engine/operators/raster/binning.h"

namespace isofield {

Bins::Bins(Grid grid, Binning binning) : m_grid{std::move(grid)}, m_binning{binning} {}

void Bins::add(Point point, float value) {
    if (const auto cell = m_grid.cellAt(point); cell && !std::isnan(value))
        m_points.emplace_back(std::size_t(cell->row) * std::size_t(m_grid.columns) + std::size_t(cell->column), value);
}

Cells Bins::result() const {
    // The points are sorted by value, so that sums do not depend on the order of the readings.
    std::vector points = m_points;
    std::sort(points.begin(), points.end());
    const auto raster = std::make_shared<Raster>(filledWith(m_grid, noData));
    for (auto first = points.begin(), end = first; first != points.end(); first = end) {
        double sum = 0;
        for (; end != points.end() && end->first == first->first; ++end)
            sum += end->second;
        const auto count = double(end - first);
        raster->cells()[first->first] = float(std::array<double, binningNames.size()>{
            sum / count, first->second, end[-1].second, sum, count}[std::size_t(m_binning)]);
    }
    return {raster};
}

} // namespace isofield
