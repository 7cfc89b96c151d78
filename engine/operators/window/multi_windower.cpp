#include "engine/operators/window/multi_windower.h"

#include <algorithm>

namespace isofield {
namespace {

std::unique_ptr<LiveWindower> windowerFor(const WindowShape& shape, const Projection& toPlane,
                                          const SensorNames& names) {
    const auto* timed = std::get_if<TimeWindow>(&shape);
    return timed ? makeLiveWindower(*timed, toPlane) : makeLiveWindower(std::get<CountWindow>(shape), toPlane, names);
}

class MultiWindower final : public LiveWindower {
public:
    MultiWindower(const std::vector<WindowSpec>& cuts, const Crs& source, const Projection& toPlane,
                  const SensorNames& names) {
        for (const WindowSpec& cut : cuts)
            m_parts.push_back({windowerFor(cut.shape, toPlane, names),
                               cut.filter ? std::optional{RowProgram{*cut.filter, names, source}} : std::nullopt});
    }

    std::size_t add(const ReadingBatch& batch, std::size_t begin, std::size_t end) override {
        for (const Part& part : m_parts) {
            const ReadingBatch kept = part.filter ? part.filter->filter(batch, begin, end) : ReadingBatch{};
            part.filter ? part.windower->add(kept, 0, kept.size()) : part.windower->add(batch, begin, end);
        }
        return std::size_t(std::count_if(batch.time.data() + begin, batch.time.data() + end,
                                         [limit = horizon()](Time time) { return time <= limit; }));
    }

    [[nodiscard]] Time nextClose() const override { return least(&LiveWindower::nextClose); }
    [[nodiscard]] Time horizon() const override { return least(&LiveWindower::horizon); }

    void closeThrough(Time time, const Emit& emit) override {
        inOrder(emit, [&](LiveWindower& windower, const Emit& take) { windower.closeThrough(time, take); });
    }
    void skipThrough(Time time) override {
        inOrder({}, [&](LiveWindower& windower, const Emit&) { windower.skipThrough(time); });
    }
    void finish(const Emit& emit) override {
        inOrder(emit, [](LiveWindower& windower, const Emit& take) { windower.finish(take); });
    }
    void preview(Time limit, const Emit& emit) override {
        inOrder(emit, [&](LiveWindower& windower, const Emit& take) { windower.preview(limit, take); });
    }

private:
    struct Part {
        std::unique_ptr<LiveWindower> windower;
        std::optional<RowProgram> filter;
    };

    [[nodiscard]] Time least(Time (LiveWindower::*ask)() const) const {
        Time found = Time::max();
        for (const Part& part : m_parts)
            found = std::min(found, (*part.windower.*ask)());
        return found;
    }

    template <class Act>
    void inOrder(const Emit& emit, Act act) {
        std::vector<Window> windows;
        for (std::size_t cut = 0; cut < m_parts.size(); ++cut)
            act(*m_parts[cut].windower, [&](Window window) { windows.emplace_back(std::move(window)).cut = cut; });
        std::stable_sort(windows.begin(), windows.end(),
                         [](const Window& a, const Window& b) { return a.end < b.end; });
        for (std::size_t i = 0; i < windows.size(); ++i) {
            windows[i].moreInBatch =
                i + 1 < windows.size() && (windows[i].preview || windows[i + 1].end == windows[i].end);
            emit(std::move(windows[i]));
        }
    }

    std::vector<Part> m_parts;
};

} // namespace

std::unique_ptr<LiveWindower> makeLiveWindower(const std::vector<WindowSpec>& cuts, const Crs& source, const Crs& plane,
                                               const SensorNames& names) {
    const Projection toPlane{source, plane};
    if (cuts.size() == 1 && !cuts[0].filter)
        return windowerFor(cuts[0].shape, toPlane, names);
    return std::make_unique<MultiWindower>(cuts, source, toPlane, names);
}

} // namespace isofield
