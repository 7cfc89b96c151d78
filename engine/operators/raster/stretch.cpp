#include "engine/operators/raster/stretch.h"

#include "engine/model/reading.h"
#include "engine/operators/raster/stage.h"

#include <numbers>

namespace isofield {
namespace {

/// Where a share lies on a normal curve, with three standard deviations either way as 0 and 1.
float normalPosition(double share) {
    constexpr int steps = 4096;
    static const std::vector<double> shares = [] {
        std::vector<double> made(steps + 1);
        for (int i = 0; i <= steps; ++i)
            made[std::size_t(i)] = std::erfc((3 - 6.0 * i / steps) / std::numbers::sqrt2) / 2;
        return made;
    }();
    const auto above = std::upper_bound(shares.begin() + 1, shares.end() - 1, share);
    return float(
        std::clamp((double(above - shares.begin()) - (*above - share) / (*above - above[-1])) / steps, 0.0, 1.0));
}

} // namespace

Stretcher::Stretcher(const Raster& raster, Contrast contrast, std::size_t mostCells) : m_contrast{contrast} {
    const std::span<const float> cells = raster.cells();
    float least = HUGE_VALF, most = -HUGE_VALF;
    std::size_t valid = 0;
    for (const float cell : cells) {
        least = cell < least ? cell : least;
        most = cell > most ? cell : most;
        valid += !std::isnan(cell);
    }
    if (least >= most || contrast == Contrast::Linear) {
        m_values = {least, most};
        return;
    }
    // The sample is random, because one at even steps could fall in only a few columns.
    const std::uint64_t chance = valid <= mostCells ? UINT64_MAX : UINT64_MAX / valid * mostCells;
    std::vector<float> sorted = valid <= mostCells ? std::vector<float>{} : std::vector{least, most};
    for (std::size_t i = 0; i < cells.size(); ++i)
        if (!std::isnan(cells[i]) && scrambled(i) <= chance)
            sorted.push_back(cells[i]);
    std::sort(sorted.begin(), sorted.end());
    const auto lowest = std::upper_bound(sorted.begin(), sorted.end(), least);
    for (auto first = sorted.begin(); first != sorted.end();) {
        const auto end = std::find_if(first, sorted.end(), [&](float value) { return value != *first; });
        m_values.push_back(*first);
        m_positions.push_back(contrast == Contrast::Equalize
                                  ? float(double(end - lowest) / double(sorted.end() - lowest))
                                  : normalPosition(double((first - sorted.begin()) + (end - sorted.begin())) / 2 /
                                                   double(sorted.size())));
        first = end;
    }
}

float Stretcher::operator()(float value) const {
    const double least = m_values.front(), most = m_values.back();
    if (std::isnan(value) || least >= most)
        return std::isnan(value) ? noData : 0.5F;
    if (m_contrast == Contrast::Linear)
        return float((value - least) / (most - least));
    return m_positions[std::size_t(std::upper_bound(m_values.begin() + 1, m_values.end(), value) - m_values.begin() -
                                   1)];
}

float Stretcher::valueAt(float position) const {
    if (m_positions.empty())
        return m_values[0] > m_values[1] ? 0 : std::lerp(m_values[0], m_values[1], position);
    return m_values[std::size_t(std::lower_bound(m_positions.begin(), m_positions.end() - 1, position) -
                                m_positions.begin())];
}

Cells stretched(const Cells& cells, Contrast contrast, const Workers& workers) {
    if (!cells.raster)
        return {};
    const Raster& from = *cells.raster;
    const Stretcher stretcher{from, contrast};
    const auto raster = std::make_shared<Raster>(from.grid());
    const int columns = from.grid().columns;
    forEachRow(0, from.grid().rows, std::size_t(columns), workers, [&](int row) {
        std::transform(from.row(row), from.row(row) + columns, raster->row(row), std::cref(stretcher));
    });
    return {raster};
}

} // namespace isofield
