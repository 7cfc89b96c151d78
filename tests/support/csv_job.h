#pragma once

#include "engine/model/frame.h"
#include "engine/query/query_planner.h"

namespace isofield {

[[nodiscard]] std::string describeReading(const Reading& reading, const SensorNames& names);

/// CSV text taken through the engine as `isofield run` takes a file called feed0.csv.
struct CsvJob {
    CsvJob(const std::vector<std::string>& files, Options given = {}, unsigned threads = 2);

    [[nodiscard]] std::vector<Reading> readings() const;
    /// The readings as text, a line for each: "id time x y value".
    [[nodiscard]] std::string described() const;
    [[nodiscard]] FittedPlan fit();
    /// The job's frames, with every cell and with outlines.
    [[nodiscard]] std::vector<Frame> frames();

    Options options;
    ThreadPool pool;
    QueryPlanner planner;
    std::shared_ptr<const Feed> feed;
    /// The notices from reading the files, a line each.
    std::string notices;
};

} // namespace isofield
