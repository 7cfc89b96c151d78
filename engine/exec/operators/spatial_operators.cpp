#include "engine/exec/operators/spatial_operators.h"

#include "engine/operators/raster/reducer.h"

namespace isofield {

std::shared_ptr<const Stage> WarpingOperator::makeStage(const Grid& from, const Grid& to, const CellBox& box) {
    if (!from.crs.matches(to.crs))
        return warp(from, to, box, Resampling::Nearest);
    auto copy = std::make_shared<Cellwise>(to, box);
    copy->input(from);
    return copy;
}

std::shared_ptr<const Stage> WarpingOperator::warp(const Grid& from, const Grid& to, const CellBox& box,
                                                   Resampling resampling,
                                                   const std::optional<AffineTransform>& affinity) {
    if (!m_warp || !m_warp->fits(from, to, box))
        m_warp = std::make_shared<const Warp>(from, to, box, resampling, affinity);
    return m_warp;
}

Grid Physical<Transform>::gridFrom(const std::vector<Grid>& inputs) {
    return gridAfter(descriptor().transform, inputs[0]);
}

std::shared_ptr<const Stage> Physical<Transform>::makeStage(const Grid& from, const Grid& to, const CellBox& box) {
    using Made = std::shared_ptr<const Stage>;
    return std::visit(
        Overloaded{[&](const Reprojection& onto) { return warp(from, to, box, onto.resampling); },
                   [&](const AffineTransform& affinity) { return warp(from, to, box, affinity.resampling, affinity); },
                   [&](Reduction by) -> Made { return std::make_shared<const Reducer>(from, by.factor, box); },
                   [&](Magnification) { return WarpingOperator::makeStage(from, to, box); }},
        descriptor().transform);
}

Grid Physical<Restrict>::gridFrom(const std::vector<Grid>& inputs) {
    if (!m_clip || m_clip->grid() != inputs[0])
        m_clip = std::make_shared<const Clip>(inputs[0], descriptor().place);
    return inputs[0].part(m_clip->box());
}

std::shared_ptr<const Stage> Physical<Restrict>::makeStage(const Grid&, const Grid& to, const CellBox& box) {
    auto copy = std::make_shared<Cellwise>(to, box);
    copy->input(m_clip);
    return copy;
}

} // namespace isofield
