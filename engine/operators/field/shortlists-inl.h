// Finds short lists of samples that are sure to hold the k nearest candidates of every cell in a square.
#if defined(ISOFIELD_SHORTLISTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOFIELD_SHORTLISTS_INL
#undef ISOFIELD_SHORTLISTS_INL
#else
#define ISOFIELD_SHORTLISTS_INL
#endif

#include "engine/operators/field/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace isofield::HWY_NAMESPACE {

/// A writer that collects the indices of the samples that a filter keeps.
class PickWriter {
public:
    PickWriter(Scratch<std::uint32_t>& picks, std::size_t most) : m_picks{picks.resize(most)} {}

    HWY_INLINE void keep(const Samples&, std::size_t first, Flags kept) {
        StoreU(packed(words, Add(Iota(words, 0), Set(words, std::uint32_t(first))), kept), words, m_picks + m_count);
        m_count += CountTrue(floats, kept);
    }
    [[nodiscard]] std::span<std::uint32_t> done() const { return {m_picks, m_count}; }

private:
    std::uint32_t* m_picks;
    std::size_t m_count = 0;
};

/// A writer that collects copies of the samples that a filter keeps.
class ListWriter {
public:
    ListWriter(SampleList& list, std::size_t most) : m_list{list} { list.samples.resize(most); }

    HWY_INLINE void keep(const Samples& from, std::size_t first, Flags kept) {
        const Samples& to = m_list.samples;
        StoreU(packed(floats, LoadU(floats, &from.x[first]), kept), floats, &to.x[m_count]);
        StoreU(packed(floats, LoadU(floats, &from.y[first]), kept), floats, &to.y[m_count]);
        StoreU(packed(floats, LoadU(floats, &from.lag2[first]), kept), floats, &to.lag2[m_count]);
        StoreU(packed(floats, LoadU(floats, &from.value[first]), kept), floats, &to.value[m_count]);
        StoreU(packed(words, LoadU(words, &from.origin[first]), kept), words, &to.origin[m_count]);
        m_count += CountTrue(floats, kept);
    }
    [[nodiscard]] const SampleList& done() const {
        m_list.size = m_count;
        return m_list;
    }

private:
    SampleList& m_list;
    std::size_t m_count = 0;
};

HWY_INLINE Flags lanesBefore(std::size_t first, std::size_t end) {
    return FirstN(floats, std::min(end - first, Lanes(floats)));
}

/// The samples of the index that are within the radius of `span` in space, and within `limit2` in space and time.
template <class Writer, class Target>
HWY_INLINE decltype(auto) gather(const ReadingIndex& index, const Span span, float limit2, Target& target) {
    const Buckets& buckets = index.buckets();
    const Samples& samples = index.samples();
    const float radius2 = index.plane().radius2, reach = generous(std::sqrt(std::min(limit2, radius2)));
    const int left = buckets.columnAt(span.left - reach), right = buckets.columnAt(span.right + reach);
    const int top = buckets.rowAt(span.top - reach), bottom = buckets.rowAt(span.bottom + reach);
    std::size_t most = 0;
    for (int row = top; row <= bottom; ++row)
        most += index.run(row, left, right).size();

    Writer writer{target, most};
    const float *x = samples.x.data(), *y = samples.y.data(), *lag2 = samples.lag2.data(),
                *value = samples.value.data();
    for (int row = top; row <= bottom; ++row) {
        const SampleRun run = index.run(row, left, right);
        // Blocks go from west to east, and the processor does not follow this many rows at once.
        for (const float* column : {x, y, lag2, value})
            __builtin_prefetch(column + run.end + 24);
        for (std::size_t i = run.begin; i < run.end; i += Lanes(floats)) {
            const Floats apart2 = spatial2To(span, LoadU(floats, x + i), LoadU(floats, y + i));
            const Flags near = And(Le(apart2, all(radius2)), Le(Add(apart2, LoadU(floats, lag2 + i)), all(limit2)));
            writer.keep(samples, i, And(near, lanesBefore(i, run.end)));
        }
    }
    return writer.done();
}

/// How far the farthest of k reference samples is from each corner of a span, squared and with room for rounding.
///
/// The difference of two squared distances is linear in position. So a sample that is farther than all k references at
/// all four corners is farther at every cell between them, and is among no cell's k nearest, provided that the
/// references are candidates wherever it is one. They are if they are in reach of the whole span, or if the sample is
/// farther than them in space alone as well.
struct Bar {
    std::array<float, 4> distance2{infinity, infinity, infinity, infinity};
    std::array<float, 4> spatial2{infinity, infinity, infinity, infinity};
    bool inReachOfAll = false;
};

/// Chooses a Bar for a span. Any k samples make a valid one, and those near the middle of the span make a tight one.
HWY_INLINE Bar barFor(const SampleList& list, const Span span, std::size_t k, float radius2,
                      Scratch<std::int32_t>& room) {
    if (list.size <= 2 * k)
        return {};
    // A key is a distance whose low bits give way to a place in the list. Each slot keeps the least of every n-th key.
    const std::size_t lanes = Lanes(floats), slots = (4 * k + lanes - 1) / lanes * lanes;
    const auto placeBits = std::int32_t(std::bit_ceil(list.size) - 1);
    const auto none = Set(integers, std::numeric_limits<std::int32_t>::max());
    const float *x = list.samples.x.data(), *y = list.samples.y.data(), *lag2 = list.samples.lag2.data();
    const Floats middleX = all((span.left + span.right) / 2), middleY = all((span.top + span.bottom) / 2);
    std::int32_t* keys = room.resize(slots);
    for (std::size_t slot = 0; slot < slots; slot += lanes) {
        auto least = none;
        for (std::size_t i = slot; i < list.size; i += slots) {
            const Floats distance2 =
                Add(Add(squared(Sub(LoadU(floats, x + i), middleX)), squared(Sub(LoadU(floats, y + i), middleY))),
                    LoadU(floats, lag2 + i));
            const auto key = Or(AndNot(Set(integers, placeBits), BitCast(integers, distance2)),
                                Add(Iota(integers, 0), Set(integers, std::int32_t(i))));
            least = Min(least, IfThenElse(RebindMask(integers, lanesBefore(i, list.size)), key, none));
        }
        StoreU(least, integers, keys + slot);
    }

    Bar bar{{}, {}, false};
    const std::array<float, 4> cornerX{span.left, span.right, span.left, span.right};
    const std::array<float, 4> cornerY{span.top, span.top, span.bottom, span.bottom};
    auto taken = Set(integers, -1);
    for (std::size_t reference = 0; reference < k; ++reference) {
        auto least = none;
        for (std::size_t slot = 0; slot < slots; slot += lanes) {
            const auto key = LoadU(integers, keys + slot);
            least = Min(least, IfThenElse(Gt(key, taken), key, none));
        }
        taken = MinOfLanes(integers, least);
        const auto i = std::size_t(GetLane(taken) & placeBits);
        for (std::size_t corner = 0; corner < 4; ++corner) {
            const float dx = x[i] - cornerX[corner], dy = y[i] - cornerY[corner], apart2 = dx * dx + dy * dy;
            bar.spatial2[corner] = std::max(bar.spatial2[corner], apart2);
            bar.distance2[corner] = std::max(bar.distance2[corner], apart2 + lag2[i]);
        }
    }
    const auto highest = [](const std::array<float, 4>& a) { return std::max({a[0], a[1], a[2], a[3]}); };
    const float margin = 1e-5F * highest(bar.distance2);
    for (std::size_t corner = 0; corner < 4; ++corner) {
        bar.distance2[corner] += margin;
        bar.spatial2[corner] += margin;
    }
    bar.inReachOfAll = highest(bar.spatial2) <= radius2;
    return bar;
}

/// Narrows a list that serves some square to one that serves `span`, a part of that square.
template <class Writer, class Target>
HWY_INLINE decltype(auto) narrow(const SampleList& list, const Span span, const Bar bar, float radius2,
                                 Target& target) {
    Writer writer{target, list.size};
    const Samples& samples = list.samples;
    const float *xs = samples.x.data(), *ys = samples.y.data(), *lags = samples.lag2.data();
    const std::size_t size = list.size;
    for (std::size_t i = 0; i < size; i += Lanes(floats)) {
        const Floats x = LoadU(floats, xs + i), y = LoadU(floats, ys + i), lag2 = LoadU(floats, lags + i);
        const Floats left = squared(Sub(x, all(span.left))), right = squared(Sub(x, all(span.right)));
        const Floats top = squared(Sub(y, all(span.top))), bottom = squared(Sub(y, all(span.bottom)));
        const Floats a = Add(left, top), b = Add(right, top), c = Add(left, bottom), d = Add(right, bottom);
        Flags kept = Or(Or(Le(Add(a, lag2), all(bar.distance2[0])), Le(Add(b, lag2), all(bar.distance2[1]))),
                        Or(Le(Add(c, lag2), all(bar.distance2[2])), Le(Add(d, lag2), all(bar.distance2[3]))));
        if (!bar.inReachOfAll) {
            kept = Or(kept, Or(Or(Le(a, all(bar.spatial2[0])), Le(b, all(bar.spatial2[1]))),
                               Or(Le(c, all(bar.spatial2[2])), Le(d, all(bar.spatial2[3])))));
            kept = And(kept, Le(spatial2To(span, x, y), all(radius2)));
        }
        writer.keep(samples, i, And(kept, lanesBefore(i, size)));
    }
    return writer.done();
}

} // namespace isofield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
