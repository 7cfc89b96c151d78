#pragma once

#include "engine/pipeline/alerting/alert_manager.h"
#include "tests/support/manual_clock.h"
#include "tests/support/query_job.h"
#include "tests/support/scratch_folder.h"

namespace isofield {

/// Readings in UTM, whose frames a test hands to an AlertManager one by one.
struct AlertJob {
    /// `rows` are "id,time,x,y,value" lines. With queries, there is also the stream "calm", which always reads 1. An
    /// option that is empty is left out.
    AlertJob(const std::string& rows, Options given, const std::vector<std::string>& queries = {});

    /// Starts a manager anew, as a restart does.
    void openAlertManager(const std::string& journal = {});
    /// Makes the manager watch another rule.
    void watch(const Rule& rule);
    /// Plays these frames, and returns each change since the last call: "2 raised #1, 3 merged #2 into #1".
    std::string play(std::size_t first = 0, std::size_t end = SIZE_MAX);
    /// Plays a frame of another job as if its window were still open.
    std::string preview(const AlertJob& other, std::size_t index);

    ScratchFolder folder;
    Options options;
    std::optional<QueryJob> job;
    AlertSetup setup;
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>(false);
    /// All changes so far.
    std::vector<Alert> changes;
    std::size_t told = 0;
    std::optional<AlertManager> alertManager;
};

/// Stations s1, s2 and so on in a row, 2 km apart, on cells of 1 km. Each string is one minute's values, with '-' for a
/// station that is silent. The threshold is 100.
struct Street : AlertJob {
    Street(const std::vector<std::string>& minutes, Options more, const std::vector<std::string>& queries = {},
           const std::string& moreRows = {});
};

/// A row of readings for an AlertJob, at metres east and north of the street's first station.
[[nodiscard]] std::string rowAt(const std::string& id, double seconds, Point metres, double value);

} // namespace isofield
