#pragma once

#include "engine/exec/operators/physical_operator.h"
#include "engine/operators/raster/warp.h"

// The operators that put a raster on another grid.

namespace isofield {

/// An operator that may warp. A warp takes long to make, so the latest one is used again while it fits.
class WarpingOperator : public StreamingOperator {
public:
    /// A stage that takes the nearest cell.
    [[nodiscard]] std::shared_ptr<const Stage> makeStage(const Grid& from, const Grid& to, const CellBox& box) override;

protected:
    [[nodiscard]] std::shared_ptr<const Stage> warp(const Grid& from, const Grid& to, const CellBox& box,
                                                    Resampling resampling,
                                                    const std::optional<AffineTransform>& affinity = {});

private:
    std::shared_ptr<const Warp> m_warp;
};

template <>
class Physical<Resample> final : public OperatorBase<Resample, WarpingOperator> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] Grid gridFrom(const std::vector<Grid>&) override { return descriptor().grid; }
};

template <>
class Physical<Conform> final : public OperatorBase<Conform, WarpingOperator> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] Grid gridFrom(const std::vector<Grid>& inputs) override { return inputs[1]; }
};

template <>
class Physical<Transform> final : public OperatorBase<Transform, WarpingOperator> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] Grid gridFrom(const std::vector<Grid>& inputs) override;
    [[nodiscard]] std::shared_ptr<const Stage> makeStage(const Grid& from, const Grid& to, const CellBox& box) override;
};

template <>
class Physical<Restrict> final : public OperatorBase<Restrict, StreamingOperator> {
public:
    using OperatorBase::OperatorBase;
    [[nodiscard]] Grid gridFrom(const std::vector<Grid>& inputs) override;
    [[nodiscard]] std::shared_ptr<const Stage> makeStage(const Grid& from, const Grid& to, const CellBox& box) override;

private:
    std::shared_ptr<const Clip> m_clip; // used again while the input keeps its grid
};

} // namespace isofield
