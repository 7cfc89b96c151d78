#pragma once

#include "app/output_queue.h"
#include "engine/pipeline/job.h"

namespace isofield {

/// The standard output and the files of a command whose rules raise alerts. A write that fails or stalls impairs the
/// monitor, and does not end it. Any thread may call it.
class MonitorOutput {
public:
    static constexpr const char* standardOutput = "standard output";

    /// Failures are reported to this pipeline from now on. Give null before it ends.
    void reportTo(Pipeline* pipeline) {
        const std::lock_guard lock{m_mutex};
        m_pipeline = pipeline;
    }

    /// An alert's line is never dropped.
    void printAlert(const Alert& alert);
    /// Queues a write to a file, a folder or `standardOutput`, which may throw an Error. With `mayDrop`, the write is
    /// dropped if 64 MiB wait behind one that has stalled.
    void write(const std::string& subject, std::function<void()> write, std::size_t bytes, bool mayDrop);
    void flush() { m_queue.flush(); }
    /// Throws what a write to the standard output has thrown, if any has.
    void checkStandardOutput() const;

private:
    void attempt(const std::string& subject, const std::function<void()>& write);
    void report(const std::string& subject, const std::string& problem);

    mutable std::mutex m_mutex;
    Pipeline* m_pipeline = nullptr;
    std::set<std::string> m_failing;
    std::exception_ptr m_outputFailure;
    OutputQueue m_queue{std::size_t{64} << 20};
};

} // namespace isofield
