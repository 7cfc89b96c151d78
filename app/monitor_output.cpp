#include "app/monitor_output.h"

#include "app/console.h"
#include "engine/io/formats/writers/alert_messages.h"

namespace isofield {

void MonitorOutput::printAlert(const Alert& alert) {
    const std::string line = alertObject(alert).done() + "\n";
    m_queue.add([this, line] { attempt(standardOutput, [&] { printOutput(line); }); }, line.size(),
                OutputQueue::IfFull::Exceed);
}

void MonitorOutput::write(const std::string& subject, std::function<void()> write, std::size_t bytes, bool mayDrop) {
    if (!m_queue.add([this, subject, write = std::move(write)] { attempt(subject, write); }, bytes,
                     mayDrop ? OutputQueue::IfFull::DropIfStalled : OutputQueue::IfFull::Wait))
        report(subject, "frames are being dropped, since the output has stalled");
}

void MonitorOutput::attempt(const std::string& subject, const std::function<void()>& write) {
    try {
        write();
        report(subject, "");
    } catch (const std::exception& error) {
        report(subject, error.what());
        const std::lock_guard lock{m_mutex};
        if (subject == standardOutput)
            m_outputFailure = std::current_exception();
    }
}

void MonitorOutput::report(const std::string& subject, const std::string& problem) {
    std::unique_lock lock{m_mutex};
    const bool changes = problem.empty() ? m_failing.erase(subject) > 0 : m_failing.insert(subject).second;
    if (m_pipeline && changes)
        m_pipeline->reportOutput(subject, problem);
    lock.unlock();
    if (changes && !problem.empty())
        printNotice({Notice::Level::Warning, "an output is failing, and the alerts go on: " + problem});
}

void MonitorOutput::checkStandardOutput() const {
    const std::lock_guard lock{m_mutex};
    if (m_outputFailure)
        std::rethrow_exception(m_outputFailure);
}

} // namespace isofield
