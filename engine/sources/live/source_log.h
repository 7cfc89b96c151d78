#pragma once

#include "engine/base/clock.h"
#include "engine/sources/live/status.h"
#include "engine/sources/reject_log.h"
#include <mutex>

namespace isofield {

/// Keeps account of one live source, and tells the user what matters without flooding them. Threads may share one.
class SourceLog {
public:
    /// `clock` must outlive the log. `rejects` may be null.
    SourceLog(std::string name, std::optional<int> port, NoticeSink notice, std::shared_ptr<RejectLog> rejects,
              const Clock& clock);

    void setState(LinkState state, const std::string& detail);
    void setGap(const std::string& part, const std::string& problem);
    /// Counts all that is not used, and passes on the reasons.
    void add(RowCounts counts, std::span<const RejectedRow> rejects = {});
    void addHints(const RowHints& hints);
    void addColumns(const std::vector<std::string>& names);
    /// Gives the reason for rows that are counted elsewhere.
    void explain(const std::string& kind, const std::string& reason);
    /// Each text is passed on once.
    void tell(const Notice& notice);

    [[nodiscard]] bool listsRejects() const { return m_rejects != nullptr; }
    /// The source's status, without the counts that only the intake knows.
    [[nodiscard]] SourceStatus status() const;
    [[nodiscard]] RowHints hints() const;

private:
    /// Passes on the first few reasons of each kind, and then one every ten seconds.
    void report(const std::string& kind, const std::string& text, std::vector<Notice>& notices);

    struct Quota {
        std::size_t told = 0;
        Clock::Instant last;
    };

    NoticeSink m_notice;
    std::shared_ptr<RejectLog> m_rejects;
    const Clock& m_clock;
    mutable std::mutex m_mutex;
    SourceStatus m_status;
    RowHints m_hints;
    std::map<std::string, Quota> m_quotas;
    std::set<std::string> m_told;
};

} // namespace isofield
