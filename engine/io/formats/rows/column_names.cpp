#include "engine/io/formats/rows/column_names.h"

#include "engine/base/text.h"

namespace isofield {
namespace {

/// Most telling first.
const char* namesFor(Role role) {
    switch (role) {
    case Role::Id: // beside one of the first six, a bare "id" most likely numbers the rows
        return "sensorid stationid deviceid postid siteid nodeid id sensor station device site node stationcode "
               "sitecode stationname "
               "sensorname sitename";
    case Role::Time:
        return "time timestamp datetime timeutc timestamputc datetimeutc observationtime capturedat measuredat "
               "observedat recordedat unixtime epoch utc ts t";
    case Role::Date: return "date dateutc day";
    case Role::Year: return "year yr yyyy yy";
    case Role::Month: return "month mon mo";
    case Role::Day: return "day dy dd";
    case Role::Hour: return "hour hr hh";
    case Role::Minute: return "minute";
    case Role::Second: return "second sec ss";
    case Role::Longitude:
        return "lon longitude lng long londeg longitudedeg decimallongitude lonwgs84 longwgs84 longitudewgs84 gpslon "
               "gpslongitude geometrycoordinates0";
    case Role::Latitude:
        return "lat latitude latdeg latitudedeg decimallatitude latwgs84 latitudewgs84 gpslat gpslatitude "
               "geometrycoordinates1";
    case Role::Easting: return "x easting east utmx utme";
    case Role::Northing: return "y northing north utmy utmn";
    case Role::Value: return "value val measurement reading";
    case Role::Unit: return "unit units uom";
    }
    return "";
}

/// A column's name without the unit in brackets at its end, and that unit.
std::pair<std::string_view, std::string_view> splitOffUnit(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> brackets[] = {
        {"(", ")"}, {"[", "]"}, {"（", "）"}, {"［", "］"}};
    for (const auto& [open, close] : brackets)
        if (const std::size_t start = name.ends_with(close) ? name.rfind(open) : name.npos; start != name.npos)
            return {name.substr(0, start),
                    name.substr(start + open.size(), name.size() - start - open.size() - close.size())};
    return {name, {}};
}

} // namespace

ColumnNames::ColumnNames(std::span<const std::string> header) {
    for (const std::string& name : header) {
        Column& column = m_columns.emplace_back(Column{name, {essenceOf(name)}});
        const std::string_view path = splitOffUnit(name).first;
        const std::size_t from = path.size() - std::min<std::size_t>(path.size(), 200);
        for (std::size_t dot = path.find('.', from); dot != path.npos; dot = path.find('.', dot + 1))
            if (dot + 1 < path.size() && path[dot + 1] != ' ')
                column.essences.push_back(essenceOf(path.substr(dot + 1)));
    }
}

/// A whole name counts for more than the end of a path.
std::vector<std::size_t> ColumnNames::withEssence(const std::string& essence) const {
    std::vector<std::size_t> whole, partial;
    for (std::size_t column = 0; column < m_columns.size(); ++column)
        for (const std::string& own : m_columns[column].essences)
            if (own == essence) {
                (&own == m_columns[column].essences.data() ? whole : partial).push_back(column);
                break;
            }
    return whole.empty() ? partial : whole;
}

std::vector<std::size_t> ColumnNames::playing(Role role) const {
    for (const std::string& wanted : split(namesFor(role), ' '))
        if (auto found = withEssence(wanted); !found.empty())
            return found;
    return {};
}

std::vector<std::size_t> ColumnNames::called(std::string_view name) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < m_columns.size(); ++column)
        if (m_columns[column].name == name)
            found.push_back(column);
    if (!found.empty() || essenceOf(name).empty())
        return found;
    found = withEssence(essenceOf(name));
    std::erase_if(found,
                  [&](std::size_t c) { return !unitIn(name).empty() && unitIn(name) != unitIn(m_columns[c].name); });
    return found;
}

bool isNameFor(Role role, const std::string& name) {
    return !ColumnNames{{&name, 1}}.playing(role).empty();
}

std::string essenceOf(std::string_view name) {
    std::string essence = lowerCase(plainDigits(splitOffUnit(name).first));
    std::erase_if(essence, [](char c) { return !isDigit(c) && !(c >= 'a' && c <= 'z') && (c & 0x80) == 0; });
    return essence;
}

std::string unitIn(std::string_view name) {
    return std::string{trimmed(splitOffUnit(name).second)};
}

std::string listNames(std::span<const std::string> names) {
    constexpr std::size_t most = 40;
    std::vector<std::string> quoted;
    for (const std::string& name : names.first(std::min(names.size(), most)))
        quoted.push_back(inQuotes(name));
    return join(quoted) + (names.size() > most ? " and " + formatCount(names.size() - most) + " more" : "");
}

} // namespace isofield
