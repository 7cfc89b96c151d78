#include "ui/models/job.h"

#include "engine/exec/evaluator.h"
#include "engine/pipeline/alerting/alerting.h"

#include <QFileInfo>

namespace isofield {

Session::Prepared Session::Job::plan(const Options& given, const Study& study, const Workers& workers) {
    const bool isPlain = assembly.spec().queries.empty();
    const std::vector<Options> variants = isPlain ? study.variants : std::vector<Options>{};
    const auto planFor = [&](const Options& own) {
        FrameNeeds needs = study.needs;
        needs.everyCell = needs.outlines = needs.sensors = true;
        needs.timing = !variants.empty();
        FittedPlan planned = assembly.plan(own, needs, workers);
        // An algorithm that can miss cells is always checked, so that the window can say what it missed.
        planned.plan.needs.trace |= needs.timing || canMissCells(planned.defaults.algorithm);
        return planned;
    };
    Prepared made{assembly.spec(), given, planFor(given)};
    made.plans.assign(variants.empty(), made.planned.plan);
    for (Options variant : variants) {
        variant.insert(given.begin(), given.end());
        made.plans.push_back(planFor(variant).plan);
    }
    // It may fail on its grid, which must not stop the layers that run.
    if (!isPlain)
        std::ignore = Evaluator{made.planned.plan};
    made.study = study;
    return made;
}

Session::Prepared Session::Job::prepare(const Project& wishes, const Study& study, const Workers& workers,
                                        const LoadListener& listener) {
    constexpr std::size_t readingsKept = 2'000'000;
    const Options& given = wishes.options;
    assembly.open(wishes.spec, given, workers, listener);
    Prepared made = plan(given, study, workers);
    made.rules = wishes.rules;
    made.feeds = assembly.feeds();
    made.live = assembly.live();
    for (const auto& feed : made.live)
        feed->keep(readingsKept);
    made.columns = assembly.columnNames(workers);
    made.usesDefaultWindow = assembly.usesDefaultWindow();
    made.watched = assembly.watched();
    made.bands = assembly.bands();
    made.products = assembly.products();

    made.watchList = WatchList::of({made.spec, given, made.rules}, !made.live.empty() || !made.watched.empty());
    AlertManager::check(made.watchList.alerts.rules, layersOf(made.planned.plan));
    openAlertManager(made.watchList.alerts, given);
    return made;
}

void Session::Job::openAlertManager(const AlertOptions& alerts, const Options& given) {
    if (alertManager.load() || (alerts.rules.empty() && !QFileInfo::exists(QString::fromStdString(alerts.journal))))
        return;
    if (const auto old = previous.lock(); old && !alerts.journal.empty() && old->journal == alerts.journal)
        old->alertManager.store(nullptr);
    try {
        alertManager.store(std::make_shared<AlertManager>(alerts, parseSettings(given).live.link,
                                                          isExercise(assembly.feeds()), alertListener, clock));
        journal = alerts.journal;
    } catch (const Error& error) { // with no rule, the map is still of use
        if (!alerts.rules.empty())
            throw;
        alertListener.notice({Notice::Level::Warning, std::string{"earlier alerts are not listed: "} + error.what()});
    }
}

} // namespace isofield
