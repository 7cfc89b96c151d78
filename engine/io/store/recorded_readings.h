#pragma once

#include "engine/model/reading.h"

#include <unordered_map>

namespace isofield {

/// The readings that a recording has before they come to be added, so that it gets each only once: those of earlier
/// runs, which a source may deliver again, and those that were recorded while they were held. One thread at a time.
class RecordedReadings {
public:
    /// Takes the latest million readings of a recording. If there are more, a source that starts at an earlier time is
    /// taken to repeat the recording until it reaches them. Throws IoError.
    void load(const std::string& path, SensorNames& names);

    /// Notes these readings, and returns those that were not known.
    [[nodiscard]] ReadingBatch addHeld(const ReadingBatch& readings);
    /// Forgets these readings, and returns those that were known as held.
    [[nodiscard]] ReadingBatch takeHeld(const ReadingBatch& readings);
    /// Returns the readings that are not known, and forgets the others.
    [[nodiscard]] ReadingBatch takeNews(const ReadingBatch& readings);
    [[nodiscard]] bool empty() const { return m_earlier.empty() && m_held.empty(); }

private:
    using Counts = std::unordered_map<std::uint64_t, std::uint32_t>;

    Counts m_earlier;
    Counts m_held;
    std::optional<Time> m_repeatsThrough;
};

} // namespace isofield
