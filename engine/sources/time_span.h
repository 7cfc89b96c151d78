#pragma once

#include "engine/base/time.h"

#include <span>
#include <vector>

namespace isofield {

/// The span of a feed's times without its strays, in constant memory and whatever their order.
///
/// Strays are the earliest or latest readings, at most one in a hundred (or one, of 20 or more) and at most 1,000, that
/// lie over 8 times as far from the rest as the rest are long, and over a day.
class TimeSpan {
public:
    void add(std::span<const Time> sorted);
    void add(const TimeSpan& other);

    struct Usual {
        Time first;
        Time last;
        std::size_t strays = 0;
    };
    /// At least one time must have been added.
    [[nodiscard]] Usual usual() const;

private:
    void merge(std::span<const Time> earliest, std::span<const Time> latest);

    std::vector<Time> m_earliest; // both sorted
    std::vector<Time> m_latest;
    std::uint64_t m_count = 0;
};

} // namespace isofield
