#include "engine/plan/settings.h"

#include "engine/core/errors.h"
#include "engine/core/grid.h"
#include "engine/core/reading.h"
#include "engine/core/text.h"
#include "engine/plan/option_values.h"

namespace isofield {
namespace {

using Text = const std::string&;

/// "none" switches off the threshold of a demo.
std::optional<float> readThreshold(Text text) {
    if (text == "none")
        return std::nullopt;
    return float(readNumber(text, -largestValue, largestValue));
}

void setZone(Settings& s, Text text) {
    if (!TimeZone::named(text))
        throw BadValue{"give a zone such as Asia/Tokyo, UTC or +09:00"};
    s.read.timezone = text;
}

void setScale(Settings& s, Text text) {
    s.read.scale = readNumber(text, -largestValue, largestValue);
    if (s.read.scale == 0)
        throw BadValue{"give a factor other than 0"};
}

void setCrs(Settings& s, Text text) {
    s.crs = readCrs(text);
    if (!s.crs->isProjected())
        throw BadValue{
            "the grid needs a projected CRS, in which distances are lengths; leave it out for an equal-area one"};
}

void setCell(Settings& s, Text text) {
    const Length length = readLength(text);
    if (length.inCells)
        throw BadValue{"give a length such as 500m or 2km"};
    s.cellMetres = length.amount;
}

void setNeighbors(Settings& s, Text text) {
    try {
        s.method.neighbors =
            lowerCase(trimmed(text)) == "all" ? std::nullopt : std::optional{readInteger(text, 1, 1'000'000)};
    } catch (const BadValue& wanted) {
        throw BadValue{wanted.what() + std::string{", or all"}};
    }
}

constexpr const char *reading = "Reading", *windows = "Windows", *grid = "Grid", *field = "Field",
                     *predicate = "Predicate";

const OptionSpec specs[] = {
    {reading, "id", "COLUMN", "Column of sensor ids (default: recognised by name)",
     [](Settings& s, Text t) { s.read.id = t; }},
    {reading, "time", "COLUMN", "Column of ISO 8601 or Unix times, or DATE,TIME for two",
     [](Settings& s, Text t) { s.read.time = t; }},
    {reading, "x", "COLUMN", "Column of longitudes or eastings", [](Settings& s, Text t) { s.read.x = t; }},
    {reading, "y", "COLUMN", "Column of latitudes or northings", [](Settings& s, Text t) { s.read.y = t; }},
    {reading, "value", "COLUMN", "Column of values", [](Settings& s, Text t) { s.read.value = t; }},
    {reading, "source-crs", "CRS", "CRS of x and y (default: lon/lat)",
     [](Settings& s, Text t) { s.read.crs = readCrs(t); }},
    {reading, "timezone", "ZONE", "Zone of times that name none, and of the window's clock (default: UTC)", setZone},
    {reading, "decimal", "point|comma", "Decimal mark (default: what the file proves)",
     [](Settings& s, Text t) {
         s.read.decimalMark = readChoice(t, {"point", "comma"}) ? ',' : '.';
     }},
    {reading, "unit", "NAME", "Unit of the values (default: from the header or a unit column)",
     [](Settings& s, Text t) { s.read.unit = t; }},
    {reading, "scale", "F", "Factor applied to values on reading", setScale},
    {reading, "missing", "A,B", "More markers of a missing value",
     [](Settings& s, Text t) { s.read.missing = split(t, ','); }},

    {windows, "window", "5min|1000rows", "Size of a window (default: fitted)",
     [](Settings& s, Text t) { s.window = readWindowLength(t); }},
    {windows, "slide", "1min|100rows", "Step between windows (default: a given window's size)",
     [](Settings& s, Text t) { s.slide = readWindowLength(t); }},
    {windows, "center", "WHEN", "Instant that is mapped: start, middle, end (default) or a duration before the end",
     [](Settings& s, Text t) { s.method.centre = readCentre(t); }},
    {windows, "repeats", "nearest|all", "Of a sensor's readings at one place, use the nearest in time (default) or all",
     [](Settings& s, Text t) {
         s.method.repeats = Repeats(readChoice(t, {"nearest", "all"}));
     }},

    {grid, "crs", "CRS", "Projected CRS of the grid (default: the source's, or equal-area)", setCrs},
    {grid, "extent", "W,S,E,N", "In --crs if given, else in the source's CRS (default: fitted)",
     [](Settings& s, Text t) { s.extent = readBox(t); }},
    {grid, "cell", "LENGTH", "Size of a cell, such as 500m", setCell},
    {grid, "size", "N", "Cells along the longer side (default: 512)",
     [](Settings& s, Text t) { s.size = readInteger(t, 1, Grid::longestSide); }},

    {field, "radius", "LENGTH", "Search radius, such as 16km or 16cells (default: fitted)",
     [](Settings& s, Text t) { s.radius = readLength(t); }},
    {field, "neighbors", "N|all", "Readings behind each cell (default: 4)", setNeighbors},
    {field, "power", "P", "Weights fall with distance to this power (default: 2)",
     [](Settings& s, Text t) { s.method.power = readNumber(t, 0, 1000); }},
    {field, "time-scale", "C",
     "Metres that a second counts as; 0 ignores time (default: a window spans a quarter of the radius)",
     [](Settings& s, Text t) { s.metresPerSecond = readNumber(t, 0, 1e15); }},

    {predicate, "above", "V", "Find regions strictly above V",
     [](Settings& s, Text t) { s.condition.above = readThreshold(t); }},
    {predicate, "below", "V", "Find regions strictly below V; with --above, a band",
     [](Settings& s, Text t) { s.condition.below = readThreshold(t); }},
    {predicate, "algorithm", "NAME",
     "auto (default) or naive, which are exact; bfs, scanline, tiles or informed, which can miss cells",
     [](Settings& s, Text t) {
         s.algorithm = Algorithm(readChoice(t, {algorithmNames.begin(), algorithmNames.end()}));
     }},
    {predicate, "tile", "N", "Side of a tile in cells, for tiles and informed (default: 4)",
     [](Settings& s, Text t) { s.tileSide = readInteger(t, smallestTile, largestTile); }},
};

Options merged(const Options& options, Options presets) {
    // Giving the first of a pair also withdraws the preset for the second.
    for (const auto& [given, withdrawn] :
         {std::pair{"window", "slide"}, {"above", "below"}, {"below", "above"}, {"cell", "size"}, {"size", "cell"}})
        if (options.contains(given))
            presets.erase(withdrawn);
    for (const auto& [name, text] : options)
        presets[name] = text;
    return presets;
}

void checkTogether(const Options& options, const Settings& settings) {
    if (options.contains("cell") && options.contains("size"))
        throw UsageError{"--cell and --size", "both set the size of a cell", "give one of them"};
    if (settings.condition.floor() >= settings.condition.ceiling())
        throw UsageError{"--above and --below",
                         "no value is above " + options.at("above") + " and below " + options.at("below"),
                         "for a band, give --above the lower one"};
    if (settings.window && settings.slide && settings.window->index() != settings.slide->index())
        throw UsageError{"--window and --slide", "one is a duration and the other a count of rows", "give both alike"};
    if (!settings.window && settings.slide && std::holds_alternative<std::int64_t>(*settings.slide))
        throw UsageError{"--slide", "a slide in rows needs a window in rows", "give --window too"};
}

} // namespace

std::span<const OptionSpec> optionSpecs() {
    return specs;
}

Settings parseSettings(const Options& options, const Options& presets) {
    const Options all = merged(options, presets);
    Settings settings;
    for (const auto& option : all) {
        const auto* spec = std::find_if(std::begin(specs), std::end(specs),
                                        [&](const OptionSpec& s) { return option.first == s.name; });
        if (spec == std::end(specs))
            throw UsageError{"--" + option.first, "there is no such option", "see isofield run --help"};
        readOption(option.first, option.second, [&] { spec->apply(settings, option.second); });
    }
    settings.extentInSourceCrs = !(options.contains("extent") ? options : presets).contains("crs");
    checkTogether(all, settings);
    return settings;
}

std::string formatMetres(double metres) {
    const std::string km = formatNumber(roundToDigits(metres / 1000, 15)) + "km";
    return metres >= 1000 && metres <= 4e7 && readLength(km).amount == metres ? km : formatNumber(metres) + "m";
}

std::string formatWindowLength(WindowLength length) {
    const auto* rows = std::get_if<std::int64_t>(&length);
    return rows ? std::to_string(*rows) + "rows" : formatDuration(std::get<Duration>(length));
}

} // namespace isofield
