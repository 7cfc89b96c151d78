#include "engine/server/pictures.h"

#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"
#include "engine/io/formats/writers/json.h"
#include "engine/io/formats/writers/raster_formats.h"
#include "engine/operators/raster/warp.h"
#include "engine/render/colour_lut.h"
#include "engine/render/picture.h"
#include "engine/server/encoded_frame.h"
#include "engine/server/limits.h"

#include <cpl_vsi.h>

#include <numbers>

namespace isofield {
namespace {

constexpr double equatorMetres = 6'378'137, halfWorld = std::numbers::pi * equatorMetres;
constexpr int side = TileId::side;
/// That of the hatch and the dashes of `pictureOf`.
constexpr int period = 6;

ColourScale scaleOf(const Frame& frame) {
    return {frame.range, frame.condition, frame.range.logarithmic};
}

std::vector<Colour> colouredLike(const Frame& cells, const Frame& frame) {
    return pictureOf(cells, scaleOf(frame), defaultColourMap(frame.condition));
}

Frame blankOn(const Grid& grid) {
    Frame frame;
    frame.field = Raster{grid};
    std::fill_n(frame.field.cells().data(), grid.cellCount(), skipped);
    frame.passing = CellMask{grid};
    return frame;
}

Point inMercator(Point lonLat) {
    constexpr double radian = std::numbers::pi / 180;
    return {equatorMetres * lonLat.x * radian, equatorMetres * std::asinh(std::tan(lonLat.y * radian))};
}

/// The frame on another grid. Beyond its own there is no data, so that outlines along its border are dashed.
Frame seenOn(const Grid& grid, const Frame& frame, std::vector<bool>& isReached) {
    Frame seen = blankOn(grid);
    seen.classes = frame.classes;
    seen.isColour = frame.isColour;
    const std::vector<Cell> sources = Warp{frame.field.grid(), grid, grid.cells(), Resampling::Nearest}.sourceCells();
    isReached.assign(sources.size(), false);
    for (std::size_t i = 0; i < sources.size(); ++i) {
        isReached[i] = sources[i].row >= 0;
        seen.field.cells()[i] = isReached[i] ? frame.field.at(sources[i]) : noData;
        if (isReached[i] && frame.passing.at(sources[i]))
            seen.passing.set({int(i) % grid.columns, int(i) / grid.columns});
    }
    for (const Region& region : frame.regions)
        if (const auto cell = grid.cellAt(inMercator(region.peakLonLat)); cell && !seen.passing.at(*cell)) {
            seen.passing.set(*cell);
            seen.field.row(cell->row)[cell->column] = region.peak;
            isReached[std::size_t(cell->row) * std::size_t(grid.columns) + std::size_t(cell->column)] = true;
        }
    return seen;
}

void checkSize(const Frame& frame) {
    if (frame.field.grid().cellCount() > std::size_t{Grid::longestSide} * Grid::longestSide)
        throw Refusal{422, "a whole picture or file has up to 8,192 x 8,192 cells, and this raster has more",
                      "fetch tiles, or REDUCE or RESTRICT it", "picture"};
}

std::string hexOf(Colour colour) {
    std::string text = "#";
    for (const std::uint8_t part : {colour.red, colour.green, colour.blue})
        text += {"0123456789abcdef"[part >> 4], "0123456789abcdef"[part & 15]};
    return text;
}

} // namespace

std::string tilePng(const Frame& frame, TileId tile, TileLook look) {
    static const Crs mercator = Crs::parse("EPSG:3857").value();
    // With a margin, so that outlines and patterns run on from tile to tile.
    const double cell = 2 * halfWorld / std::ldexp(side, tile.zoom);
    const int left = period + tile.x * side % period, top = period + tile.y * side % period;
    const Grid grid{mercator,
                    (tile.x * side - left) * cell - halfWorld,
                    halfWorld - (tile.y * side - top) * cell,
                    cell,
                    left + side + 1,
                    top + side + 1};
    std::vector<bool> isReached;
    const std::vector<Colour> wide = colouredLike(seenOn(grid, frame, isReached), frame);

    Frame cut = blankOn(grid.part({left, top, left + side, top + side}));
    cut.start = frame.start;
    cut.end = frame.end;
    cut.simulated = frame.simulated && look.stamped && std::count(isReached.begin(), isReached.end(), true) > 0;
    std::vector<Colour> pixels = colouredLike(cut, frame);
    cut.simulated = frame.simulated;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const std::size_t place =
            (i / side + std::size_t(top)) * std::size_t(grid.columns) + i % side + std::size_t(left);
        if (!isReached[place] || pixels[i].alpha > 0)
            continue;
        const Colour colour = wide[place];
        const auto grey = std::uint8_t((colour.red + 2 * colour.green + colour.blue) / 4);
        pixels[i] = look.greyed ? Colour{grey, grey, grey, colour.alpha} : colour;
    }
    return encodePng(cut, pixels);
}

std::string wholePng(const Frame& frame) {
    checkSize(frame);
    return encodePng(frame, colouredLike(frame, frame));
}

std::string wholeTiff(const Frame& frame) {
    checkSize(frame);
    const std::string name = "/vsimem/isofield-" + randomName() + ".tif";
    const bool isMade = writeGeoTiff(name, frame, false, frame.field.grid().crs.wkt());
    vsi_l_offset length = 0;
    const std::unique_ptr<GByte, decltype(&VSIFree)> bytes{VSIGetMemFileBuffer(name.c_str(), &length, TRUE), VSIFree};
    if (!isMade || !bytes)
        throw IoError{"", "cannot make a GeoTIFF: " + gdalReason(), ""};
    return {reinterpret_cast<const char*>(bytes.get()), std::size_t(length)};
}

std::string legendOf(const Frame& frame) {
    if (frame.isColour)
        return "null";
    std::vector<std::string> items;
    items.reserve(frame.classes.size());
    for (const std::string& name : frame.classes)
        items.push_back(JsonObject{}
                            .text("name", name)
                            .text("colour", hexOf(classColours[items.size() % classColours.size()]))
                            .done());
    if (!items.empty())
        return JsonObject{}.raw("classes", "[" + join(items, ",") + "]").done();

    const ColourScale scale = scaleOf(frame);
    const ColourLut lut{defaultColourMap(frame.condition), scale};
    std::vector<std::string> colours;
    for (std::size_t step = 2; step < ColourMap::steps; step += 4)
        colours.push_back(jsonString(hexOf(lut.colours()[step])));
    const auto tick = [&](float value, bool isThreshold) {
        items.push_back(JsonObject{}
                            .number("value", value)
                            .number("position", roundToDecimals(scale.positionOf(value), 4))
                            .flag("threshold", isThreshold)
                            .done());
    };
    for (const std::optional<float> threshold : {frame.condition.above, frame.condition.below})
        if (threshold && *threshold <= scale.high)
            tick(*threshold, true);
    for (const float end : {scale.low, scale.high})
        tick(end, false);
    for (const double value : scale.ticks())
        tick(float(value), false);
    return JsonObject{}
        .raw("colours", "[" + join(colours, ",") + "]")
        .raw("ticks", "[" + join(items, ",") + "]")
        .flag("logarithmic", scale.logarithmic)
        .done();
}

} // namespace isofield
