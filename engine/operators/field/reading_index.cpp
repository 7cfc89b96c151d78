#include "engine/operators/field/reading_index.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace isofield {
namespace {

/// Whether `a` counts in place of `b`: nearer in time to the centre, then newer, then larger.
bool supersedes(const Reading& a, const Reading& b, Time centre) {
    return std::tuple{-abs(a.time - centre), a.time, a.value} > std::tuple{-abs(b.time - centre), b.time, b.value};
}

} // namespace

ReadingIndex::ReadingIndex(const Grid& grid, const IdwMethod& method)
    : m_plane{grid, method}, m_buckets{grid, m_plane}, m_method{method}, m_bands(std::size_t(m_buckets.bands)),
      m_starts(std::size_t(m_buckets.rows) * std::size_t(m_buckets.stride())) {}

void ReadingIndex::build(const Window& window, const Workers& workers) {
    if (window.size() > mostReadings)
        throw UsageError{"", "a window holds more than " + formatCount(mostReadings) + " readings",
                         "use a shorter --window"};
    m_window = window;
    m_centre = m_method.centre.within(window.start, window.end);
    m_chunks.clear();
    m_samplesByRow.clear();
    m_dependsOnValues = m_hasDiscarded = false;
    std::uint32_t total = 0;
    for (const PaneSlice& slice : window.slices)
        for (std::size_t begin = slice.begin; begin < slice.end; begin += chunkLength) {
            const auto size = std::uint32_t(std::min<std::size_t>(chunkLength, slice.end - begin));
            m_chunks.push_back({slice.pane.get(), begin, size, total});
            total += size;
        }

    const std::size_t stride = m_bands.size() + 2;
    m_entries.resize(total);
    m_entryStarts.resize(m_chunks.size() * stride);
    workers.parallelFor(m_chunks.size(), [&](std::size_t chunk, unsigned) {
        placeChunk(m_chunks[chunk], m_plane, m_buckets, m_centre, m_entries.data(), &m_entryStarts[chunk * stride]);
    });

    std::uint32_t inReach = 0;
    for (std::size_t band = 0; band < m_bands.size(); ++band) {
        m_bands[band].begin = inReach;
        for (std::size_t at = band; at < m_entryStarts.size(); at += stride)
            inReach += m_entryStarts[at + 1] - m_entryStarts[at];
        m_bands[band].end = inReach;
    }
    m_offGrid = total - inReach;

    m_samples.resize(inReach);
    m_workspaces.resize(workers.threads());
    workers.parallelFor(m_bands.size(),
                        [&](std::size_t band, unsigned worker) { sortBand(band, m_workspaces[worker]); });
}

void ReadingIndex::revalue(const Window& window, std::span<const std::uint32_t> rows) {
    constexpr std::uint32_t offGrid = ~0U;
    m_window = window;
    m_centre = m_method.centre.within(window.start, window.end);
    if (m_samplesByRow.empty()) {
        m_samplesByRow.assign(window.size(), offGrid);
        for (int row = 0; row < m_buckets.rows; ++row)
            for (auto [i, end] = run(row); i < end; ++i)
                m_samplesByRow[m_samples.origin[i] / chunkLength * chunkLength +
                               m_entries[m_samples.origin[i]].place()] = i;
    }
    for (const std::uint32_t row : rows)
        if (m_samplesByRow[row] != offGrid)
            m_samples.value[m_samplesByRow[row]] = window.slices[0].pane->value[row];
}

std::size_t ReadingIndex::offGridIn(const Window& window) const {
    std::size_t count = 0;
    for (const auto& [pane, begin, end] : window.slices)
        for (std::size_t i = begin; i < end; ++i)
            count += !m_plane.isInReach(m_plane.xOf(pane->x[i]), m_plane.yOf(pane->y[i]));
    return count;
}

double ReadingIndex::longestLag() const {
    return double(std::max(abs(m_window.start - m_centre), abs(m_window.end - m_centre)).count()) *
           m_plane.cellsPerMicrosecond;
}

Reading ReadingIndex::reading(std::uint32_t origin) const {
    const Chunk& chunk = *std::prev(std::upper_bound(
        m_chunks.begin(), m_chunks.end(), origin, [](std::uint32_t at, const Chunk& next) { return at < next.first; }));
    return (*chunk.pane)[chunk.begin + m_entries[origin].place()];
}

/// The readings are fetched in the order of their panes, since fetching them by bucket misses the cache each time.
std::vector<Reading> ReadingIndex::readingsBetween(float floor, float ceiling, const Workers& workers) const {
    const auto discarded = std::uint32_t(Buckets::rowsPerBand * m_buckets.stride());
    const std::size_t stride = m_bands.size() + 2;
    std::vector<std::uint16_t> places(m_window.size());
    std::vector<std::size_t> starts(m_chunks.size() + 1);
    workers.parallelFor(m_chunks.size(), [&](std::size_t number, unsigned) {
        const Chunk& chunk = m_chunks[number];
        // The entries that are off the grid come last in their chunk.
        const std::uint32_t inReach = m_entryStarts[number * stride + m_bands.size()];
        std::array<bool, chunkLength> isLeftOut;
        std::fill_n(isLeftOut.begin(), chunk.size, false);
        for (std::uint32_t origin = m_hasDiscarded ? chunk.first : inReach; origin < chunk.first + chunk.size; ++origin)
            isLeftOut[m_entries[origin].place()] = origin >= inReach || m_entries[origin].slot() == discarded;
        const float* values = chunk.pane->value.data() + chunk.begin;
        std::uint16_t* const own = places.data() + chunk.first;
        std::size_t count = 0;
        for (std::uint32_t place = 0, size = chunk.size; place < size; ++place) {
            own[count] = std::uint16_t(place);
            count += std::size_t(values[place] > floor) & std::size_t(values[place] < ceiling) &
                     std::size_t(!isLeftOut[place]);
        }
        starts[number + 1] = count;
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Reading> found(starts.back());
    workers.parallelFor(m_chunks.size(), [&](std::size_t number, unsigned) {
        const Chunk& chunk = m_chunks[number];
        for (std::size_t i = starts[number]; i < starts[number + 1]; ++i)
            found[i] = (*chunk.pane)[chunk.begin + places[chunk.first + i - starts[number]]];
    });
    return found;
}

std::vector<float> ReadingIndex::byOrigin(std::span<const float> values) const {
    std::vector<float> ordered(values.size());
    for (const Chunk& chunk : m_chunks)
        for (std::uint32_t origin = chunk.first; origin < chunk.first + chunk.size; ++origin)
            ordered[origin] = values[chunk.begin + m_entries[origin].place()];
    return ordered;
}

template <class Visit>
[[gnu::always_inline]] inline void ReadingIndex::forEachEntry(std::size_t band, Visit visit) const {
    const Entry* entries = m_entries.data();
    const std::size_t stride = m_bands.size() + 2;
    for (std::size_t at = band; at < m_entryStarts.size(); at += stride) {
        // The pieces are too short for the processor to see the next one coming.
        const Entry* coming = entries + m_entryStarts[at + stride < m_entryStarts.size() ? at + stride : at];
        for (std::uint32_t i = m_entryStarts[at], end = m_entryStarts[at + 1]; i < end; ++i) {
            __builtin_prefetch(coming++);
            visit(entries[i], i);
        }
    }
}

/// Lists at least the origins of the samples that lie where a suspect does, together with another.
void ReadingIndex::findCoinciding(std::size_t band, std::span<const std::uint32_t> suspects,
                                  std::vector<std::uint32_t>& origins) const {
    const std::uint32_t* starts = &m_starts[band * Buckets::rowsPerBand * std::size_t(m_buckets.stride())];
    const float *xs = m_samples.x.data(), *ys = m_samples.y.data();
    origins.clear();
    std::size_t compared = 0;
    for (const std::uint32_t suspect : suspects) {
        const Entry& entry = m_entries[suspect];
        const std::size_t begin = starts[entry.slot()], end = starts[entry.slot() + 1];
        compared += end - begin;
        if (compared > std::size_t{16} * m_bands[band].size() || origins.size() > m_bands[band].size() / 2) {
            origins.assign(&m_samples.origin[m_bands[band].begin], &m_samples.origin[m_bands[band].end]);
            return;
        }
        if (std::count(xs + begin, xs + end, entry.x) > 1)
            for (std::size_t i = begin; i < end; ++i)
                if (xs[i] == entry.x && ys[i] == entry.y)
                    origins.push_back(m_samples.origin[i]);
    }
}

/// Moves each coinciding reading that loses to a repeat into the slot after the band's last. False if there is none.
bool ReadingIndex::discardRepeats(Workspace& workspace) {
    constexpr std::uint32_t vacant = ~0U;
    const auto discarded = std::uint32_t(Buckets::rowsPerBand * m_buckets.stride()) << chunkBits;
    std::vector<std::uint32_t>& table = workspace.table;
    bool any = false;
    table.assign(std::bit_ceil(2 * workspace.coinciding.size()), vacant);
    workspace.holders.clear();
    for (const std::uint32_t origin : workspace.coinciding) {
        if ((m_entries[origin].tag & ~(chunkLength - 1)) == discarded) // it is listed twice
            continue;
        const Reading challenger = reading(origin);
        for (std::size_t probe = hashOf(challenger.id, challenger.position);; ++probe) {
            std::uint32_t& place = table[probe & (table.size() - 1)];
            if (place == vacant) {
                place = std::uint32_t(workspace.holders.size());
                workspace.holders.emplace_back(challenger, origin);
            }
            auto& [held, holder] = workspace.holders[place];
            if (holder == origin)
                break;
            if (challenger.id != held.id || challenger.position != held.position)
                continue;
            if (challenger.time == held.time)
                m_dependsOnValues = true;
            const bool wins = supersedes(challenger, held, m_centre);
            Entry& loser = m_entries[wins ? std::exchange(holder, origin) : origin];
            loser.tag = discarded | loser.place();
            held = wins ? challenger : held;
            any = true;
            break;
        }
    }
    return any;
}

/// Sets the band's origins and where its buckets start. With `SeeksRepeats`, it returns the origins that may be
/// repeats.
template <bool SeeksRepeats>
std::span<const std::uint32_t> ReadingIndex::sortOrigins(std::size_t band, Workspace& workspace) {
    const std::size_t slots = std::size_t{Buckets::rowsPerBand} * std::size_t(m_buckets.stride());
    std::uint32_t* const offsets = workspace.offsets.resize(slots + 1);
    RepeatFilter filter{workspace.filter, SeeksRepeats ? m_bands[band].size() : 0};
    std::fill_n(offsets, slots + 1, 0U);
    forEachEntry(band, [&](const Entry& entry, std::uint32_t origin) {
        ++offsets[entry.slot()];
        if constexpr (SeeksRepeats)
            filter.add(entry.x, entry.y, origin);
    });

    std::uint32_t start = m_bands[band].begin;
    for (std::uint32_t& offset : std::span{offsets, slots + 1})
        start += std::exchange(offset, start);
    std::copy_n(offsets, slots, &m_starts[band * slots]);

    std::uint32_t* const origins = m_samples.origin.data();
    forEachEntry(band, [&](const Entry& entry, std::uint32_t origin) { origins[offsets[entry.slot()]++] = origin; });
    if (!m_method.neighbors)
        orderWithinBuckets(band);
    copySamples(band);
    return filter.suspects();
}

/// Few windows have repeats, so a band is sorted first, and again if it turns out to have any.
void ReadingIndex::sortBand(std::size_t band, Workspace& workspace) {
    if (m_method.repeats == Repeats::Nearest) {
        findCoinciding(band, sortOrigins<true>(band, workspace), workspace.coinciding);
        if (!discardRepeats(workspace))
            return;
        m_hasDiscarded = true;
    }
    sortOrigins<false>(band, workspace);
}

/// Scattering one narrow column, then gathering the rest in order, is kinder to the cache than scattering five.
void ReadingIndex::copySamples(std::size_t band) {
    const std::uint32_t* origins = m_samples.origin.data();
    const std::uint32_t end = run(int(band + 1) * Buckets::rowsPerBand - 1).end;
    const Entry* entries = m_entries.data();
    float *x = m_samples.x.data(), *y = m_samples.y.data(), *lag2 = m_samples.lag2.data();
    float* value = m_samples.value.data();
    for (std::size_t i = m_bands[band].begin; i < end; ++i) {
        const Entry entry = entries[origins[i]];
        x[i] = entry.x;
        y[i] = entry.y;
        lag2[i] = entry.lag2;
        value[i] = entry.value;
    }
}

void ReadingIndex::orderWithinBuckets(std::size_t band) {
    const auto key = [&](std::uint32_t origin) {
        const Entry& entry = m_entries[origin];
        return std::tuple{entry.x, entry.y, entry.lag2, entry.value};
    };
    for (int row = int(band) * Buckets::rowsPerBand; row < int(band + 1) * Buckets::rowsPerBand; ++row)
        for (int column = 0; column < m_buckets.columns; ++column) {
            const SampleRun bucket = run(row, column, column);
            std::sort(m_samples.origin.data() + bucket.begin, m_samples.origin.data() + bucket.end,
                      [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
        }
}

} // namespace isofield
