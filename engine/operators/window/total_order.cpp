#include "engine/operators/window/total_order.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace isofield {

ReadingBatch TotalOrder::add(const ReadingBatch& batch) {
    const Time latest = batch.time.back();
    const std::size_t earlier = batch.countUpTo(latest - Duration{1});
    m_held.append(batch, 0, earlier);
    ReadingBatch ready = !m_held.empty() && m_held.time.back() < latest ? flush() : ReadingBatch{};
    m_held.append(batch, earlier, batch.size());
    return ready;
}

ReadingBatch TotalOrder::flush() {
    return inTotalOrder(std::exchange(m_held, {}), m_names);
}

ReadingBatch inTotalOrder(const ReadingBatch& batch, const SensorNames& sensors) {
    std::vector<std::string> names(batch.size());
    std::transform(batch.id.begin(), batch.id.end(), names.begin(), [&](SensorId id) { return sensors.nameOf(id); });
    const auto key = [&](std::uint32_t i) {
        return std::tie(batch.time[i], names[i], batch.x[i], batch.y[i], batch.value[i]);
    };
    std::vector<std::uint32_t> order(batch.size());
    std::iota(order.begin(), order.end(), 0U);
    std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
    return batch.picked(order);
}

} // namespace isofield
