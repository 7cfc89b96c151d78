#include "engine/io/formats/writers/alertmanager_messages.h"

#include "engine/base/text.h"
#include "engine/io/formats/writers/json.h"

#include <simdjson.h>

namespace isofield {
namespace {

constexpr const char* monitorDown = "monitor down";
constexpr Duration year = std::chrono::days{365};

/// Alertmanager takes no start after the end. It ignores an early end that its own clock has yet to reach. A lifetime
/// of zero resolves the alert.
JsonObject postedAlert(const std::string& labels, Time start, Time now, Duration lifetime) {
    const Time past = now - std::chrono::seconds{30};
    return JsonObject{}
        .raw("labels", labels)
        .text("startsAt", formatTime(std::min(start, past)))
        .text("endsAt", formatTime(lifetime > Duration{} ? now + lifetime : past));
}

std::string magnitudeOf(double value) {
    return value == 0 ? "0" : formatNumber(std::copysign(std::exp2(std::floor(std::log2(std::abs(value)))), value));
}

} // namespace

std::string alertmanagerLabels(const AlertRecord& record, const std::string& monitor) {
    const Alert& alert = record.alert;
    std::string stage = alert.state == AlertState::NoData ? "no data" : "";
    if (alert.change == AlertChange::Worsened)
        stage = "worsened to over " + magnitudeOf(alert.extent->peak) + " on over " +
                magnitudeOf(alert.extent->areaKm2) + " km²";
    JsonObject labels;
    labels.text("alertname", alert.rule).text("severity", severityNames.at(std::size_t(alert.severity)));
    for (const auto& [name, value] : {std::pair<const char*, std::string>{"zone", alert.zone},
                                      {"origin", record.origin},
                                      {"level", alert.level},
                                      {"stage", stage},
                                      {"monitor", monitor},
                                      {"past", alert.past ? "true" : ""},
                                      {"exercise", alert.exercise ? "true" : ""}})
        if (!value.empty())
            labels.text(name, value);
    return labels.done();
}

std::string alertmanagerAlerts(const std::vector<AlertRecord>& records, Time now) {
    std::vector<std::string> posted;
    for (const AlertRecord& record : records) {
        const Alert& alert = record.alert;
        JsonObject annotations;
        annotations.text("summary", alert.text).text("state", alertStateNames.at(std::size_t(alert.state)));
        if (const auto& extent = alert.extent)
            annotations.text("place", alert.place)
                .text("peak", formatNumber(extent->peak))
                .text("area_km2", formatNumber(roundToDigits(extent->areaKm2, 3)));
        // No run comes back to resolve what a replay has left open.
        const Duration lifetime = !alert.isOpen() ? Duration{} : alert.exercise ? std::chrono::hours{1} : year;
        for (const std::string& labels : record.labelSets)
            posted.push_back(
                postedAlert(labels, alert.raised, now, lifetime).raw("annotations", annotations.done()).done());
    }
    return "[" + join(posted, ",") + "]";
}

std::string MonitorDownAlert::alert(Time now, bool isResolved) const {
    const std::string labels = JsonObject{}
                                   .text("alertname", monitorDown)
                                   .text("severity", "severe")
                                   .text("monitor", monitor)
                                   .text("job", job)
                                   .done();
    const std::string summary =
        "The isofield monitor " + monitor + " has stopped answering, so no one may be watching " + job;
    return "[" +
           postedAlert(labels, now, now, isResolved ? Duration{} : year)
               .raw("annotations", JsonObject{}.text("summary", summary).done())
               .done() +
           "]";
}

std::string MonitorDownAlert::silence(const std::string& id, const std::string& start, Time now, Time end) const {
    std::vector<std::string> matchers;
    for (const auto& [name, value] :
         {std::pair<const char*, std::string>{"alertname", monitorDown}, {"monitor", monitor}, {"job", job}})
        matchers.push_back(JsonObject{}.text("name", name).text("value", value).flag("isRegex", false).done());
    JsonObject body;
    if (!id.empty())
        body.text("id", id);
    return body.raw("matchers", "[" + join(matchers, ",") + "]")
        .text("startsAt", start.empty() ? formatTime(now - std::chrono::hours{1}) : start)
        .text("endsAt", formatTime(end))
        .text("createdBy", monitor)
        .text("comment", "isofield renews this silence for as long as it runs")
        .done();
}

std::string textMemberOf(const std::string& json, const char* key) {
    simdjson::dom::parser parser;
    std::string_view text;
    return parser.parse(json)[key].get(text) == simdjson::SUCCESS ? std::string{text} : "";
}

} // namespace isofield
