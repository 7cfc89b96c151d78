#include "engine/pipeline/study/validation.h"

#include "engine/operators/field/grid_sampler.h"
#include "engine/sources/files/window_stream.h"

#include <cmath>
#include <utility>

namespace isofield {
namespace {

constexpr std::uint64_t folds = 5;

/// A held-out reading.
struct Probe {
    Cell cell;
    float value;
    friend bool operator<(const Probe& a, const Probe& b) {
        return std::tie(a.cell.row, a.cell.column, a.value) < std::tie(b.cell.row, b.cell.column, b.value);
    }
};

class Validator {
public:
    Validator(const Feed& feed, const Plan& plan, const Workers& workers)
        : m_names{feed.names()}, m_grid{plan.find<Interpolate>()->grid}, m_patches{m_grid},
          m_own{makeStIdw(m_grid, plan.find<Interpolate>()->method)},
          m_condition{plan.find<ApplyPredicate>() ? plan.find<ApplyPredicate>()->condition : Condition{}},
          m_blockMetres{2 * plan.find<Interpolate>()->method.radiusMetres}, m_workers{workers} {}

    [[nodiscard]] double blockMetres() const { return m_blockMetres; }

    void test(const Window& window, std::span<Skill> skills) {
        m_own->prepare(window, m_workers);
        const std::vector<Reading> judged = withoutJudged(m_own->readings());
        for (const HoldOut holdOut : {HoldOut::Sensors, HoldOut::Blocks})
            for (std::uint64_t fold = 0; fold < folds; ++fold) {
                const auto held = [&](const Reading& reading) { return foldOf(reading, holdOut) == fold; };
                const Window shown = without(window, held);
                std::vector<std::vector<Probe>> probes(m_patches.count());
                for (const Reading& reading : judged)
                    if (const auto cell = m_grid.cellAt(reading.position); cell && held(reading))
                        probes[m_patches.holding(*cell)].push_back({*cell, reading.value});
                for (std::vector<Probe>& inPatch : probes) // sums must not depend on the order of the rows
                    std::sort(inPatch.begin(), inPatch.end());
                for (Skill& skill : skills)
                    if (skill.holdOut == holdOut)
                        score(shown, probes, skill);
            }
    }

private:
    using Identity = std::tuple<Time, SensorId, double, double>;

    /// Windows overlap, and a reading counts only in the first of them.
    std::vector<Reading> withoutJudged(std::vector<Reading> readings) {
        const auto identityOf = [](const Reading& reading) {
            return Identity{reading.time, reading.id, reading.position.x, reading.position.y};
        };
        const std::vector<Identity> earlier = std::exchange(m_judged, std::vector<Identity>(readings.size()));
        std::transform(readings.begin(), readings.end(), m_judged.begin(), identityOf);
        std::sort(m_judged.begin(), m_judged.end());
        std::erase_if(readings, [&](const Reading& reading) {
            return std::binary_search(earlier.begin(), earlier.end(), identityOf(reading));
        });
        return readings;
    }

    /// By the sensor's name, since the number that stands for it depends on the order of the rows.
    std::uint64_t foldOf(const Reading& reading, HoldOut holdOut) {
        if (holdOut == HoldOut::Blocks) {
            // A knight's move between squares of one fold keeps them from touching.
            const double side = m_blockMetres / m_grid.crs.metresPerUnit();
            const double square = std::floor((reading.position.x - m_grid.west) / side) +
                                  2 * std::floor((m_grid.north - reading.position.y) / side);
            return std::isfinite(square) ? std::uint64_t(square - folds * std::floor(square / folds)) % folds : 0;
        }
        if (reading.id == SensorId::None)
            return hashOf(reading.id, reading.position) % folds;
        const auto [known, isNew] = m_folds.try_emplace(reading.id);
        if (isNew)
            for (const char c : m_names.nameOf(reading.id))
                known->second = scrambled(known->second + std::uint8_t(c));
        return known->second % folds;
    }

    template <class Held>
    static Window without(const Window& window, Held held) {
        ReadingBatch rest;
        for (const PaneSlice& slice : window.slices)
            for (std::size_t i = slice.begin; i < slice.end; ++i)
                if (const Reading reading = (*slice.pane)[i]; !held(reading))
                    rest.add(reading);
        const std::size_t size = rest.size();
        return {window.start, window.end, {{std::make_shared<const ReadingBatch>(std::move(rest)), 0, size}}};
    }

    void score(const Window& shown, const std::vector<std::vector<Probe>>& probes, Skill& skill) const {
        const auto field = makeStIdw(m_grid, skill.method);
        field->prepare(shown, m_workers);
        std::vector<std::vector<float>> estimates(probes.size());
        m_workers.parallelFor(probes.size(), [&](std::size_t index, unsigned worker) {
            if (probes[index].empty())
                return;
            const Cell corner{m_patches[index].left, m_patches[index].top};
            BlockSet blocks = 0;
            for (const auto& [cell, value] : probes[index])
                blocks |= blocksOf({cell.column - corner.column, cell.row - corner.row, cell.column - corner.column + 1,
                                    cell.row - corner.row + 1});
            PatchCells cells;
            field->evaluate(corner, blocks, cells, worker);
            for (const auto& [cell, value] : probes[index])
                estimates[index].push_back(cells.row(cell.row - corner.row)[cell.column - corner.column]);
        });
        for (std::size_t index = 0; index < probes.size(); ++index)
            for (std::size_t i = 0; i < probes[index].size(); ++i)
                skill.add(estimates[index][i], probes[index][i].value, m_condition);
    }

    const SensorNames& m_names;
    Grid m_grid;
    Patches m_patches;
    std::unique_ptr<GridSampler> m_own;
    Condition m_condition;
    double m_blockMetres;
    const Workers& m_workers;
    std::unordered_map<SensorId, std::uint64_t> m_folds;
    std::vector<Identity> m_judged; // in the latest window
};

} // namespace

void Skill::add(float estimate, float reading, const Condition& condition) {
    ++readings;
    if (std::isnan(estimate))
        return;
    ++covered;
    const double error = double(estimate) - reading;
    absoluteErrors += std::abs(error);
    squaredErrors += error * error;
    passing += condition.passes(reading);
    misses += condition.passes(reading) && !condition.passes(estimate);
    falseAlarms += !condition.passes(reading) && condition.passes(estimate);
}

double Skill::rootMeanSquareError() const {
    return std::sqrt(squaredErrors / double(covered));
}

Validation validate(const Feed& feed, const Plan& plan, const std::vector<IdwMethod>& methods, std::size_t mostWindows,
                    std::size_t stride, const Workers& workers) {
    Validator validator{feed, plan, workers};
    Validation result{{}, 0, validator.blockMetres()};
    for (const HoldOut holdOut : {HoldOut::Sensors, HoldOut::Blocks})
        for (const IdwMethod& method : methods)
            result.skills.push_back({holdOut, method});
    WindowStream stream{feed, plan.find<CutWindows>()->shape, plan.find<Interpolate>()->grid.crs};
    for (std::size_t number = 0; number < mostWindows; ++number) {
        workers.throwIfStopped();
        const auto window = stream.next();
        if (!window)
            break;
        if (number % stride == stride / 2) {
            validator.test(*window, result.skills);
            ++result.windows;
        }
    }
    return result;
}

} // namespace isofield
