#include "engine/operators/raster/recent_frames.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace isofield {

using Kind = OverTime::Kind;

/// Whether the span holds a frame that ends at `end` and has `newer` frames after it.
bool RecentFrames::reaches(std::size_t newer, Time end) const {
    const Entry& newest = m_entries.back();
    if (m_operation.span > Duration{})
        return newest.end - end < m_operation.span - std::min(newest.slack, m_operation.span / 2);
    return newer < m_operation.frames &&
           (!newest.regular ||
            toSeconds(newest.end - end) < (double(m_operation.frames) - 0.5) * toSeconds(newest.step));
}

std::vector<std::pair<Cells, double>> RecentFrames::framesInSpan(bool whole) const {
    std::vector<std::pair<Cells, double>> frames;
    const Time from = m_entries.back().end - m_operation.span;
    Time expected = m_entries.back().end;
    for (auto entry = m_entries.rbegin(); entry != m_entries.rend() && reaches(frames.size(), entry->end); ++entry) {
        if (whole && entry->end < expected)
            return {};
        expected = entry->end - entry->step;
        const Duration counted = m_operation.span > Duration{} ? entry->end - std::max(expected, from) : entry->step;
        frames.emplace_back(entry->cells,
                            m_operation.kind == Kind::Integral ? toSeconds(counted) / toSeconds(m_operation.per) : 1);
    }
    const bool lacksSome =
        m_operation.span > Duration{} ? reaches(frames.size(), expected) : frames.size() < m_operation.frames;
    return whole && lacksSome ? std::vector<std::pair<Cells, double>>{} : frames;
}

Cells RecentFrames::add(Entry entry) {
    while (!m_entries.empty() && (m_entries.back().preview || m_entries.back().serial >= entry.serial))
        m_entries.pop_back();
    const bool preview = m_entries.emplace_back(std::move(entry)).preview;
    while (!preview && !reaches(m_entries.size() - 1, m_entries.front().end))
        m_entries.pop_front();

    const Kind kind = m_operation.kind;
    const auto frames = framesInSpan(kind == Kind::Delta || kind >= Kind::Sum);
    if (frames.empty())
        return {};
    if (kind == Kind::Delta) {
        const Cells& now = frames[0].first;
        const Cells before =
            now.raster ? onGrid(frames[1].first, now.raster->grid()) : Cells{nullptr, frames[1].first.number};
        return generate(gridOf(now), [&](std::size_t i) { return operate(Op::Subtract, now.at(i), before.at(i)); });
    }
    const auto withGrid =
        std::find_if(frames.begin(), frames.end(), [](const auto& frame) { return frame.first.raster; });
    const Grid* grid = withGrid == frames.end() ? nullptr : gridOf(withGrid->first);
    const std::size_t count = grid ? grid->cellCount() : 1;
    if (m_entries.size() * count * sizeof(float) > mostBytes)
        throw UsageError{overTimeNames[int(kind)],
                         "the operator's " + countOf(m_entries.size(), "frame") + " take more than 2 GiB",
                         "use a longer slide or a smaller grid"};

    std::vector<double> totals(count, kind == Kind::Max ? -HUGE_VAL : kind == Kind::Min ? HUGE_VAL : 0);
    std::vector<std::uint32_t> valid(count);
    for (const auto& [frame, weight] : frames) {
        const Cells cells = grid ? onGrid(frame, *grid) : frame;
        const float* values = cells.raster ? cells.raster->cells().data() : &cells.number;
        const std::size_t stride = cells.raster ? 1 : 0;
        for (std::size_t i = 0; i < count; ++i)
            if (const double value = values[i * stride]; value == value) {
                totals[i] = kind == Kind::Max   ? std::max(totals[i], value)
                            : kind == Kind::Min ? std::min(totals[i], value)
                                                : totals[i] + value * weight;
                ++valid[i];
            }
    }
    const std::size_t needed = kind >= Kind::Sum ? frames.size() : 1;
    return generate(grid, [&](std::size_t i) {
        const double result = kind == Kind::Average ? totals[i] / valid[i] : totals[i];
        return valid[i] >= needed && std::abs(result) <= std::numeric_limits<float>::max() ? float(result) : noData;
    });
}

} // namespace isofield
