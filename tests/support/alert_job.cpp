#include "tests/support/alert_job.h"

#include "engine/base/text.h"
#include "engine/model/project.h"

namespace isofield {
namespace {

std::string streetRows(const std::vector<std::string>& minutes) {
    std::string rows;
    for (std::size_t minute = 0; minute < minutes.size(); ++minute)
        for (std::size_t place = 0; const std::string& value : split(minutes[minute], ' '))
            if (++place; value != "-")
                rows += rowAt("s" + std::to_string(place), 60.0 * double(minute + 1), {2000.0 * double(place - 1), 0},
                              std::stod(value));
    return rows;
}

Options streetOptions(Options options) {
    options.insert(
        {{"extent", "500000,4000000,513000,4001000"}, {"cell", "1km"}, {"radius", "1100"}, {"time-scale", "0"}});
    return options;
}

} // namespace

std::string rowAt(const std::string& id, double seconds, Point metres, double value) {
    return join({id, formatNumber(seconds), formatNumber(500'500 + metres.x), formatNumber(4'000'500 + metres.y),
                 formatNumber(value) + "\n"},
                ",");
}

AlertJob::AlertJob(const std::string& rows, Options given, const std::vector<std::string>& queries)
    : options{std::move(given)} {
    options.insert({{"source-crs", "EPSG:32654"},
                    {"window", "1min"},
                    {"above", "100"},
                    {"alert", "true"},
                    {"time-format", "unix"}});
    std::erase_if(options, [](const auto& option) { return option.second.empty(); });
    const std::string header = "id,time,x,y,value\n";
    QuerySpec spec{{{defaultStream, {folder.write("feed.csv", header + rows)}}}, queries};
    if (!queries.empty()) {
        std::string calm = header;
        for (int minute = 1; minute <= 4; ++minute)
            calm += rowAt("s1", 60 * minute, {}, 1);
        spec.streams["calm"] = {folder.write("calm.csv", calm)};
    }
    job.emplace(spec, options, FrameNeeds{.everyCell = true, .sensors = true});
}

Street::Street(const std::vector<std::string>& minutes, Options more, const std::vector<std::string>& queries,
               const std::string& moreRows)
    : AlertJob{streetRows(minutes) + moreRows, streetOptions(std::move(more)), queries} {}

void AlertJob::openAlertManager(const std::string& journal) {
    setup.options = alertsOf(parseSettings(options), {});
    setup.options.journal = journal;
    alertManager.reset();
    alertManager.emplace(setup, AlertListener{[this](const Alert& alert) { changes.push_back(alert); }}, clock);
    watch(setup.options.rules.at(0));
}

void AlertJob::watch(const Rule& rule) {
    AlertOptions alerts = setup.options;
    alerts.rules = {rule};
    const Plan& plan = job->fitted.plan;
    alertManager->watch(
        {alerts, layersOf(plan), options.contains("extent") ? std::nullopt : std::optional{plan.grid()}});
}

std::string AlertJob::play(std::size_t first, std::size_t end) {
    if (!alertManager)
        openAlertManager();
    for (std::size_t i = first; i < std::min(end, job->frames.size()); ++i)
        alertManager->observe(Frames{job->frames[i]});
    const auto numberOf = [](AlertId id) { return "#" + std::to_string(std::int64_t(id)); };
    std::vector<std::string> lines;
    for (; told < changes.size(); ++told) {
        const Alert& alert = changes[told];
        lines.push_back(join({std::to_string(alert.time.time_since_epoch() / std::chrono::minutes{1}),
                              alert.change != AlertChange::None ? alertChangeNames.at(std::size_t(alert.change))
                                                                : alertStateNames.at(std::size_t(alert.state)),
                              alert.zone.empty() ? numberOf(alert.id) : alert.zone},
                             " "));
        if (alert.state == AlertState::Merged)
            lines.back() += " into " + numberOf(alert.into);
    }
    return join(lines);
}

std::string AlertJob::preview(const AlertJob& other, std::size_t index) {
    if (!alertManager)
        openAlertManager();
    auto& frame = const_cast<Frame&>(*other.job->frames.at(index));
    frame.preview = true;
    // A live feed's previews have the same names as its frames.
    frame.fieldInputs.at(0).names = job->frames.at(0)->fieldInputs.at(0).names;
    alertManager->observe(Frames{other.job->frames[index]});
    frame.preview = false;
    return play(0, 0);
}

} // namespace isofield
