#include "engine/io/formats/rows/time_columns.h"

#include "engine/base/text.h"

#include <algorithm>
#include <regex>
#include <set>

namespace isofield {
namespace {

template <class Test>
bool mostCells(const std::vector<std::string>& cells, Test test) {
    const auto looked = std::min<std::ptrdiff_t>(std::ssize(cells), 50);
    return 2 * std::count_if(cells.begin(), cells.begin() + looked, test) > looked;
}

bool isClock(const std::string& cell) {
    return cell.find(':') <= 2 && looksLikeDate("2000-01-01 " + cell);
}

/// Beside a date, a time of 0830 is no Unix time.
bool isTimeOfDay(const std::string& cell) {
    return cell.size() <= 6 || cell.starts_with("0.") || cell.starts_with("0,") || isClock(cell) ||
           (!parseTime(cell) && !looksLikeDate(cell));
}

/// The column whose name is that of `column`, with `to` in place of the last `from`.
std::optional<std::size_t> twinOf(const ColumnSample& sample, std::size_t column, std::string_view from,
                                  std::string_view to) {
    std::string name = essenceOf(sample.head().header[column]);
    const std::size_t at = name.rfind(from);
    if (at == std::string::npos)
        return std::nullopt;
    const std::vector<std::size_t> found = sample.names().called(name.replace(at, from.size(), to));
    return found.size() == 1 && found[0] != column && !sample.cells(found[0]).empty() ? std::optional{found[0]}
                                                                                      : std::nullopt;
}

/// A time in UTC goes before a local one, and the end of a measurement before its start.
void setLesserTimesAside(ColumnSample& sample) {
    constexpr std::size_t mostColumns = 1000;
    static constexpr std::pair<std::string_view, std::string_view> twins[] = {
        {"local", "utc"}, {"local", "gmt"},  {"lst", "utc"},   {"", "utc"},   {"", "gmt"},
        {"start", "end"}, {"start", "stop"}, {"begin", "end"}, {"from", "to"}};
    const auto isDate = [](const std::string& cell) {
        return !isClock(cell) && (looksLikeDate(cell) || (cell.size() >= 8 && isAllDigits(cell) && parseTime(cell)));
    };
    bool anyDate = false;
    // A time of day must stay with its own date.
    for (const bool ofDates : {true, false}) {
        const auto holdsThem = [&](std::size_t column) {
            return ofDates ? mostCells(sample.cells(column), isDate)
                           : anyDate && mostCells(sample.cells(column), isClock);
        };
        for (std::size_t column = 0; column < std::min(sample.columns(), mostColumns); ++column)
            for (const auto& [lesser, better] : twins)
                if (const auto twin =
                        sample.columns() <= mostColumns ? twinOf(sample, column, lesser, better) : std::nullopt;
                    twin && holdsThem(column) && holdsThem(*twin)) {
                    sample.setAside(column);
                    anyDate = true;
                }
    }
}

/// The column of a part of the time. After a year "mm" is the month, and after an hour "min" is no least value.
std::vector<std::size_t> columnsOfPart(const ColumnSample& sample, Role role, const std::vector<std::size_t>& before) {
    std::vector<std::size_t> found = sample.names().playing(role);
    const std::size_t next = before.empty() ? sample.columns() : before.back() + 1;
    const std::string name = found.empty() && next < sample.columns() ? essenceOf(sample.head().header[next]) : "";
    if ((role == Role::Minute && (name == "min" || name == "mm" || name == "mn")) ||
        (role == Role::Month && name == "mm"))
        found = {next};
    return found;
}

/// Adds the columns of `roles`, up to the first that is absent.
void addParts(ColumnSample& sample, std::initializer_list<Role> roles, std::vector<std::size_t>& columns) {
    for (const Role role : roles) {
        const std::vector<std::size_t> found = columnsOfPart(sample, role, columns);
        if (found.empty())
            return;
        columns.push_back(sample.use(found, "time"));
    }
}

/// A column that holds dates, or today's Unix times under a telling name.
std::vector<std::size_t> columnsOfTimes(const ColumnSample& sample) {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < sample.columns(); ++column) {
        const std::string name = essenceOf(sample.head().header[column]);
        const bool telling =
            name.find("time") != name.npos || name.find("date") != name.npos || name.find("epoch") != name.npos;
        const auto isTime = [&](const std::string& cell) {
            return (looksLikeDate(cell) && !isClock(cell)) || (telling && cell.size() >= 5 && parseTime(cell));
        };
        if (!sample.isUsed(column) && !sample.names().isAside(column) && mostCells(sample.cells(column), isTime))
            found.push_back(column);
    }
    return found;
}

std::vector<std::size_t> recogniseColumns(ColumnSample& sample) {
    setLesserTimesAside(sample);
    const ColumnNames& names = sample.names();
    std::vector<std::size_t> times = names.playing(Role::Time), dates = names.playing(Role::Date), columns;
    const auto holdsWords = [&](std::size_t column) {
        return mostCells(sample.cells(column),
                         [](auto& cell) { return cell.empty() || (!isDigit(cell[0]) && !looksLikeDate(cell)); });
    };
    if (!std::all_of(times.begin(), times.end(), holdsWords)) // such as the name of the times' format
        std::erase_if(times, holdsWords);
    // "T" is as often a temperature.
    if (times.size() == 1 && sample.head().header[times[0]] == "T" &&
        !mostCells(sample.cells(times[0]), [](auto& cell) { return cell.size() > 6; }))
        times.clear();
    const bool clockOnly = times.size() == 1 && mostCells(sample.cells(times[0]), isTimeOfDay);
    const bool inParts = !names.playing(Role::Year).empty() &&
                         !columnsOfPart(sample, Role::Month, names.playing(Role::Year)).empty() &&
                         !names.playing(Role::Day).empty() && (dates.empty() || dates == names.playing(Role::Day));
    if (!times.empty() && !clockOnly)
        return {sample.use(times, "time")};
    if (inParts) {
        addParts(sample, {Role::Year, Role::Month, Role::Day}, columns);
    } else {
        if (dates.empty() || !mostCells(sample.cells(dates[0]), [](auto& cell) { return cell.size() >= 5; }))
            dates = columnsOfTimes(sample);
        std::erase_if(dates, [&](std::size_t column) { return clockOnly && column == times[0]; });
        if (dates.empty())
            return clockOnly ? std::vector{sample.use(times, "time")} : columns;
        columns.push_back(sample.use(dates, "time"));
        const auto hasClock = [](const std::string& cell) {
            return cell.size() > 10 && cell.find(':') != cell.npos && cell.find("00:00:00") == cell.npos &&
                   !cell.ends_with(" 0:00");
        };
        if (std::any_of(sample.cells(columns[0]).begin(), sample.cells(columns[0]).end(), hasClock))
            return columns;
    }
    if (clockOnly) {
        columns.push_back(sample.use(times, "time"));
        return columns;
    }
    for (const char* word : {"time", "hour"})
        if (const auto twin = inParts ? std::nullopt : twinOf(sample, columns[0], "date", word);
            twin && mostCells(sample.cells(*twin), isTimeOfDay) && !names.fits(*twin, Role::Hour)) {
            columns.push_back(sample.use({*twin}, "time"));
            return columns;
        }
    const std::size_t dateColumns = columns.size();
    addParts(sample, {Role::Hour, Role::Minute, Role::Second}, columns);
    // A time of day under a name in another language must not be lost.
    const std::size_t next = columns.back() + 1;
    if (columns.size() == dateColumns && next < sample.columns() && mostCells(sample.cells(next), isClock))
        columns.push_back(sample.use({next}, "time"));
    return columns;
}

/// AM or PM may have a column of its own.
std::vector<std::size_t> withHalfOfDay(ColumnSample& sample, std::vector<std::size_t> columns) {
    const auto isHalf = [](const std::string& cell) {
        return cell.size() <= 4 && (essenceOf(cell) == "am" || essenceOf(cell) == "pm");
    };
    if (const std::size_t next = columns.empty() ? 0 : columns.back() + 1;
        next > 0 && next < sample.columns() && mostCells(sample.cells(next), isHalf))
        columns.push_back(sample.use({next}, "time"));
    return columns;
}

/// Whether the brackets of "time (JST)" hold a zone other than UTC.
bool namesOtherZone(const std::string& text) {
    static const std::regex zone{
        R"([A-Z]{1,3}[TZ]|[Ll]ocal.*|(UTC|GMT)? ?[+-]0?[1-9][0-9:]*|[A-Z][a-z]{3,}/[A-Z][a-z_A-Z]{2,})"};
    return text.size() < 40 && text != "GMT" && text != "UT" && std::regex_match(text, zone);
}

/// From the table's publisher, a heading such as "Date (dd.mm.yyyy)", or the names of the date's three columns.
std::optional<DateOrder> statedOrder(const ColumnSample& sample, const std::vector<std::size_t>& columns) {
    const TableHead& head = sample.head();
    const std::string form = columns.empty() ? "" : lowerCase(unitIn(head.header[columns[0]]));
    if (const std::size_t day = form.find("dd"), month = form.find("mm"), year = form.find("yy");
        std::max({day, month, year}) != std::string::npos)
        return year < month ? DateOrder::Ymd : day < month ? DateOrder::Dmy : DateOrder::Mdy;
    // Dates without the publisher's slashes have been written anew, perhaps in another order.
    const auto hasSlash = [](const std::string& cell) { return cell.find('/') != std::string::npos; };
    for (const Publisher* publisher : sample.names().publishers())
        if (publisher->dateOrder && !columns.empty() && mostCells(sample.cells(columns[0]), hasSlash))
            return publisher->dateOrder;
    if (columns.size() < 3)
        return std::nullopt;
    const std::string& first = head.header[columns[0]];
    return isNameFor(Role::Year, first)    ? std::optional{DateOrder::Ymd}
           : isNameFor(Role::Month, first) ? std::optional{DateOrder::Mdy}
           : isNameFor(Role::Month, head.header[columns[1]]) && isNameFor(Role::Day, first)
               ? std::optional{DateOrder::Dmy}
               : std::nullopt;
}

/// Whether a date's time of day is in a column of hours and minutes, such as 405 or 1930.
bool hasShortClock(const ColumnSample& sample, const std::vector<std::size_t>& columns) {
    if (columns.size() != 2)
        return false;
    const std::vector<std::string>& cells = sample.cells(columns[1]);
    return std::all_of(cells.begin(), cells.end(), [](auto& cell) { return cell.size() <= 4 && isAllDigits(cell); }) &&
           std::any_of(cells.begin(), cells.end(), [](auto& cell) { return cell.size() > 2 || std::stoi(cell) > 24; });
}

/// Takes a column of zones for times that name none. `--timezone UTC` says that the column is about something else.
void findZoneColumn(ColumnSample& sample, const ReadOptions& options, const NoticeSink& notice, TimeColumns& time) {
    const TableHead& head = sample.head();
    const std::vector<std::size_t> found = sample.names().playing(Role::Zone);
    const std::string name = lowerCase(head.header[time.columns[0]]);
    if (found.size() != 1 || sample.cells(found[0]).empty() || lowerCase(options.timezone) == "utc" ||
        name.find("utc") != std::string::npos || name.find("gmt") != std::string::npos)
        return;
    for (const Publisher* publisher : sample.names().publishers())
        time.zoneNames.insert(publisher->zones.begin(), publisher->zones.end());
    const std::vector<std::string>& cells = sample.cells(found[0]);
    const std::set<std::string> zones{cells.begin(), cells.end()};
    if (std::none_of(zones.begin(), zones.end(), [&](auto& zone) { return time.zoneOf(zone); })) {
        if (options.timezone.empty())
            throw IoError{head.headerPlace(),
                          "the zone " + inQuotes(cells[0]) + " in column " + inQuotes(head.header[found[0]]) +
                              " is unknown, or is that of several places",
                          "give --timezone, as in Asia/Tokyo or +09:00"};
        return;
    }
    time.zoneColumn = sample.use(found, "timezone");
    notice({Notice::Level::Note, head.name + ": " + inQuotes(head.header[found[0]]) +
                                     " gives the zone of the times; if they are in UTC, give --timezone UTC"});
}

} // namespace

std::optional<std::string> TimeColumns::zoneOf(std::string_view cell) const {
    static const std::regex offset{R"((?:utc|gmt)? ?([+-])(\d\d?)(?::?(\d\d))?)"};
    const std::string lower = lowerCase(cell.substr(0, 64));
    if (const auto known = zoneNames.find(lower); known != zoneNames.end())
        return known->second;
    std::string name{cell.substr(0, 64)};
    if (std::smatch match; std::regex_match(lower, match, offset))
        name = match.str(1) + (match.length(2) == 1 ? "0" : "") + match.str(2) + ":" +
               (match[3].matched ? match.str(3) : "00");
    return name.find_first_of("/:") != std::string::npos && TimeZone::named(name) ? std::optional{name} : std::nullopt;
}

TimeColumns findTimeColumns(ColumnSample& sample, const ReadOptions& options, const NoticeSink& notice) {
    const TableHead& head = sample.head();
    TimeColumns time;
    if (options.time.empty())
        time.columns = withHalfOfDay(sample, recogniseColumns(sample));
    else if (!sample.names().called(options.time).empty() &&
             std::count(head.header.begin(), head.header.end(), options.time) > 0)
        time.columns = {sample.useNamed(options.time, "time")};
    else if (options.time != "none" && options.time != "arrival")
        for (const std::string& name : split(options.time, ','))
            time.columns.push_back(sample.useNamed(name, "time"));
    time.style = {options.timezone, options.dateOrder ? options.dateOrder : statedOrder(sample, time.columns)};
    time.style.countsFrom1904 = head.countsFrom1904;
    time.hasShortClock = hasShortClock(sample, time.columns);
    if (time.columns.empty())
        return time;

    std::vector<std::string> texts;
    for (const std::vector<std::string>& row : head.rows) {
        std::string buffer;
        texts.emplace_back(time.textOf(std::vector<std::string_view>{row.begin(), row.end()}, buffer));
        if (!time.style.order)
            time.evidence.add(texts.back());
    }
    time.style.format = options.timeFormat.value_or(guessTimeFormat(texts));
    const auto dependsOnZone = [&](const std::string& text) {
        const auto differs = [&](DateOrder order) {
            return TimeReader{{"", order, time.style.format}}.read(text) !=
                   TimeReader{{"+01:00", order, time.style.format}}.read(text);
        };
        return differs(DateOrder::Dmy) || differs(DateOrder::Mdy);
    };
    if (!sample.names().playing(Role::Zone).empty() && mostCells(texts, dependsOnZone))
        findZoneColumn(sample, options, notice, time);
    for (const std::size_t column : time.columns) {
        const std::string zone = unitIn(head.header[column].size() > 200 ? "" : head.header[column]);
        if (options.timezone.empty() && !time.zoneColumn && namesOtherZone(zone) && mostCells(texts, dependsOnZone))
            throw IoError{head.headerPlace(),
                          "the times are in " + inQuotes(zone) + ", which they do not say themselves",
                          "give --timezone, as in Asia/Tokyo or +09:00"};
    }
    for (const Publisher* publisher : sample.names().publishers())
        if (!publisher->zoneAdvice.empty() && options.timezone.empty() && !time.zoneColumn &&
            mostCells(texts, dependsOnZone))
            throw IoError{head.headerPlace(), "the times name no zone, and this publisher's are not in UTC",
                          "give --timezone " + publisher->zoneAdvice,
                          choicesOf("timezone", {split(publisher->zoneAdvice, ' ')[0]})};
    // Seconds since a start look like days, and the year 2033 in Unix time like a date with its hour.
    const auto isLike = [&](std::size_t digits) {
        return mostCells(texts, [&](auto& t) { return t.size() == digits && isAllDigits(t); });
    };
    if (!options.timeFormat && time.style.format != TimeFormat::Unix && (isLike(5) || isLike(10)))
        notice({Notice::Level::Warning, head.name + ": the times are read as " +
                                            (isLike(5) ? "a spreadsheet's days" : "YYYYMMDDHH") +
                                            "; if they count seconds, give --time-format unix"});
    return time;
}

} // namespace isofield
