#include "engine/io/formats/writers/alert_messages.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/io/formats/writers/globe_polygons.h"

namespace isofield {
namespace {

std::string element(const std::string& name, const std::string& text, int depth = 1) {
    std::string escaped;
    for (const char c : printable(validUtf8(text)))
        escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string{c};
    for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) // XML forbids these characters
        for (std::size_t at; (at = escaped.find(banned)) != std::string::npos;)
            escaped.replace(at, banned.size(), "?");
    return std::string(std::size_t(depth) * 2, ' ') + "<" + name + ">" + escaped + "</" + name + ">\n";
}

/// Formats a time for CAP, which allows neither "Z" nor fractions, and writes UTC as "-00:00".
std::string capTime(Time time) {
    return TimeZone{}.format(time, "%Y-%m-%dT%H:%M:%S-00:00");
}

std::string polygonOf(const Polyline& ring) {
    std::vector<std::string> corners;
    for (const Point point : ring)
        corners.push_back(formatNumber(roundToDecimals(point.y, 5)) + "," + formatNumber(roundToDecimals(point.x, 5)));
    return element("polygon", join(corners, " "), 3);
}

/// An alert that was raised while no target needed outlines has only its bounds.
std::vector<Polyline> ringsOf(const Alert& alert) {
    if (!alert.outline.empty() || !alert.extent || alert.extent->bounds.empty())
        return alert.outline;
    Polyline ring;
    for (const Point share : {Point{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}) {
        const Point corner = alert.extent->bounds.grownBy(1e-4).at(share.x, share.y);
        ring.push_back({wrappedLongitude(corner.x), corner.y});
    }
    return {ring};
}

std::string areaOf(const Alert& alert) {
    std::string area = "    <area>\n" + element("areaDesc",
                                                !alert.place.empty()  ? alert.place
                                                : !alert.zone.empty() ? alert.zone
                                                                      : "The monitored area",
                                                3);
    for (const Polyline& ring : ringsOf(alert))
        for (const Polygon& part : cutAtAntimeridian({ring}, false, 0))
            area += polygonOf(part[0]);
    return area + "    </area>\n";
}

std::string textOrNull(const std::string& text) {
    return text.empty() ? "null" : jsonString(text);
}

} // namespace

JsonObject alertObject(const Alert& alert) {
    JsonObject object;
    object.text("type", "alert")
        .text("state", alertStateNames.at(std::size_t(alert.state)))
        .text("rule", alert.rule)
        .raw("zone", textOrNull(alert.zone))
        .text("time", formatTime(alert.time))
        .count("id", std::uint64_t(alert.id))
        .text("severity", severityNames.at(std::size_t(alert.severity)))
        .text("raised", formatTime(alert.raised));
    if (const auto& extent = alert.extent)
        object.number("peak", extent->peak)
            .number("peak_lon", roundToDecimals(extent->peakLonLat.x, 6))
            .number("peak_lat", roundToDecimals(extent->peakLonLat.y, 6))
            .number("area_km2", roundToDigits(extent->areaKm2, 6));
    if (!alert.reason.empty())
        object.text("reason", alert.reason);
    object.flag("exercise", alert.exercise);
    if (alert.change != AlertChange::None)
        object.text("change", alertChangeNames.at(std::size_t(alert.change)));
    if (alert.state == AlertState::Merged)
        object.count("into", std::uint64_t(alert.into));
    if (const Condition& condition = alert.condition; alert.extent)
        object.raw("quantity", textOrNull(alert.quantity))
            .raw("unit", textOrNull(alert.unit))
            .number("threshold", condition.above.value_or(condition.below.value_or(NAN)))
            .raw("level", textOrNull(alert.level))
            .raw("sensor", textOrNull(alert.sensor))
            .raw("place", textOrNull(alert.place));
    for (const auto& [key, flag] : {std::pair{"settling", alert.settling}, {"past", alert.past}})
        if (flag)
            object.flag(key, true);
    object.text("text", alert.text);
    for (const auto& [key, text] : {std::pair{"doubt", &alert.doubt}, {"by", &alert.handledBy}, {"note", &alert.note}})
        if (!text->empty())
            object.text(key, *text);
    return object;
}

std::string headlineOf(const Alert& alert) {
    const std::string where = alert.place.empty() ? alert.zone : alert.place;
    return alert.rule +
           (where.empty()                         ? ""
            : alert.extent && !alert.zone.empty() ? " at "
                                                  : ", ") +
           where + ": " +
           (alert.state == AlertState::NoData   ? "no data"
            : alert.change != AlertChange::None ? alertChangeNames.at(std::size_t(alert.change))
                                                : alertStateNames.at(std::size_t(alert.state)));
}

std::string capMessage(const Alert& alert, const MessageStamp& stamp, const std::optional<MessageStamp>& earlier) {
    // A merged alert is an update, since a cancellation would read as the end of its hazard.
    const bool isOver = alert.state == AlertState::Cleared, isSeen = alert.reason.empty() || !alert.extent;
    const bool isMeasured = !alert.extent || (!alert.sensor.empty() && alert.doubt.empty());
    std::string severity = severityNames.at(std::size_t(alert.severity)), description = alert.text + ".";
    severity[0] = char(severity[0] - 'a' + 'A');
    if (const auto& extent = alert.extent;
        extent && extent->areaKm2 > 0 && alert.state == AlertState::Raised && !alert.settling)
        description += " The area is " + formatNumber(roundToDigits(extent->areaKm2, 3)) + " km².";
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<alert xmlns=\"urn:oasis:names:tc:emergency:cap:1.2\">\n" +
           element("identifier", stamp.id) + element("sender", stamp.sender) + element("sent", capTime(stamp.sent)) +
           element("status", alert.exercise ? "Exercise" : "Actual") +
           element("msgType", !earlier ? "Alert"
                              : isOver ? "Cancel"
                                       : "Update") +
           element("scope", "Restricted") + element("restriction", "For those who run this monitor") +
           (alert.exercise ? element("note", "A replay or a simulation") : "") +
           (earlier ? element("references", join({earlier->sender, earlier->id, capTime(earlier->sent)}, ",")) : "") +
           "  <info>\n" + element("category", alert.extent ? "Env" : "Other", 2) + element("event", alert.rule, 2) +
           (isOver && alert.reason.empty() && alert.extent ? element("responseType", "AllClear", 2) : "") +
           element("urgency", isOver || alert.past ? "Past" : "Immediate", 2) + element("severity", severity, 2) +
           element("certainty",
                   !isSeen      ? "Unknown"
                   : isMeasured ? "Observed"
                                : "Likely",
                   2) +
           element("onset", capTime(alert.raised), 2) + element("expires", capTime(stamp.sent + capLifetime), 2) +
           element("headline", headlineOf(alert), 2) + element("description", description, 2) + areaOf(alert) +
           "  </info>\n</alert>\n";
}

} // namespace isofield
