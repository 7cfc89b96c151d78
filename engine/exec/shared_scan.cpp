#include "engine/exec/shared_scan.h"

#include "engine/base/errors.h"
#include "engine/operators/raster/pass.h"

#include <mutex>

namespace isofield {

class SharedScan::Strips {
public:
    Strips(ScanPtr source, const std::vector<CellBox>& boxes, std::stop_token stop)
        : m_source{std::move(source)}, m_stop{std::move(stop)}, m_strips(std::size_t(m_source->grid.rows / rows + 1)) {
        for (const CellBox& box : boxes)
            for (int top = box.top / rows * rows; top < box.bottom; top += rows) {
                CellBox& wanted = m_strips[std::size_t(top / rows)].box;
                wanted = wanted.with(box.within({box.left, top, box.right, top + rows}));
            }
    }

    /// False if some of these cells are not kept.
    bool copy(const CellBox& box, float* into, std::ptrdiff_t stride, Counter& reads) {
        std::call_once(m_isRead, [&] { readAll(reads); });
        for (int row = box.top; row < box.bottom; ++row, into += stride) {
            const Strip& strip = m_strips[std::size_t(row / rows)];
            if (const CellBox line{box.left, row, box.right, row + 1}; line.within(strip.box) != line)
                return false;
            if (!strip.cells)
                std::rethrow_exception(m_failure);
            const std::ptrdiff_t first =
                std::ptrdiff_t{row - strip.box.top} * strip.box.width() + box.left - strip.box.left;
            std::copy_n(strip.cells.get() + first, box.width(), into);
        }
        return true;
    }

private:
    static constexpr int rows = Pass::stripRows;

    struct Strip {
        CellBox box;
        /// Null if it could not be read.
        std::unique_ptr<float[]> cells;
    };

    /// A faulty strip costs only the queries that need it.
    void readAll(Counter& reads) {
        ++reads;
        std::unique_ptr<RowReader> reader;
        for (Strip& strip : m_strips) {
            if (strip.box.empty())
                continue;
            try {
                if (m_stop.stop_requested())
                    throw Cancelled{};
                auto cells = std::make_unique_for_overwrite<float[]>(strip.box.count());
                reader = reader ? std::move(reader) : m_source->open();
                reader->read(strip.box, cells.get(), strip.box.width());
                strip.cells = std::move(cells);
            } catch (const std::exception&) {
                m_failure = std::current_exception();
            }
        }
    }

    ScanPtr m_source;
    std::stop_token m_stop;
    std::vector<Strip> m_strips;
    std::once_flag m_isRead;
    std::exception_ptr m_failure;
};

class SharedScan::Reader final : public RowReader {
public:
    Reader(ScanPtr source, std::shared_ptr<Strips> strips, Counter& reads)
        : m_source{std::move(source)}, m_strips{std::move(strips)}, m_reads{reads} {}

    void read(const CellBox& box, float* into, std::ptrdiff_t stride) override {
        if (m_strips && m_strips->copy(box, into, stride, m_reads))
            return;
        if (!m_own) {
            ++m_reads;
            m_own = m_source->open();
        }
        m_own->read(box, into, stride);
    }

private:
    ScanPtr m_source;
    std::shared_ptr<Strips> m_strips;
    Counter& m_reads;
    std::unique_ptr<RowReader> m_own;
};

SharedScan::SharedScan(ScanPtr source, const std::vector<CellBox>& boxes, std::shared_ptr<Counter> reads,
                       std::stop_token stop)
    : m_strips{boxes.size() > 1 ? std::make_shared<Strips>(source, boxes, std::move(stop)) : nullptr} {
    Scan scan = *source;
    scan.open = [source = std::move(source), strips = std::weak_ptr{m_strips}, reads = std::move(reads)] {
        return std::make_unique<Reader>(source, strips.lock(), *reads);
    };
    m_scan = std::make_shared<const Scan>(std::move(scan));
}

} // namespace isofield
