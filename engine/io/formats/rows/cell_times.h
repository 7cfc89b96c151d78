#pragma once

#include "engine/io/formats/tables/table.h"

#include <array>

namespace isofield {

// Times as people and spreadsheets write them into tables.

/// Whether the text is a date in any order, and no bare number.
[[nodiscard]] bool looksLikeDate(std::string_view text);

/// The cells of a time that is split over `columns`, as one text in `buffer`.
[[nodiscard]] std::string_view joinTimeCells(Fields fields, std::span<const std::size_t> columns, std::string& buffer,
                                             bool hasShortClock = false);

/// What the dates of a feed say of their order.
class OrderEvidence {
public:
    void add(std::string_view text);

    /// Some date means different days in different orders, or exists in only some of them.
    [[nodiscard]] bool matters() const { return !m_example.empty(); }
    [[nodiscard]] const std::string& example() const { return m_example; }
    /// The one order that reads the most dates, unless over 5% of those that tell speak for another.
    [[nodiscard]] std::optional<DateOrder> proven() const;
    /// The orders that are still possible.
    [[nodiscard]] std::vector<DateOrder> candidates() const;

private:
    [[nodiscard]] std::uint64_t readBy(unsigned orders, unsigned butNot = 0) const;

    std::array<std::uint64_t, 8> m_counts{}; // by the set of orders that read a date
    std::string m_example;
    std::string m_last;
    unsigned m_lastOrders = 0;
};

/// What the bare numbers among these times count.
[[nodiscard]] TimeFormat guessTimeFormat(std::span<const std::string> cells);

struct TimeStyle {
    std::string timezone;
    /// Without an order, only a date that leaves no doubt is read.
    std::optional<DateOrder> order;
    TimeFormat format = TimeFormat::Unix;
    bool countsFrom1904 = false;
};

/// Reads the times in a table's cells. A reader is for one thread at a time.
class TimeReader {
public:
    explicit TimeReader(TimeStyle style);

    [[nodiscard]] std::optional<Time> read(std::string_view text);
    /// Why `read` gives nothing, as the rest of a sentence that starts with the text.
    [[nodiscard]] std::string whyNot(std::string_view text) const;

private:
    [[nodiscard]] std::optional<Time> parse(std::string_view text, const TimeZone& zone) const;

    TimeStyle m_style;
    TimeZone m_zone;
    std::string m_lastSlow;
    std::optional<Time> m_lastTime;
};

} // namespace isofield
