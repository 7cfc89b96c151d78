#include "engine/feeds/column_names.h"

#include "engine/core/text.h"

namespace isofield {
namespace {

/// Most telling first.
const char* namesFor(Role role) {
    switch (role) {
    case Role::Id: // beside one of the first six, a bare "id" most likely numbers the rows
        return "sensorid stationid deviceid postid siteid nodeid id sensor station device site node stationname "
               "sensorname sitename";
    case Role::Time:
        return "time timestamp datetime timeutc timestamputc datetimeutc observationtime capturedat measuredat "
               "observedat recordedat unixtime epoch utc ts t";
    case Role::Date: return "date dateutc day";
    case Role::Longitude: return "lon longitude lng long londeg longitudedeg decimallongitude";
    case Role::Latitude: return "lat latitude latdeg latitudedeg decimallatitude";
    case Role::Easting: return "x easting east utmx utme";
    case Role::Northing: return "y northing north utmy utmn";
    case Role::Value: return "value val measurement reading";
    case Role::Unit: return "unit units uom";
    }
    return "";
}

std::size_t unitStart(std::string_view name) {
    return name.ends_with(')') ? name.rfind('(') : name.ends_with(']') ? name.rfind('[') : std::string_view::npos;
}

std::string essenceOf(std::string_view name) {
    std::string essence = lowerCase(name.substr(0, unitStart(name)));
    std::erase_if(essence, [](char c) { return !isDigit(c) && !(c >= 'a' && c <= 'z') && (c & 0x80) == 0; });
    return essence;
}

template <class Test>
std::vector<std::size_t> columnsWhere(std::span<const std::string> header, Test test) {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < header.size(); ++column)
        if (test(header[column]))
            found.push_back(column);
    return found;
}

} // namespace

std::vector<std::size_t> columnsFor(Role role, std::span<const std::string> header) {
    std::vector<std::string> essences;
    for (const std::string& name : header)
        essences.push_back(essenceOf(name));
    for (const std::string& wanted : split(namesFor(role), ' '))
        if (auto found = columnsWhere(essences, [&](const std::string& name) { return name == wanted; });
            !found.empty())
            return found;
    return {};
}

std::vector<std::size_t> columnsCalled(std::string_view name, std::span<const std::string> header) {
    if (auto exact = columnsWhere(header, [&](const std::string& other) { return other == name; }); !exact.empty())
        return exact;
    const std::string wanted = essenceOf(name);
    return columnsWhere(header, [&](const std::string& other) {
        return !wanted.empty() && essenceOf(other) == wanted && (unitIn(name).empty() || unitIn(name) == unitIn(other));
    });
}

std::string unitIn(std::string_view name) {
    const std::size_t start = unitStart(name);
    return start == std::string_view::npos ? "" : std::string{trimmed(name.substr(start + 1, name.size() - start - 2))};
}

} // namespace isofield
