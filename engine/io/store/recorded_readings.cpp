#include "engine/io/store/recorded_readings.h"

#include "engine/io/store/recording.h"

#include <algorithm>

namespace isofield {
namespace {

std::uint64_t fingerprintOf(const Reading& reading) {
    return scrambled(
        scrambled(hashOf(reading.id, reading.position) + std::uint64_t(reading.time.time_since_epoch().count())) +
        std::bit_cast<std::uint32_t>(reading.value));
}

bool takeOne(std::unordered_map<std::uint64_t, std::uint32_t>& counts, const Reading& reading) {
    const auto found = counts.find(fingerprintOf(reading));
    if (found == counts.end())
        return false;
    if (--found->second == 0)
        counts.erase(found);
    return true;
}

template <class Test>
ReadingBatch readingsWhere(const ReadingBatch& readings, Test test) {
    std::vector<std::uint32_t> places;
    for (std::uint32_t i = 0; i < readings.size(); ++i)
        if (test(readings[i]))
            places.push_back(i);
    return readings.picked(places);
}

} // namespace

void RecordedReadings::load(const std::string& path, SensorNames& names) {
    const auto note = [&](const RecordedRun&, const ReadingBatch& batch, double) {
        if (!m_repeatsThrough && !batch.empty())
            m_repeatsThrough = *std::max_element(batch.time.begin(), batch.time.end());
        for (std::size_t i = 0; i < batch.size(); ++i)
            ++m_earlier[fingerprintOf(batch[i])];
    };
    if (!readRecording(path, names, note, 1'000'000))
        m_repeatsThrough.reset();
}

ReadingBatch RecordedReadings::addHeld(const ReadingBatch& readings) {
    return readingsWhere(readings, [&](const Reading& reading) {
        const std::uint64_t key = fingerprintOf(reading);
        return !m_earlier.contains(key) && reading.time > m_repeatsThrough && m_held.try_emplace(key, 1).second;
    });
}

ReadingBatch RecordedReadings::takeHeld(const ReadingBatch& readings) {
    return readingsWhere(readings, [&](const Reading& reading) { return takeOne(m_held, reading); });
}

ReadingBatch RecordedReadings::takeNews(const ReadingBatch& readings) {
    return readingsWhere(readings, [&](const Reading& reading) {
        if (reading.time > m_repeatsThrough)
            m_repeatsThrough.reset();
        return !takeOne(m_held, reading) && !takeOne(m_earlier, reading) && !m_repeatsThrough;
    });
}

} // namespace isofield
