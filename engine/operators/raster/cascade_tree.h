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
    /// Both ends count.
    struct Span {
        std::int64_t low = INT64_MIN;
        std::int64_t high = INT64_MAX;
    };
    /// In time, x and y.
    using Region = std::array<Span, 3>;

    /// The window starts out before all time.
    CascadeTree();
    CascadeTree(const CascadeTree&) = delete;
    CascadeTree& operator=(const CascadeTree&) = delete;

    /// Ids count from 0, and that of an erased region is used again.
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
        /// The first that lies beyond the window.
        Edges::iterator low = lows.end();
        /// The first that does not lie before it.
        Edges::iterator high = highs.end();
        Span window;
    };
    struct Entry {
        Region region;
        /// In how many dimensions, from the first, it meets the window.
        std::size_t depth = 0;
        /// In `m_wanting`.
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
