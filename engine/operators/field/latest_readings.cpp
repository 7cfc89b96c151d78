#include "engine/operators/field/latest_readings.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace isofield {

namespace {

constexpr std::uint32_t noRow = ~0U;

} // namespace

bool LatestReadings::follow(const Window& window) {
    if (m_resting > 0) {
        --m_resting;
        return false;
    }
    const std::vector<PaneSlice> previous = std::exchange(m_previous, window.slices),
                                 entered = partsBeyond(window.slices, previous),
                                 left = partsBeyond(previous, window.slices);
    // A small last pane is replaced whenever readings are merged into it, so a fair share may seem to come and go.
    if (window.size() == 0 || 2 * (sizeOf(entered) + sizeOf(left)) > window.size()) {
        m_rows.reset();
        return false;
    }
    m_changes = {.areKnown = true};
    if (!m_rows || !update(window, entered, left))
        restart(window);
    m_window = {window.start, window.end, {{m_rows, 0, m_rows->size()}}, window.preview};
    return true;
}

void LatestReadings::rest(std::size_t windows) {
    *this = {};
    m_resting = windows;
}

std::uint32_t& LatestReadings::slotOf(SensorId id, Point position) {
    for (std::uint64_t probe = hashOf(id, position);; ++probe) {
        std::uint32_t& row = m_table[probe & (m_table.size() - 1)];
        if (row == noRow || (m_rows->id[row] == id && Point{m_rows->x[row], m_rows->y[row]} == position))
            return row;
    }
}

void LatestReadings::rehash(std::size_t rows) {
    m_table.assign(std::bit_ceil(3 * rows + 16), noRow);
    for (std::uint32_t row = 0; row < m_rows->size(); ++row)
        slotOf(m_rows->id[row], {m_rows->x[row], m_rows->y[row]}) = row;
}

void LatestReadings::enter(const PaneSlice& slice) {
    ReadingBatch& rows = *m_rows;
    for (std::size_t i = slice.begin; i < slice.end; ++i) {
        if (2 * rows.size() >= m_table.size())
            rehash(rows.size());
        const Reading reading = (*slice.pane)[i];
        std::uint32_t& row = slotOf(reading.id, reading.position);
        if (row == noRow) {
            row = std::uint32_t(rows.size());
            rows.add(reading);
            m_hasLeft.push_back(false);
            m_changes.movesRows = true;
        } else {
            const std::pair own{reading.time, reading.value}, held{rows.time[row], rows.value[row]};
            if (own >= held)
                m_hasLeft[row] = false;
            if (own <= held)
                continue;
            std::tie(rows.time[row], rows.value[row]) = own;
        }
        if (m_changes.areKnown) {
            m_changes.rows.push_back(row);
            m_changes.places.push_back(reading.position);
        }
    }
}

/// Returns false if a latest reading was taken back while an earlier one of its sensor may remain.
bool LatestReadings::update(const Window& window, const std::vector<PaneSlice>& entered,
                            const std::vector<PaneSlice>& left) {
    std::vector<std::uint32_t> leaving;
    for (const auto& [pane, begin, end] : left)
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t row = slotOf(pane->id[i], {pane->x[i], pane->y[i]});
            if (row == noRow) // a position that is not a number equals no other
                return false;
            if ((*m_rows)[row] == (*pane)[i]) {
                m_hasLeft[row] = true;
                leaving.push_back(row);
            }
        }
    for (const PaneSlice& slice : entered)
        enter(slice);
    std::erase_if(leaving, [&](std::uint32_t row) { return !m_hasLeft[row]; });
    if (leaving.empty())
        return true;

    Time earliest = window.start + Duration{1};
    for (const auto& [pane, begin, end] : window.slices)
        earliest = begin < end ? std::min(earliest, pane->time[begin]) : earliest;
    for (const std::uint32_t row : leaving) {
        if (m_rows->time[row] >= earliest)
            return false;
        m_changes.places.push_back((*m_rows)[row].position);
    }
    m_rows->keepIf([&](std::size_t row) { return !m_hasLeft[row]; });
    m_hasLeft.assign(m_rows->size(), false);
    rehash(m_rows->size());
    m_changes.movesRows = true;
    return true;
}

void LatestReadings::restart(const Window& window) {
    m_changes = {};
    m_rows = std::make_shared<ReadingBatch>();
    m_hasLeft.clear();
    rehash(0);
    for (const PaneSlice& slice : window.slices)
        enter(slice);
}

} // namespace isofield
