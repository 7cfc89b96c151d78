#include "engine/sources/live/source_log.h"

#include "engine/base/text.h"

#include <utility>

namespace isofield {

SourceLog::SourceLog(std::string name, std::optional<int> port, NoticeSink notice, std::shared_ptr<RejectLog> rejects,
                     const Clock& clock)
    : m_notice{std::move(notice)}, m_rejects{std::move(rejects)}, m_clock{clock} {
    m_status.name = std::move(name);
    m_status.port = port;
}

void SourceLog::setState(LinkState state, const std::string& detail) {
    std::unique_lock lock{m_mutex};
    const LinkState before = std::exchange(m_status.state, state);
    m_status.detail = printable(detail);
    lock.unlock();
    if (before == state || (detail.empty() && before == LinkState::Connecting) || state == LinkState::Ended ||
        state == LinkState::Failed)
        return;
    const std::string prefix = m_status.name + ": ";
    if (state == LinkState::Retrying)
        m_notice({Notice::Level::Warning, printable(prefix + detail + "; trying again"), true});
    else
        m_notice({Notice::Level::Note,
                  printable(prefix + (state == LinkState::Listening ? "listening " + detail
                                      : detail.empty()              ? "connected"
                                                                    : detail)),
                  true});
}

void SourceLog::setGap(const std::string& part, const std::string& problem) {
    std::unique_lock lock{m_mutex};
    const bool changes = problem.empty() ? m_status.gaps.erase(part) > 0
                                         : m_status.gaps.insert_or_assign(part, printable(problem)).second;
    lock.unlock();
    if (changes)
        m_notice({problem.empty() ? Notice::Level::Note : Notice::Level::Warning,
                  printable(m_status.name + ", " + part + ": " + (problem.empty() ? "complete again" : problem)),
                  true});
}

void SourceLog::report(const std::string& kind, const std::string& text, std::vector<Notice>& notices) {
    if (m_status.reasons.empty() || m_status.reasons.back() != text)
        m_status.reasons.push_back(text);
    if (m_status.reasons.size() > SourceStatus::reasonsKept)
        m_status.reasons.pop_front();
    Quota& quota = m_quotas[kind];
    if (quota.told >= (kind == "rejected" ? SourceStatus::reasonsKept : 1) &&
        m_clock.now() - quota.last < std::chrono::seconds{10})
        return;
    notices.push_back(
        {quota.told == 0 ? Notice::Level::Warning : Notice::Level::Note, m_status.name + ": " + text, true});
    quota = {quota.told + 1, m_clock.now()};
}

void SourceLog::add(RowCounts counts, std::span<const RejectedRow> rejects) {
    std::vector<Notice> notices;
    std::unique_lock lock{m_mutex};
    counts.used = 0;
    m_status.rows += counts;
    for (const RejectedRow& row : rejects)
        report("rejected",
               printable("rejected" + (row.line ? " line " + std::to_string(row.line) : "") + ": " + row.reason),
               notices);
    lock.unlock();
    for (const Notice& notice : notices)
        m_notice(notice);
    try {
        if (m_rejects)
            m_rejects->add(m_status.name, rejects);
    } catch (const IoError& error) { // monitoring goes on
        tell({Notice::Level::Warning, error.what()});
    }
}

void SourceLog::explain(const std::string& kind, const std::string& reason) {
    std::vector<Notice> notices;
    std::unique_lock lock{m_mutex};
    report(kind, printable(reason), notices);
    lock.unlock();
    for (const Notice& notice : notices)
        m_notice(notice);
}

void SourceLog::tell(const Notice& notice) {
    std::unique_lock lock{m_mutex};
    if (m_told.size() >= 50 || !m_told.insert(notice.text).second)
        return;
    lock.unlock();
    m_notice(notice);
}

void SourceLog::addHints(const RowHints& hints) {
    const std::lock_guard lock{m_mutex};
    m_hints.add(hints);
}

void SourceLog::addColumns(const std::vector<std::string>& names) {
    const std::lock_guard lock{m_mutex};
    for (const std::string& name : names)
        if (m_status.columns.size() < 300)
            m_status.columns.insert(name.substr(0, 100));
}

SourceStatus SourceLog::status() const {
    const std::lock_guard lock{m_mutex};
    return m_status;
}

RowHints SourceLog::hints() const {
    const std::lock_guard lock{m_mutex};
    return m_hints;
}

} // namespace isofield
