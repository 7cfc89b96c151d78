#include "engine/io/formats/rows/cell_times.h"

#include "engine/base/text.h"
#include "engine/io/formats/rows/cell_numbers.h"
#include "engine/io/formats/rows/date_text.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

constexpr std::array allOrders{DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd};
constexpr double serialOfEpoch = 25'569, serialOf1904 = 1462;

bool isBareNumber(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789.,") == text.npos &&
           text.find_first_of(".,") == text.find_last_of(".,");
}

bool namesItsMonth(std::string_view text) {
    return isoTextOf(text, DateOrder::Dmy) == isoTextOf(text, DateOrder::Mdy) &&
           std::any_of(text.begin(), text.begin() + std::min<std::size_t>(text.size(), 7),
                       [](char c) { return (c | 32) >= 'a' && (c | 32) <= 'z'; });
}

std::optional<Time> parseWritten(std::string_view text, DateOrder order, const TimeZone& zone) {
    const auto iso = isoTextOf(text, order);
    return iso ? parseTime(*iso, zone) : std::nullopt;
}

/// A spreadsheet writes 09:01 as .37569, so this takes the roundest time that the decimals allow.
std::optional<Time> parseSerial(std::string_view text, const TimeZone& zone, bool countsFrom1904 = false) {
    const std::size_t space = text.find(' ');
    const std::string_view days = text.substr(0, space);
    const std::size_t mark = days.find_first_of(".,");
    const auto serial = isBareNumber(days) ? parseCellNumber(days, mark == days.npos ? '.' : days[mark]) : std::nullopt;
    if (!serial || !(*serial >= 0 && *serial < 2'958'466))
        return std::nullopt;
    const std::chrono::duration<double> exact{(*serial + (countsFrom1904 ? serialOf1904 : 0) - serialOfEpoch) * 86'400};
    const double slack = mark == days.npos ? 0 : 43'200 * std::pow(10.0, -double(days.size() - mark - 1));
    Time wall{std::chrono::round<std::chrono::milliseconds>(exact)};
    if (const auto second = std::chrono::round<std::chrono::seconds>(exact);
        std::abs((second - exact).count()) <= slack)
        wall = Time{second};
    if (const auto minute = std::chrono::round<std::chrono::minutes>(exact);
        std::abs((minute - exact).count()) <= slack)
        wall = Time{minute};
    if (space != text.npos) { // the time of day had a column of its own
        const std::string clock{text.substr(space + 1)};
        const auto ofDay = clock.starts_with("0.") || clock.starts_with("0,")
                               ? parseSerial("25569" + clock.substr(1), {})
                               : parseWritten("1970-01-01 " + clock, DateOrder::Ymd, {});
        if (!ofDay)
            return std::nullopt;
        wall += ofDay->time_since_epoch();
    }
    return zone.fromWallClock(wall);
}

std::optional<Time> parseDigits(std::string_view text, const TimeZone& zone) {
    if (!isAllDigits(text) || text.size() < 8 || text.size() > 14 || text.size() % 2)
        return std::nullopt;
    return parseTime(std::string{text.substr(0, 8)} + "T" + std::string{text.substr(8)}.append(14 - text.size(), '0'),
                     zone);
}

} // namespace

bool looksLikeDate(std::string_view text) {
    return !isBareNumber(text) && !parseNumber(text) &&
           std::any_of(allOrders.begin(), allOrders.end(),
                       [&](DateOrder order) { return parseWritten(text, order, {}); });
}

std::string_view joinTimeCells(Fields fields, std::span<const std::size_t> columns, std::string& buffer,
                               bool hasShortClock) {
    // A column of whole numbers is often saved as 2011.0, and a column of dates with midnight.
    const auto cell = [&](std::size_t i) {
        std::string_view text = fields[columns[i]];
        for (const std::string_view tail : {".0", " 00:00:00", "T00:00:00", " 0:00"})
            if (text.ends_with(tail) && (i == 0 || tail == ".0"))
                text.remove_suffix(tail.size());
        return text;
    };
    const std::size_t dateCells = columns.size() >= 3 && cell(0).size() <= 4 ? 3 : 1;
    buffer = cell(0);
    for (std::size_t i = 1; i < columns.size(); ++i) {
        if (cell(i).empty()) // a time that lacks a part is none
            return buffer.append(" ?");
        const bool continuesClock = i > dateCells && isDigit(cell(i)[0]);
        buffer.append(i < dateCells ? "/" : continuesClock ? ":" : " ");
        buffer.append(hasShortClock && i == 1 ? 4 - std::min<std::size_t>(cell(i).size(), 4) : 0, '0').append(cell(i));
    }
    return buffer;
}

void OrderEvidence::add(std::string_view text) {
    if (text.size() < 5 || isAllDigits(text.substr(0, 4)) || isBareNumber(text))
        return;
    if (text != m_last) {
        m_last = text;
        m_lastOrders = 0;
        std::optional<Time> first;
        bool differs = false;
        for (const DateOrder order : allOrders)
            if (const auto time = namesItsMonth(text) ? std::nullopt : parseWritten(text, order, {})) {
                m_lastOrders |= 1U << unsigned(order);
                differs = differs || (first && time != first);
                first = time;
            }
        if (m_example.empty() && (differs || std::popcount(m_lastOrders) == 1))
            m_example = text;
    }
    ++m_counts[m_lastOrders];
}

std::uint64_t OrderEvidence::readBy(unsigned orders, unsigned butNot) const {
    std::uint64_t count = 0;
    for (unsigned set = 1; set < m_counts.size(); ++set)
        count += (set & orders) && !(set & butNot) ? m_counts[set] : 0;
    return count;
}

std::vector<DateOrder> OrderEvidence::candidates() const {
    std::vector<DateOrder> found;
    for (const DateOrder order : allOrders) {
        const unsigned own = 1U << unsigned(order);
        const auto beats = [&](DateOrder rival) {
            const unsigned other = 1U << unsigned(rival);
            return readBy(other, own) > 19 * readBy(own, other);
        };
        if (std::none_of(allOrders.begin(), allOrders.end(), beats))
            found.push_back(order);
    }
    return found;
}

std::optional<DateOrder> OrderEvidence::proven() const {
    const std::vector<DateOrder> left = candidates();
    return left.size() == 1 ? std::optional{left[0]} : std::nullopt;
}

TimeFormat guessTimeFormat(std::span<const std::string> cells) {
    std::size_t numbers = 0, serials = 0, digits = 0;
    for (const std::string& cell : cells) {
        const std::string_view first = std::string_view{cell}.substr(0, cell.find(' '));
        if (!isBareNumber(first))
            continue;
        ++numbers;
        const std::string_view whole = first.substr(0, first.find_first_of(".,"));
        serials += whole.size() == 5 && whole >= "20000" && whole < "73051"; // 1954 to 2099
        digits += (first.starts_with("19") || first.starts_with("20")) && first.size() <= 10 && parseDigits(first, {});
    }
    // A few may be stray.
    const auto mostAre = [&](std::size_t count) { return count > 0 && 20 * (numbers - count) <= numbers; };
    return mostAre(serials) ? TimeFormat::Serial : mostAre(digits) ? TimeFormat::Digits : TimeFormat::Unix;
}

TimeReader::TimeReader(TimeStyle style)
    : m_style{std::move(style)},
      m_zone{m_style.timezone.empty() ? TimeZone{} : TimeZone::named(m_style.timezone).value()} {}

std::optional<Time> TimeReader::read(std::string_view text) {
    if (m_style.format == TimeFormat::Unix)
        if (const auto time = parseTime(text, m_zone))
            return time;
    if (text != m_lastSlow) {
        m_lastSlow = text;
        m_lastTime = parse(text, m_zone);
    }
    return m_lastTime;
}

std::optional<Time> TimeReader::parse(std::string_view text, const TimeZone& zone) const {
    if (m_style.format == TimeFormat::Serial && isBareNumber(text.substr(0, text.find(' '))))
        return parseSerial(text, zone, m_style.countsFrom1904);
    if (m_style.format == TimeFormat::Digits && isBareNumber(text))
        return parseDigits(text, zone);
    if (const auto time = parseTime(plainDigits(text), zone))
        return time;
    if (const std::size_t slash = text.find('/'); slash != text.npos && slash > 10 && parseTime(text.substr(0, slash)))
        return parseTime(text.substr(slash + 1), zone); // an interval counts by its end
    if (m_style.format == TimeFormat::Unix && (text.find("e+") != text.npos || text.find("E+") != text.npos))
        return std::nullopt; // a spreadsheet has rounded it
    if (m_style.order || namesItsMonth(text))
        return parseWritten(text, m_style.order.value_or(DateOrder::Dmy), zone);
    std::optional<Time> only;
    for (const DateOrder order : allOrders)
        if (const auto time = parseWritten(text, order, zone);
            time && std::exchange(only, time).value_or(*time) != *time)
            return std::nullopt;
    return only;
}

std::string TimeReader::whyNot(std::string_view text) const {
    if (parse(text, {}))
        return "is skipped or repeated as the clocks change in " + m_style.timezone + ", so it needs an offset";
    if (!looksLikeDate(text))
        return "is not a time; write it as in 2011-03-15T09:00:00Z";
    if (m_style.order)
        return std::string{"is no date in the order "} + dateOrderNames[int(*m_style.order)] + "; check --date-order";
    return "could have its day or its month first; give --date-order dmy, mdy or ymd";
}

} // namespace isofield
