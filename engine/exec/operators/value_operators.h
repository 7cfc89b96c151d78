#pragma once

#include "engine/exec/operators/physical_operator.h"
#include "engine/geo/ground.h"

// The operators that give one value from other values and rasters.

namespace isofield {

/// A constant has no windows, so the graph takes its value once.
template <>
class Physical<Constant> final : public OperatorBase<Constant> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext&) override { return value(); }
    [[nodiscard]] NodeResult value() const;
};

template <>
class Physical<PickCell> final : public OperatorBase<PickCell> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext& context) override;

private:
    std::optional<Projection> m_toPlane;
    std::optional<Ground> m_ground;
};

template <>
class Physical<CollectSeries> final : public OperatorBase<CollectSeries> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext& context) override;
};

} // namespace isofield
