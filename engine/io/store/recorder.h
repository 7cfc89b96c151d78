#pragma once

#include "engine/io/store/recording.h"

#include <condition_variable>
#include <thread>
#include <unordered_set>

namespace isofield {

/// Adds a run to a recording, on a thread of its own, which commits four times a second. Threads may share one.
///
/// Once it is made it throws nothing. While the file cannot be written it warns, counts what is lost and keeps trying.
class Recorder {
public:
    /// Makes the file if need be. Throws IoError. `names` must outlive it, and `notice` is called on its thread.
    Recorder(const std::string& path, std::string sources, const SensorNames& names, NoticeSink notice);
    /// Writes what is left.
    ~Recorder();

    /// Returns at once. What a slow disk leaves waiting beyond four million readings is lost, with a warning.
    void add(const ReadingBatch& batch);
    /// These were added, but are not valid after all.
    void retract(const ReadingBatch& batch);
    /// Replaces what was said of the run before.
    void describe(RecordedRun run);
    /// Waits until all that was added is written, or lost.
    void flush();

    struct Progress {
        std::uint64_t kept = 0;
        std::uint64_t lost = 0;
        bool failing = false;
    };
    [[nodiscard]] Progress progress() const;

private:
    void serve(const std::stop_token& stop);
    void commit(const std::vector<ReadingBatch>& batches, const ReadingBatch& retracted, const RecordedRun& run);
    void writeRun(const RecordedRun& run, std::int64_t& id);
    void report(std::uint64_t readings, const std::string& failure);

    Database m_file;
    std::string m_path;
    std::string m_sources;
    const SensorNames& m_names;
    NoticeSink m_notice;

    // For the thread.
    std::int64_t m_runId = 0;
    std::optional<RecordedRun> m_written;
    std::unordered_set<SensorId> m_namesWritten;

    mutable std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::vector<ReadingBatch> m_waiting;
    ReadingBatch m_retracted;
    std::uint64_t m_added = 0;
    std::uint64_t m_overflow = 0; // not yet reported
    int m_flushing = 0;
    RecordedRun m_run;
    Progress m_progress;
    std::jthread m_thread;
};

} // namespace isofield
