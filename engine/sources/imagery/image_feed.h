#pragma once

#include "engine/model/scan.h"
#include "engine/sources/feed.h"
#include <mutex>
#include <set>

namespace isofield {

/// The scans of one band, in order of time. It has no readings, and each scan counts as a row. Threads may share one.
class ImageFeed final : public Feed, public std::enable_shared_from_this<ImageFeed> {
public:
    /// A live feed goes on until `end` is called. Any other gets all its scans before it is shared.
    ImageFeed(Scene scene, ImageSchema schema, std::string role, bool live);

    [[nodiscard]] const ImageSchema& schema() const { return m_schema; }
    /// What the band shows, where that is known: "blue", "green", "red", "nir", "mir" or "thermal".
    [[nodiscard]] const std::string& role() const { return m_role; }

    /// The latest scan at or before `time` or, if there is none, the first.
    [[nodiscard]] ScanPtr scanAt(Time time) const;
    /// The first scan later than `time`; null if there is none yet.
    [[nodiscard]] ScanPtr scanAfter(Time time) const;
    /// No more scans will be added.
    [[nodiscard]] bool hasEnded() const;

    /// A feed that ends, of the scans so far.
    [[nodiscard]] std::shared_ptr<const ImageFeed> frozen() const;

    /// Adds a scan that is later than all before it. For any other, returns false and counts it as late or rejected.
    bool add(Scan scan);
    /// Counts a file that cannot be used or, with a time, a scan that has failed to be read.
    void reject(std::optional<Time> scan = {});
    void end();

    [[nodiscard]] const FeedInfo& info() const override { return m_info; }
    [[nodiscard]] const SensorNames& names() const override { return m_names; }
    [[nodiscard]] std::unique_ptr<WindowSource> windows(const std::vector<WindowSpec>& specs, const Crs& plane,
                                                        Time from) const override;
    [[nodiscard]] std::uint64_t countUpTo(Time) const override { return 0; }
    [[nodiscard]] RowCounts rows(Time end) const override;

private:
    FeedInfo m_info;
    ImageSchema m_schema;
    std::string m_role;
    SensorNames m_names;
    mutable std::mutex m_mutex;
    std::map<Time, ScanPtr> m_scans;
    std::set<Time> m_failed;
    RowCounts m_unused;
    bool m_ended;
};

} // namespace isofield
