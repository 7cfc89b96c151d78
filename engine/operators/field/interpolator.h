#pragma once

#include "engine/operators/field/grid_sampler.h"
#include <string_view>

namespace isofield {

/// A reading that counts towards an estimate.
struct Neighbor {
    Reading reading;
    /// In metres, with time counted in.
    double distance = 0;
    /// Its share of the estimate.
    double weight = 0;
};

/// A way to estimate a field between its readings: a weighted mean of those that are nearest.
///
/// To add one, put NAME.cpp into interpolators/, with a function `interpolators::NAME()` that returns it.
class Interpolator {
public:
    virtual ~Interpolator() = default;

    /// As queries call it.
    [[nodiscard]] virtual const char* name() const = 0;
    /// Its estimate is always one of the readings, so it also serves strings and bools.
    [[nodiscard]] virtual bool picksOne() const { return false; }
    /// What it makes of the settings.
    [[nodiscard]] virtual IdwMethod adapted(IdwMethod method) const { return method; }
    /// Sets weights that are not negative and not all zero, on any scale. The neighbours come nearest first.
    virtual void weigh(std::span<Neighbor> neighbors, const IdwMethod& method) const = 0;
    /// By default it calls `weigh` for each cell.
    [[nodiscard]] virtual std::unique_ptr<GridSampler> samplerFor(const Grid& grid, const IdwMethod& method) const;

    /// Keeps the candidates that count, nearest first, and gives them shares that add up to 1.
    void choose(std::vector<Neighbor>& candidates, const IdwMethod& method) const;
};

/// No data if there are none.
[[nodiscard]] float estimateFrom(std::span<const Neighbor> chosen);

[[nodiscard]] std::span<const Interpolator* const> allInterpolators();
/// Throws std::invalid_argument for an unknown name.
[[nodiscard]] const Interpolator& interpolatorCalled(std::string_view name);

} // namespace isofield
