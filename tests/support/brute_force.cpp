#include "tests/support/brute_force.h"

#include "engine/base/text.h"
#include "tests/support/workload.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace isofield {
namespace {

struct Candidate {
    float distance2;
    Time time;
    float value;
};

std::vector<Reading> withoutRepeats(const std::vector<Reading>& readings, Time centre) {
    const auto merit = [&](const Reading& r) { return std::tuple{-abs(r.time - centre), r.time, r.value}; };
    std::map<std::tuple<SensorId, double, double>, Reading> best;
    for (const Reading& reading : readings) {
        Reading& held = best.try_emplace({reading.id, reading.position.x, reading.position.y}, reading).first->second;
        if (merit(reading) > merit(held))
            held = reading;
    }
    std::vector<Reading> kept;
    kept.reserve(best.size());
    for (const auto& [key, reading] : best)
        kept.push_back(reading);
    return kept;
}

float estimate(std::vector<Candidate>& candidates, const IdwMethod& method) {
    if (candidates.empty())
        return noData;
    const auto used =
        std::min(candidates.size(), method.neighbors ? std::size_t(*method.neighbors) : candidates.size());
    std::partial_sort(candidates.begin(), candidates.begin() + std::ptrdiff_t(used), candidates.end(),
                      [](const Candidate& a, const Candidate& b) {
                          return std::tie(a.distance2, b.time, b.value) < std::tie(b.distance2, a.time, a.value);
                      });
    const bool onReading = candidates[0].distance2 == 0;
    double sum = 0, weights = 0;
    for (const Candidate& candidate : std::span{candidates}.first(used)) {
        const double weight =
            onReading ? double(candidate.distance2 == 0) : std::pow(double(candidate.distance2), -method.power / 2);
        sum += weight * candidate.value;
        weights += weight;
    }
    return float(sum / weights);
}

} // namespace

Raster bruteForceField(const Window& window, const Grid& grid, const IdwMethod& method) {
    const Time centre = method.centre.within(window.start, window.end);
    std::vector<Reading> readings = readingsOf(window);
    if (method.repeats == Repeats::Nearest)
        readings = withoutRepeats(readings, centre);

    // Distances are float32, in cells from the middle of the grid.
    const Cell middle{grid.columns / 2, grid.rows / 2};
    const Point origin = grid.pointAt(middle.column, middle.row);
    const auto radius2 = float(std::pow(method.radiusMetres / grid.cellMetres(), 2));
    Raster field{grid};
    std::vector<Candidate> candidates;
    for (int row = 0; row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column) {
            candidates.clear();
            for (const Reading& r : readings) {
                const float dx =
                    float(column - middle.column) + 0.5F - float((r.position.x - origin.x) * (1 / grid.cell));
                const float dy = float(row - middle.row) + 0.5F - float((origin.y - r.position.y) * (1 / grid.cell));
                const double lag =
                    double((r.time - centre).count()) * (method.metresPerSecond / grid.cellMetres() / 1e6);
                if (const float apart2 = dx * dx + dy * dy; apart2 <= radius2)
                    candidates.push_back({apart2 + float(lag * lag), r.time, r.value});
            }
            field.row(row)[column] = estimate(candidates, method);
        }
    return field;
}

std::string firstDifference(const Raster& got, const Raster& wanted, double tolerance) {
    if (got.cells().size() != wanted.cells().size())
        return "the grids differ";
    for (std::size_t i = 0; i < got.cells().size(); ++i) {
        const float a = got.cells()[i], b = wanted.cells()[i];
        if (std::bit_cast<std::uint32_t>(a) != std::bit_cast<std::uint32_t>(b) &&
            !(std::abs(a - b) < tolerance * std::abs(b)))
            return "column " + std::to_string(int(i) % got.grid().columns) + ", row " +
                   std::to_string(int(i) / got.grid().columns) + " is " + formatNumber(a) + ", not " + formatNumber(b);
    }
    return {};
}

} // namespace isofield
