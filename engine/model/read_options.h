#pragma once

#include "engine/base/time.h"
#include "engine/geo/crs.h"

#include "engine/model/formula.h"
#include <optional>
#include <string>
#include <vector>

namespace isofield {

enum class DateOrder { Dmy, Mdy, Ymd };
inline constexpr const char* dateOrderNames[] = {"dmy", "mdy", "ymd"};

/// What a time that is a bare number counts.
enum class TimeFormat {
    Unix,
    /// Days since 30 December 1899, as spreadsheets count them.
    Serial,
    /// YYYYMMDD, with or without HH, MM and SS after it.
    Digits,
};
inline constexpr const char* timeFormatNames[] = {"unix", "serial", "digits"};

struct RowFilter {
    std::string column;
    std::string value;
    /// Keeps the rows that differ from the value, instead of those that equal it.
    bool negated = false;

    friend bool operator==(const RowFilter&, const RowFilter&) = default;
};

/// A string that a query compares a column with.
struct BareWord {
    std::string text;
    /// The further column that the word is compared with; nullopt for the id.
    std::optional<std::size_t> column;
    /// The query has the word in quotes, and asks for the rows that have it.
    bool isQuoted = false;

    friend bool operator==(const BareWord&, const BareWord&) = default;
};

/// How the rows of a source become readings. An empty option is inferred from the source.
struct ReadOptions {
    std::string id;
    /// The time's column, or several with commas between, or "none" for a snapshot, or "arrival".
    std::string time;
    std::string x;
    std::string y;
    std::string value;
    /// The quantity to read of several, or the name of the only one. "none" takes no column for that of quantities.
    std::string quantity;
    /// Without a `quantity`, the names of the one that a profile is for.
    std::vector<std::string> profileNames;
    std::string stations;
    std::optional<Crs> crs;
    std::string timezone;
    std::optional<DateOrder> dateOrder;
    std::optional<TimeFormat> timeFormat;
    std::optional<char> decimalMark;
    std::string encoding;
    /// A workbook's sheet, or a vector file's layer.
    std::string layer;
    /// The level to read from an image with several heights or pressures.
    std::string level;
    /// The time from one scan to the next.
    std::optional<Duration> interval;
    /// The ensemble member to read from an image with several.
    std::string member;
    /// The unit to convert to. It is only a label for values that state none, and if `isScaled`.
    std::optional<std::string> unit;
    /// The unit is a profile's, and so no label: a feed that states no unit still has none.
    bool unitIsProfiles = false;
    double scale = 1;
    bool isScaled = false;
    /// Without a `unit` to convert to, the one that a feed with several is brought to.
    std::string commonUnit;
    std::vector<std::string> missing;
    /// Codes such as -999 are missing values, unless real readings come near them.
    bool sentinels = true;
    std::vector<RowFilter> filters;
    /// The ids of the sensors to leave out.
    std::vector<std::string> exclude;
    /// A file that lists the rejected rows.
    std::string rejects;
    /// Files are live sources that grow.
    bool follow = false;

    // The remaining members are set by queries.
    std::vector<ColumnSpec> columns;
    /// Only the further columns are wanted, and readings have no value of their own.
    bool withoutValue = false;
    /// The file is that of `--stations`, so its rows are those with positions.
    bool listsStations = false;
    std::optional<Formula> where;
    /// Readings that fail `where` are counted as filtered, but kept for a later step to take out.
    bool whereOnlyCounts = false;
    std::vector<BareWord> bareWords;

    [[nodiscard]] bool valuesMayBeNull() const {
        return withoutValue ||
               std::any_of(columns.begin(), columns.end(), [](const ColumnSpec& column) { return column.measured; });
    }
    /// Several queries read the feed, and each may pick rows of its own quantity and unit.
    [[nodiscard]] bool isSharedByQueries() const { return where && where->op == Op::Or && !columns.empty(); }
    [[nodiscard]] TimeZone zone() const { return timezone.empty() ? TimeZone{} : TimeZone::named(timezone).value(); }

    friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};

} // namespace isofield
