#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

namespace isofield {

/// Tells which of many regions meet a data window that moves a little at a time: a dynamic cascade tree.
///
/// Each dimension has the low and the high edges of its regions in ordered sets, with a cursor in each at the window.
/// Moving the window passes on to the next dimension, or takes back, just the regions whose edges it crosses.
class CascadeTree {
public:
    using Id = std::uint32_t;
    /// A range that includes both its ends.
    struct Span {
        std::int64_t low = INT64_MIN;
        std::int64_t high = INT64_MAX;
    };
    /// A region's spans in time, x and y.
    using Region = std::array<Span, 3>;

    /// The window starts out before all time.
    CascadeTree();
    CascadeTree(const CascadeTree&) = delete;
    CascadeTree& operator=(const CascadeTree&) = delete;

    /// Adds a region. Ids count from 0, and the id of an erased region is reused.
    Id insert(const Region& region);
    void erase(Id id);
    void moveTo(const Region& window);
    /// The regions that meet the window, in no order.
    [[nodiscard]] std::span<const Id> wanting() const { return m_wanting; }

private:
    using Edges = std::set<std::pair<std::int64_t, Id>>;
    struct Level {
        Edges lows;
        Edges highs;
        /// The first low edge that lies beyond the window.
        Edges::iterator low = lows.end();
        /// The first high edge that does not lie before the window.
        Edges::iterator high = highs.end();
        Span window;
    };
    struct Entry {
        Region region;
        /// The number of leading dimensions in which the region meets the window.
        std::size_t depth = 0;
        /// The region's index in `m_wanting`.
        std::size_t place = 0;
    };

    void enter(std::size_t dimension, Id id);
    void leave(std::size_t dimension, Id id);
    void settle(std::size_t dimension, Id id);

    std::array<Level, 3> m_levels;
    std::vector<Entry> m_entries;
    std::vector<Id> m_unused;
    std::vector<Id> m_wanting;
};

} // namespace isofield
