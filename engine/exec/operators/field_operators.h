#pragma once

#include "engine/exec/operators/physical_operator.h"
#include "engine/operators/field/field_types.h"

// The operators that turn a window of readings into a raster or a value.

namespace isofield {

template <>
class Physical<Interpolate> final : public OperatorBase<Interpolate> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] std::shared_ptr<PhysicalOperator> clone() const override;
    void open(const Plan& plan) override;
    [[nodiscard]] Grid gridFrom(const std::vector<Grid>&) override { return descriptor().grid; }
    /// Interpolates the window that was last indexed. A field that shares an index must step after the index's owner.
    [[nodiscard]] NodeResult step(const StepContext& context) override;

    /// Indexes a window, for a step or for a search. Of the `others` on the same windows, those that differ only in
    /// their values share this index and its search, and are returned.
    std::vector<Physical*> index(const ObservationField& observations, const std::vector<Physical*>& others,
                                 const Workers& workers);

    [[nodiscard]] Component componentOf(const ObservationField& observations) const {
        return observations.component({descriptor().field.value, descriptor().field.type});
    }
    [[nodiscard]] GridSampler& sampler() const { return *m_sampler; }
    /// The sampler that holds the latest window, which is another field's if `sharesIndex`; null before the first.
    [[nodiscard]] const GridSampler* indexed() const { return m_indexed; }
    [[nodiscard]] bool sharesIndex() const { return m_sharesIndex; }
    [[nodiscard]] std::size_t interpolatedCells() const { return m_interpolatedCells; }
    /// For strings, what the values of the latest window's readings stand for.
    [[nodiscard]] const std::vector<std::string>& readingClasses() const { return m_readingClasses; }

private:
    void sample(const Workers& workers);

    std::shared_ptr<GridSampler> m_sampler;
    std::shared_ptr<const Clip> m_clip;
    const GridSampler* m_indexed = nullptr;
    bool m_sharesIndex = false;
    std::size_t m_interpolatedCells = 0;
    std::vector<std::string> m_readingClasses;
    std::vector<std::string> m_knownClasses;
    // The last two members are set only from `index` to `step`.
    std::vector<Physical*> m_sharers;
    std::shared_ptr<Raster> m_sampled;
};

template <>
class Physical<BinReadings> final : public OperatorBase<BinReadings> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] Grid gridFrom(const std::vector<Grid>&) override { return descriptor().grid; }
    [[nodiscard]] NodeResult step(const StepContext& context) override;
};

template <>
class Physical<InterpolateAt> final : public OperatorBase<InterpolateAt> {
public:
    using OperatorBase::OperatorBase;
    void open(const Plan& plan) override { m_toPlane.emplace(Crs{}, plan.grid().crs); }
    [[nodiscard]] NodeResult step(const StepContext& context) override;

private:
    std::optional<Projection> m_toPlane;
};

template <>
class Physical<FollowSensor> final : public OperatorBase<FollowSensor> {
public:
    using OperatorBase::OperatorBase;
    void open(const Plan& plan) override { m_toLonLat.emplace(plan.grid().crs, Crs{}); }
    [[nodiscard]] NodeResult step(const StepContext& context) override;

private:
    std::optional<Projection> m_toLonLat;
};

} // namespace isofield
