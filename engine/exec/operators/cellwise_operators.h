#pragma once

#include "engine/exec/operators/physical_operator.h"
#include "engine/operators/raster/recent_frames.h"

// The operators that change the values of cells, and leave the cells where they are.

namespace isofield {

template <>
class Physical<Combine> final : public OperatorBase<Combine, FusingOperator> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] Grid gridFrom(const std::vector<Grid>& inputs) override;
    [[nodiscard]] NodeResult step(const StepContext& context) override;
    [[nodiscard]] Cellwise::Step addTo(Cellwise& stage, const std::vector<Cellwise::Step>& inputs) const override;
};

template <>
class Physical<ApplyPredicate> final : public OperatorBase<ApplyPredicate, FusingOperator> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext& context) override { return {{}, context.inputs[0]->classes}; }
    [[nodiscard]] Cellwise::Step addTo(Cellwise& stage, const std::vector<Cellwise::Step>& inputs) const override;
};

template <>
class Physical<KeepTimes> final : public OperatorBase<KeepTimes, FusingOperator> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext& context) override;
    [[nodiscard]] Cellwise::Step addTo(Cellwise&, const std::vector<Cellwise::Step>& inputs) const override {
        return inputs[0];
    }
    [[nodiscard]] CascadeTree::Span times() const override;
};

template <>
class Physical<MatchClasses> final : public OperatorBase<MatchClasses> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext& context) override;
};

template <>
class Physical<Stretch> final : public OperatorBase<Stretch> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext& context) override;
};

template <>
class Physical<Accumulate> final : public OperatorBase<Accumulate> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] NodeResult step(const StepContext& context) override;

private:
    RecentFrames m_recent{descriptor().operation};
};

} // namespace isofield
