#include "engine/output/json_lines.h"

#include "engine/core/text.h"

namespace isofield {

JsonObject regionObject(const Region& region) {
    JsonObject object;
    object.count("id", std::uint64_t(region.id))
        .count("cells", region.cells)
        .number("area_km2", roundToDigits(region.areaKm2, 6))
        .number("lon", roundToDecimals(region.centroidLonLat.x, 6))
        .number("lat", roundToDecimals(region.centroidLonLat.y, 6))
        .number("peak", region.peak)
        .number("peak_lon", roundToDecimals(region.peakLonLat.x, 6))
        .number("peak_lat", roundToDecimals(region.peakLonLat.y, 6))
        .flag("at_least", region.atLeast);
    return object;
}

std::string frameLine(const Frame& frame, bool withTiming) {
    std::vector<std::string> regions;
    regions.reserve(frame.regions.size());
    for (const Region& region : frame.regions)
        regions.push_back(regionObject(region).done());
    JsonObject line;
    line.text("type", frame.preview ? "preview" : "frame")
        .count("frame", frame.number)
        .text("start", formatTime(frame.start))
        .text("end", formatTime(frame.end))
        .count("samples", frame.samples)
        .count("off_grid", frame.offGrid)
        .raw("cells",
             JsonObject{}.count("passing", frame.passingCells).count("interpolated", frame.interpolatedCells).done())
        .raw("regions", "[" + join(regions, ",") + "]");
    if (frame.simulated)
        line.flag("simulated", true);
    if (withTiming)
        line.raw("ms", JsonObject{}
                           .number("index", roundToDecimals(frame.ms.index, 3))
                           .number("field", roundToDecimals(frame.ms.field, 3))
                           .number("regions", roundToDecimals(frame.ms.regions, 3))
                           .done());
    return line.done();
}

std::string summaryLine(const RowCounts& rows) {
    return JsonObject{}
        .text("type", "summary")
        .count("rows", rows.rows())
        .count("used", rows.used)
        .count("filtered", rows.filtered)
        .count("rejected", rows.rejected)
        .count("missing", rows.missing)
        .count("late", rows.late)
        .count("dropped", rows.dropped)
        .done();
}

} // namespace isofield
