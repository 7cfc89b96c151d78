#include "engine/io/formats/rows/time_columns.h"

#include "engine/base/text.h"

#include <algorithm>
#include <regex>

namespace isofield {
namespace {

template <class Test>
bool mostCells(const std::vector<std::string>& cells, Test test) {
    const auto looked = std::min<std::ptrdiff_t>(std::ssize(cells), 50);
    return 2 * std::count_if(cells.begin(), cells.begin() + looked, test) > looked;
}

/// Beside a date, a time of 0830 is no Unix time.
bool isTimeOfDay(const std::string& cell) {
    return cell.size() <= 6 || cell.starts_with("0.") || cell.starts_with("0,") ||
           (!parseTime(cell) && !looksLikeDate(cell));
}

/// Adds the columns of `roles`, up to the first that is absent.
void addParts(ColumnSample& sample, std::initializer_list<Role> roles, std::vector<std::size_t>& columns) {
    for (const Role role : roles) {
        auto found = sample.names().playing(role);
        // After an hour, "min" is the minute and no least value.
        const std::size_t next = columns.empty() ? 0 : columns.back() + 1;
        if (found.empty() && role == Role::Minute && next < sample.columns())
            if (const std::string name = essenceOf(sample.head().header[next]);
                name == "min" || name == "mm" || name == "mn")
                found = {next};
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
            return looksLikeDate(cell) || (telling && cell.size() >= 5 && parseTime(cell));
        };
        if (!sample.isUsed(column) && mostCells(sample.cells(column), isTime))
            found.push_back(column);
    }
    return found;
}

std::vector<std::size_t> recogniseColumns(ColumnSample& sample) {
    const ColumnNames& names = sample.names();
    std::vector<std::size_t> times = names.playing(Role::Time), dates = names.playing(Role::Date), columns;
    // "T" is as often a temperature.
    if (times.size() == 1 && sample.head().header[times[0]] == "T" &&
        !mostCells(sample.cells(times[0]), [](auto& cell) { return cell.size() > 6; }))
        times.clear();
    const bool clockOnly = times.size() == 1 && mostCells(sample.cells(times[0]), isTimeOfDay);
    const bool inParts = !names.playing(Role::Year).empty() && !names.playing(Role::Month).empty() &&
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
            return cell.find(':') != cell.npos && cell.find("00:00:00") == cell.npos && !cell.ends_with(" 0:00");
        };
        if (std::any_of(sample.cells(columns[0]).begin(), sample.cells(columns[0]).end(), hasClock))
            return columns;
    }
    if (clockOnly) {
        columns.push_back(sample.use(times, "time"));
        return columns;
    }
    const std::size_t dateColumns = columns.size();
    addParts(sample, {Role::Hour, Role::Minute, Role::Second}, columns);
    // A time of day under a name in another language must not be lost.
    const std::size_t next = columns.back() + 1;
    const auto isClock = [](const std::string& cell) {
        return cell.find(':') <= 2 && looksLikeDate("2000-01-01 " + cell);
    };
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

/// From the names of three columns that each hold a part of the date.
std::optional<DateOrder> orderOfParts(const TableHead& head, const std::vector<std::size_t>& columns) {
    if (columns.size() < 3)
        return std::nullopt;
    const std::string& first = head.header[columns[0]];
    return isNameFor(Role::Year, first)    ? std::optional{DateOrder::Ymd}
           : isNameFor(Role::Month, first) ? std::optional{DateOrder::Mdy}
           : isNameFor(Role::Month, head.header[columns[1]]) && isNameFor(Role::Day, first)
               ? std::optional{DateOrder::Dmy}
               : std::nullopt;
}

} // namespace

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
    time.style = {options.timezone, options.dateOrder ? options.dateOrder : orderOfParts(head, time.columns)};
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
    for (const std::size_t column : time.columns) {
        const std::string zone = unitIn(head.header[column].size() > 200 ? "" : head.header[column]);
        const auto dependsOnZone = [&](const std::string& text) {
            const auto differs = [&](DateOrder order) {
                return TimeReader{{"", order, time.style.format}}.read(text) !=
                       TimeReader{{"+01:00", order, time.style.format}}.read(text);
            };
            return differs(DateOrder::Dmy) || differs(DateOrder::Mdy);
        };
        if (options.timezone.empty() && namesOtherZone(zone) && mostCells(texts, dependsOnZone))
            throw IoError{head.headerPlace(),
                          "the times are in " + inQuotes(zone) + ", which they do not say themselves",
                          "give --timezone, as in Asia/Tokyo or +09:00"};
    }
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
