#pragma once

#include "engine/model/scan.h"

#include <atomic>
#include <stop_token>
#include <vector>

namespace isofield {

/// One band of a scan for queries that read it in turn. When the first asks, the rows and columns that any of them
/// needs are read from the source, once and from north to south, and kept for as long as this lives. Threads may read
/// at once.
class SharedScan {
public:
    using Counter = std::atomic<std::uint64_t>;

    /// `reads` counts each time that the source is opened. There is a box for each query. With fewer than two, nothing
    /// is kept. Reading throws Cancelled once `stop` is triggered.
    SharedScan(ScanPtr source, const std::vector<CellBox>& boxes, std::shared_ptr<Counter> reads, std::stop_token stop);

    /// The scan may outlive this object. Cells that are not kept come from the source.
    [[nodiscard]] const ScanPtr& scan() const { return m_scan; }

private:
    class Strips;
    class Reader;

    std::shared_ptr<Strips> m_strips;
    ScanPtr m_scan;
};

} // namespace isofield
