#include "engine/operators/raster/cascade_tree.h"

namespace isofield {

CascadeTree::CascadeTree() {
    m_levels[0].window = {INT64_MIN, INT64_MIN};
}

CascadeTree::Id CascadeTree::insert(const Region& region) {
    if (m_unused.empty()) {
        m_unused.push_back(Id(m_entries.size()));
        m_entries.emplace_back();
    }
    const Id id = m_unused.back();
    m_unused.pop_back();
    m_entries[id] = {region};
    enter(0, id);
    return id;
}

void CascadeTree::erase(Id id) {
    leave(0, id);
    m_unused.push_back(id);
}

void CascadeTree::enter(std::size_t dimension, Id id) {
    Entry& entry = m_entries[id];
    entry.depth = dimension;
    if (dimension == m_levels.size()) {
        entry.place = m_wanting.size();
        m_wanting.push_back(id);
        return;
    }
    Level& level = m_levels[dimension];
    const Span span = entry.region[dimension];
    const auto low = level.lows.emplace(span.low, id).first, high = level.highs.emplace(span.high, id).first;
    if (span.low > level.window.high && (level.low == level.lows.end() || *low < *level.low))
        level.low = low;
    if (span.high >= level.window.low && (level.high == level.highs.end() || *high < *level.high))
        level.high = high;
    settle(dimension, id);
}

void CascadeTree::leave(std::size_t dimension, Id id) {
    const Entry& entry = m_entries[id];
    if (dimension == m_levels.size()) {
        m_entries[m_wanting.back()].place = entry.place;
        m_wanting[entry.place] = m_wanting.back();
        m_wanting.pop_back();
        return;
    }
    if (entry.depth > dimension)
        leave(dimension + 1, id);
    const auto remove = [id](Edges& edges, Edges::iterator& cursor, std::int64_t at) {
        const auto edge = edges.find({at, id});
        if (edge == cursor)
            ++cursor;
        edges.erase(edge);
    };
    Level& level = m_levels[dimension];
    remove(level.lows, level.low, entry.region[dimension].low);
    remove(level.highs, level.high, entry.region[dimension].high);
}

/// Passes a region on to the next dimension, or takes it back, as the window now stands.
void CascadeTree::settle(std::size_t dimension, Id id) {
    Entry& entry = m_entries[id];
    const Span span = entry.region[dimension], window = m_levels[dimension].window;
    const bool meets = span.low <= window.high && span.high >= window.low;
    if (meets && entry.depth == dimension) {
        enter(dimension + 1, id);
    } else if (!meets && entry.depth > dimension) {
        leave(dimension + 1, id);
        entry.depth = dimension;
    }
}

void CascadeTree::moveTo(const Region& window) {
    for (std::size_t dimension = 0; dimension < m_levels.size(); ++dimension) {
        Level& level = m_levels[dimension];
        const Span span = level.window = window[dimension];
        const auto move = [&](Edges& edges, Edges::iterator& cursor, auto isBehind) {
            while (cursor != edges.end() && isBehind(cursor->first))
                settle(dimension, cursor++->second);
            while (cursor != edges.begin() && !isBehind(std::prev(cursor)->first))
                settle(dimension, (--cursor)->second);
        };
        move(level.lows, level.low, [&](std::int64_t edge) { return edge <= span.high; });
        move(level.highs, level.high, [&](std::int64_t edge) { return edge < span.low; });
    }
}

} // namespace isofield
