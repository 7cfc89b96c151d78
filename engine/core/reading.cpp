#include "engine/core/reading.h"

#include <algorithm>
#include <numeric>

namespace isofield {

void ReadingBatch::append(const ReadingBatch& other, std::size_t begin, std::size_t end) {
    forEachColumn([&](auto column) {
        const auto* from = (other.*column).data();
        (this->*column).insert((this->*column).end(), from + begin, from + end);
    });
}

void ReadingBatch::reserve(std::size_t count) {
    forEachColumn([&](auto column) { (this->*column).reserve(count); });
}

ReadingBatch ReadingBatch::picked(std::span<const std::uint32_t> places) const {
    ReadingBatch result;
    forEachColumn([&](auto column) {
        (result.*column).resize(places.size());
        std::transform(places.begin(), places.end(), (result.*column).begin(),
                       [&](std::uint32_t place) { return (this->*column)[place]; });
    });
    return result;
}

void ReadingBatch::sortByTime() {
    if (std::is_sorted(time.begin(), time.end()))
        return;
    std::vector<std::uint32_t> order(size());
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return time[a] < time[b]; });
    *this = picked(order);
}

std::size_t ReadingBatch::countUpTo(Time limit) const {
    return std::size_t(std::upper_bound(time.begin(), time.end(), limit) - time.begin());
}

} // namespace isofield
