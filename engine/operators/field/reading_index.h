#pragma once

#include "engine/base/thread_pool.h"
#include "engine/operators/field/placement.h"
#include "engine/operators/field/repeat_filter.h"
#include "engine/operators/window/window.h"
#include <atomic>

namespace isofield {

/// Consecutive samples.
struct SampleRun {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

/// The readings of one window that are in a grid's reach and survive the repeats rule, sorted into buckets.
/// Once built, threads may share it.
class ReadingIndex {
public:
    static constexpr std::size_t mostReadings = 1'000'000'000;

    ReadingIndex(const Grid& grid, const IdwMethod& method);

    /// Throws UsageError for a window of more than `mostReadings`.
    void build(const Window& window, const Workers& workers);
    /// Takes over new readings in these rows of a window of one whole pane, which has no repeats. Their positions are
    /// unchanged, and time does not count.
    void revalue(const Window& window, std::span<const std::uint32_t> rows);
    /// How many readings of another window are too far from the grid to matter.
    [[nodiscard]] std::size_t offGridIn(const Window& window) const;

    [[nodiscard]] const SamplePlane& plane() const { return m_plane; }
    [[nodiscard]] const Buckets& buckets() const { return m_buckets; }
    /// The samples, which lie only within the runs, with gaps between. Where the method takes every candidate, their
    /// order does not depend on that of the readings, and so neither does a sum over them.
    [[nodiscard]] const Samples& samples() const { return m_samples; }
    /// The samples in one row of buckets, from column `first` to column `last` inclusive.
    [[nodiscard]] SampleRun run(int row, int first, int last) const {
        const std::uint32_t* starts = m_starts.data() + std::ptrdiff_t(row) * m_buckets.stride();
        return {starts[first], starts[last + 1]};
    }
    [[nodiscard]] SampleRun run(int row) const { return run(row, 0, m_buckets.columns - 1); }

    [[nodiscard]] Reading reading(std::uint32_t origin) const;
    /// The readings of the samples whose values lie strictly between these two.
    [[nodiscard]] std::vector<Reading> readingsBetween(float floor, float ceiling, const Workers& workers) const;
    /// Reorders values, one for each reading of a window of one whole pane, so that origins index them.
    [[nodiscard]] std::vector<float> byOrigin(std::span<const float> values) const;
    /// Whether the repeats rule had to break a tie by the readings' values.
    [[nodiscard]] bool dependsOnValues() const { return m_dependsOnValues; }

    /// An upper bound on every sample's c·dt.
    [[nodiscard]] double longestLag() const;
    [[nodiscard]] std::size_t offGrid() const { return m_offGrid; }

private:
    struct Workspace {
        Scratch<std::uint32_t> offsets;

        RepeatFilter::Memory filter;
        std::vector<std::uint32_t> coinciding;
        std::vector<std::pair<Reading, std::uint32_t>> holders;
        std::vector<std::uint32_t> table;
    };

    template <class Visit>
    void forEachEntry(std::size_t band, Visit visit) const;
    template <bool SeeksRepeats>
    std::span<const std::uint32_t> sortOrigins(std::size_t band, Workspace& workspace);
    void copySamples(std::size_t band);
    void findCoinciding(std::size_t band, std::span<const std::uint32_t> suspects,
                        std::vector<std::uint32_t>& origins) const;
    bool discardRepeats(Workspace& workspace);
    void sortBand(std::size_t band, Workspace& workspace);
    void orderWithinBuckets(std::size_t band);

    SamplePlane m_plane;
    Buckets m_buckets;
    IdwMethod m_method;

    Window m_window; // keeps the panes alive
    Time m_centre;
    std::vector<Chunk> m_chunks;
    Scratch<Entry> m_entries;
    std::vector<std::uint32_t> m_entryStarts; // for each chunk, as `placeChunk` writes them
    std::vector<SampleRun> m_bands;           // the room that each band has among the samples
    std::size_t m_offGrid = 0;
    std::atomic<bool> m_hasDiscarded = false;
    std::atomic<bool> m_dependsOnValues = false;

    Samples m_samples;
    std::vector<std::uint32_t> m_starts;
    std::vector<std::uint32_t> m_samplesByRow; // empty until `revalue` needs it
    std::vector<Workspace> m_workspaces;
};

} // namespace isofield
