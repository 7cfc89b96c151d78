#include "engine/sources/imagery/image_feed.h"

#include "engine/sources/imagery/scan_stream.h"

namespace isofield {
namespace {

/// Opens the scan on its first read, and tells of a failure.
class WatchedReader final : public RowReader {
public:
    WatchedReader(std::function<std::unique_ptr<RowReader>()> open, std::function<void()> failed)
        : m_open{std::move(open)}, m_failed{std::move(failed)} {}

    void read(const CellBox& box, float* into, std::ptrdiff_t stride) override {
        try {
            if (!m_reader)
                m_reader = m_open();
            m_reader->read(box, into, stride);
        } catch (const IoError&) {
            m_failed();
            throw;
        }
    }

private:
    std::function<std::unique_ptr<RowReader>()> m_open;
    std::function<void()> m_failed;
    std::unique_ptr<RowReader> m_reader;
};

} // namespace

ImageFeed::ImageFeed(Scene scene, ImageSchema schema, std::string role, bool live)
    : m_schema{std::move(schema)}, m_role{std::move(role)}, m_ended{!live} {
    m_info.scene = std::move(scene);
    m_info.crs = m_schema.grid.crs;
    m_info.live = live;
}

ScanPtr ImageFeed::scanAt(Time time) const {
    const std::lock_guard lock{m_mutex};
    const auto later = m_scans.upper_bound(time);
    return (later == m_scans.begin() ? later : std::prev(later))->second;
}

ScanPtr ImageFeed::scanAfter(Time time) const {
    const std::lock_guard lock{m_mutex};
    const auto later = m_scans.upper_bound(time);
    return later == m_scans.end() ? nullptr : later->second;
}

bool ImageFeed::hasEnded() const {
    const std::lock_guard lock{m_mutex};
    return m_ended;
}

std::shared_ptr<const ImageFeed> ImageFeed::frozen() const {
    const auto copy = std::make_shared<ImageFeed>(m_info.scene, m_schema, m_role, false);
    const std::lock_guard lock{m_mutex};
    copy->m_scans = m_scans;
    copy->m_info.first = copy->m_info.usualFirst = m_scans.begin()->first;
    copy->m_info.last = copy->m_info.usualLast = m_scans.rbegin()->first;
    return copy;
}

bool ImageFeed::add(Scan scan) {
    const Time time = scan.time;
    const std::lock_guard lock{m_mutex};
    if (!m_scans.empty() && time <= m_scans.rbegin()->first) {
        ++(m_scans.contains(time) ? m_unused.rejected : m_unused.late);
        return false;
    }
    if (!m_schema.knowsInterval) {
        const Scan* last = m_scans.empty() ? nullptr : m_scans.rbegin()->second.get();
        scan.leastGap = !last                 ? Duration{}
                        : m_scans.size() == 1 ? time - last->time
                                              : std::min(time - last->time, *last->leastGap);
    }
    if (m_scans.empty())
        m_info.first = m_info.usualFirst = time;
    if (m_scans.empty() || !m_info.live)
        m_info.last = m_info.usualLast = time;
    scan.open = [open = std::move(scan.open), time, feed = weak_from_this()] {
        return std::make_unique<WatchedReader>(open, [time, feed] {
            if (const auto alive = feed.lock())
                alive->reject(time);
        });
    };
    m_scans[time] = std::make_shared<const Scan>(std::move(scan));
    return true;
}

void ImageFeed::reject(std::optional<Time> scan) {
    const std::lock_guard lock{m_mutex};
    m_unused.rejected += !scan || m_failed.insert(*scan).second;
}

void ImageFeed::end() {
    const std::lock_guard lock{m_mutex};
    m_ended = true;
}

std::unique_ptr<WindowSource> ImageFeed::windows(const std::vector<WindowSpec>& specs, const Crs&, Time from) const {
    return std::make_unique<ScanStream>(*this, specs.size(), from);
}

RowCounts ImageFeed::rows(Time) const {
    const std::lock_guard lock{m_mutex};
    RowCounts counts = m_unused;
    counts.used = m_scans.size() - m_failed.size();
    return counts;
}

} // namespace isofield
