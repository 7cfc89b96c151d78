#include "engine/feeds/rows/positions.h"

#include "engine/core/encoding.h"
#include "engine/core/text.h"

namespace isofield {
namespace {

/// NaN for what is no coordinate.
double coordinateIn(std::string_view cell, char decimalMark, bool isAngle) {
    auto number = parseCellNumber(cell, decimalMark);
    if (!number && isAngle)
        number = parseAngle(cell);
    return number && std::abs(*number) <= 1e9 ? *number : NAN;
}

void checkForLonLat(const ColumnSample& sample, const PositionColumns& columns, const NoticeSink& notice) {
    const auto mostlyWithin = [&](NumberColumn column, double limit) {
        int lead = 0;
        for (const std::string& cell : sample.cells(column.index))
            if (const auto number = parseCellNumber(cell, column.decimalMark))
                lead += std::abs(*number) <= limit ? 1 : -1;
        return lead >= 0;
    };
    const std::string &name = sample.head().name, both = sample.listed({columns.x.index, columns.y.index});
    if (!mostlyWithin(columns.x, 360) || !mostlyWithin(columns.y, 90)) {
        const bool swapped = mostlyWithin(columns.x, 90) && mostlyWithin(columns.y, 360);
        throw IoError{name, "the columns " + both + " are out of range for longitude and latitude",
                      swapped ? "if they are swapped, name the longitude with --x and the latitude with --y"
                              : "give their CRS, as in --source-crs EPSG:32654"};
    }
    const std::string& xName = sample.head().header[columns.x.index];
    if (!isNameFor(Role::Longitude, xName) && !isNameFor(Role::Latitude, xName) && !sample.head().crs)
        notice({Notice::Level::Warning,
                name + ": taking " + both + " as longitude and latitude; if they are not, give --source-crs"});
}

} // namespace

bool PositionColumns::read(Fields fields, Point& position) const {
    const bool lonLat = !crs.isProjected();
    position = {coordinateIn(fields[x.index], x.decimalMark, lonLat),
                coordinateIn(fields[y.index], y.decimalMark, lonLat)};
    return settle(position);
}

std::string PositionColumns::whyNot(Fields fields, std::span<const std::string> header) const {
    Point found;
    std::ignore = read(fields, found);
    const auto complaint = [&](NumberColumn column, const char* text) {
        return inQuotes(asUtf8(fields[column.index])) + " in column " + inQuotes(header[column.index]) + " " + text;
    };
    if (std::isnan(found.x + found.y))
        return complaint(std::isnan(found.x) ? x : y, "is not a coordinate");
    if (found == Point{})
        return "the position is 0,0, which is what a receiver without a fix reports";
    return std::abs(found.y) > 90 ? complaint(y, "is not a latitude from -90 to 90")
                                  : complaint(x, "is not a longitude from -180 to 360");
}

std::optional<PositionColumns> findPositionColumns(ColumnSample& sample, const ReadOptions& options,
                                                   const NoticeSink& notice) {
    const TableHead& head = sample.head();
    const bool ownGeometry = head.position && options.x.empty() && options.y.empty();
    const Crs crs = options.crs.value_or(ownGeometry ? head.crs.value_or(Crs{}) : Crs{});
    const auto find = [&](const std::string& name, const std::string& option, Role angle,
                          Role length) -> std::optional<std::size_t> {
        if (ownGeometry)
            return sample.use({option == "x" ? head.position->first : head.position->second}, option);
        // With --stations, the option may name a column of that file.
        if (!name.empty() && (options.stations.empty() || !sample.names().called(name).empty()))
            return sample.useNamed(name, option);
        const std::vector<std::size_t> angles = sample.names().playing(angle), lengths = sample.names().playing(length);
        if (crs.isProjected() && lengths.empty() && !angles.empty())
            throw UsageError{head.headerPlace(),
                             "the file has longitudes and latitudes, but --source-crs is a projected CRS",
                             "use --crs to choose the map's CRS, or name the projected columns with --x and --y"};
        const auto& found = crs.isProjected() || angles.empty() ? lengths : angles;
        return found.empty() ? std::nullopt : std::optional{sample.use(found, option)};
    };
    const auto x = find(options.x, "x", Role::Longitude, Role::Easting),
               y = find(options.y, "y", Role::Latitude, Role::Northing);
    if (!x || !y)
        return std::nullopt;
    PositionColumns columns{{*x, '.'}, {*y, '.'}, crs};
    if (!ownGeometry)
        for (NumberColumn* column : {&columns.x, &columns.y})
            // No angle has thousands.
            column->decimalMark =
                !crs.isProjected() && sample.marks(column->index).doubtful.find(',') != std::string::npos
                    ? ','
                    : decimalMarkOf(sample, {column->index}, {*x, *y}, options);
    if (!options.crs && !crs.isProjected())
        checkForLonLat(sample, columns, notice);
    return columns;
}

char decimalMarkOf(const ColumnSample& sample, const std::vector<std::size_t>& columns,
                   const std::vector<std::size_t>& others, const ReadOptions& options) {
    if (options.decimalMark)
        return *options.decimalMark;
    const auto leadOfPoint = [&](const std::vector<std::size_t>& among) {
        int lead = 0;
        for (const std::size_t column : among)
            lead += sample.marks(column).point - sample.marks(column).comma;
        return lead;
    };
    if (const int own = leadOfPoint(columns))
        return own > 0 ? '.' : ',';
    const char mark = leadOfPoint(others) >= 0 ? '.' : ',';
    bool settlesDoubt = false;
    for (const std::size_t column : columns) {
        const std::string& doubtful = sample.marks(column).doubtful;
        if (!doubtful.empty() && doubtful.find(mark) == std::string::npos)
            throw IoError{sample.head().name,
                          inQuotes(doubtful) + " in column " + inQuotes(sample.head().header[column]) +
                              " could have decimals or thousands",
                          "give --decimal point or --decimal comma"};
        settlesDoubt = settlesDoubt || !doubtful.empty();
    }
    return mark == ',' || settlesDoubt ? mark : unprovedMark;
}

} // namespace isofield
