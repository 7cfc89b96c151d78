#include "engine/pipeline/alerting/alerting.h"

#include "engine/sources/imagery/image_set.h"
#include "engine/sources/live/live_feed.h"

namespace isofield {

std::vector<AlertManager::Layer> layersOf(const Plan& plan) {
    std::vector<AlertManager::Layer> layers;
    for (const Output& output : plan.outputs())
        if (const auto* predicate = std::get_if<ApplyPredicate>(&plan[output.node].operation);
            plan[output.node].flow == Flow::Raster && !output.isColour)
            layers.push_back({output.query, output.name,
                              !predicate ? std::nullopt
                                         : std::optional{predicate->text.empty() ? predicate->condition : Condition{}},
                              output.type <= ValueType::Float});
    return layers;
}

std::optional<Grid> fittedMapOf(const FittedPlan& fitted) {
    return fitted.fitted.contains("extent") ? std::optional{fitted.defaults.grid} : std::nullopt;
}

bool isExercise(const Feeds& feeds) {
    return std::none_of(feeds.begin(), feeds.end(), [](const auto& feed) { return feed.second->info().live; }) ||
           std::any_of(feeds.begin(), feeds.end(),
                       [](const auto& feed) { return feed.second->info().scene.simulated; });
}

std::optional<LiveStatus> statusOf(const std::vector<std::shared_ptr<LiveFeed>>& feeds,
                                   const std::vector<std::shared_ptr<ImageSet>>& folders) {
    std::optional<LiveStatus> all;
    const auto add = [&](const LiveStatus& own) {
        if (!all) {
            all = own;
            return;
        }
        all->sources.insert(all->sources.end(), own.sources.begin(), own.sources.end());
        all->silentSince = all->silentSince ? all->silentSince : own.silentSince;
        all->ended = all->ended && own.ended;
    };
    for (const auto& feed : feeds)
        add(feed->status());
    for (const auto& folder : folders) {
        LiveStatus own;
        own.silentSince = folder->silentSince();
        SourceStatus& source = own.sources.emplace_back();
        source.name = folder->title();
        source.state = LinkState::Listening;
        source.detail = "for images";
        source.stale = own.silentSince.has_value();
        for (const auto& [name, band] : folder->bands())
            source.rows += band->rows({});
        add(own);
    }
    return all;
}

std::vector<AlertManager::Source> sourcesIn(const std::optional<LiveStatus>& status) {
    std::vector<AlertManager::Source> sources;
    for (const SourceStatus& source : status ? std::span{status->sources} : std::span<const SourceStatus>{})
        sources.push_back({source.name, source.stale, source.rows.used > 0});
    return sources;
}

} // namespace isofield
