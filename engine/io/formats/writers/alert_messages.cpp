#include "engine/io/formats/writers/alert_messages.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"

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

std::string polygonOf(const Box& box) {
    const auto at = [&](double across, double up) {
        const Point point = box.at(across, up);
        return formatNumber(roundToDecimals(point.y, 4)) + "," + formatNumber(roundToDecimals(point.x, 4));
    };
    return element("polygon", join({at(0, 0), at(1, 0), at(1, 1), at(0, 1), at(0, 0)}, " "), 3);
}

std::string areaOf(const Alert& alert) {
    std::string area =
        "    <area>\n" + element("areaDesc", alert.zone.empty() ? "The bounds of the region" : alert.zone, 3);
    for (const double turn : {0.0, -360.0, 360.0})
        if (const Box box = alert.extent ? alert.extent->bounds : Box{};
            box.east + turn > -180 && box.west + turn < 180)
            area +=
                polygonOf({std::max(box.west + turn, -180.0), box.south, std::min(box.east + turn, 180.0), box.north});
    return area + "    </area>\n";
}

} // namespace

JsonObject alertObject(const Alert& alert) {
    JsonObject object;
    object.text("type", "alert")
        .text("state", alertStateNames.at(std::size_t(alert.state)))
        .text("rule", alert.rule)
        .raw("zone", alert.zone.empty() ? "null" : jsonString(alert.zone))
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
    return object;
}

std::string headlineOf(const Alert& alert) {
    return alert.rule +
           (alert.zone.empty() ? ""
            : alert.extent     ? " at "
                               : ", ") +
           alert.zone + ": " +
           (alert.state == AlertState::NoData ? "no data" : alertStateNames.at(std::size_t(alert.state)));
}

std::string capMessage(const Alert& alert, const MessageStamp& stamp, const std::optional<MessageStamp>& earlier) {
    const bool isOver = alert.state == AlertState::Cleared, isSeen = alert.reason.empty();
    std::string severity = severityNames.at(std::size_t(alert.severity)), description = alert.reason;
    severity[0] = char(severity[0] - 'a' + 'A');
    if (const auto& extent = alert.extent; extent && alert.state == AlertState::Raised)
        description = "The peak is " + formatNumber(extent->peak) + (alert.unit.empty() ? "" : " ") + alert.unit +
                      ", and " + formatNumber(roundToDigits(extent->areaKm2, 3)) + " km² pass.";
    return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<alert xmlns=\"urn:oasis:names:tc:emergency:cap:1.2\">\n" +
           element("identifier", stamp.id) + element("sender", "isofield") + element("sent", capTime(stamp.sent)) +
           element("status", alert.exercise ? "Exercise" : "Actual") +
           element("msgType", !earlier ? "Alert"
                              : isOver ? "Cancel"
                                       : "Update") +
           element("scope", "Restricted") + element("restriction", "For those who run this monitor") +
           (alert.exercise ? element("note", "A replay or a simulation") : "") +
           (earlier ? element("references", join({"isofield", earlier->id, capTime(earlier->sent)}, ",")) : "") +
           "  <info>\n" + element("category", alert.extent ? "Env" : "Other", 2) + element("event", alert.rule, 2) +
           (isOver && isSeen ? element("responseType", "AllClear", 2) : "") +
           element("urgency", isOver ? "Past" : "Immediate", 2) + element("severity", severity, 2) +
           element("certainty",
                   !isSeen        ? "Unknown"
                   : alert.extent ? "Likely"
                                  : "Observed",
                   2) +
           element("onset", capTime(alert.raised), 2) + element("headline", headlineOf(alert), 2) +
           (description.empty() ? "" : element("description", description, 2)) + areaOf(alert) +
           "  </info>\n</alert>\n";
}

} // namespace isofield
