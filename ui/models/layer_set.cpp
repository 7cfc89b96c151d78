#include "ui/models/layer_set.h"

#include "engine/core/text.h"
#include "engine/runtime/assembly.h"
#include "engine/runtime/moment.h"

namespace isofield {
namespace {

Duration slideOf(const Plan& plan, std::size_t query) {
    Duration shortest = Duration::max();
    for (const Output& output : plan.outputs())
        for (const NodeId id : output.query == query ? plan.behind(output.node) : std::vector<NodeId>{})
            if (const auto* windows = std::get_if<CutWindows>(&plan[id].operation))
                shortest = std::min(shortest, StreamCut{{}, {windows->shape}}.slide());
    return shortest;
}

} // namespace

bool Layer::followsControls() const {
    return text.empty() || text == plainQuery;
}

QString Layer::title() const {
    return followsControls() ? "From the controls" : QString::fromStdString(printable(output.name));
}

void LayerSet::setPlan(const Plan& plan, const std::vector<std::string>& queries) {
    const std::vector<Output> outputs = plan.outputs();
    const auto isRaster = [&](const Output& output) { return plan[output.node].flow == Flow::Raster; };
    std::vector<Layer> layers;
    std::optional<std::size_t> fresh, stillShown;
    for (const Output& output : outputs) {
        const bool served = std::any_of(outputs.begin(), outputs.end(), [&](const Output& other) {
            return other.query == output.query && (isRaster(other) || &other < &output);
        });
        if (!isRaster(output) && served)
            continue;
        Layer layer{output, queries.empty() ? "" : queries[output.query], isRaster(output),
                    slideOf(plan, output.query)};
        const auto old = std::find_if(m_layers.begin(), m_layers.end(), [&](const Layer& other) {
            return layer.followsControls() ? other.followsControls()
                                           : other.text == layer.text && other.output.name == output.name;
        });
        if (old == m_layers.end()) {
            fresh = fresh.value_or(layers.size());
        } else {
            layer.outlined = old->outlined;
            layer.drawing = old->drawing;
            stillShown = &*old == &shown() ? layers.size() : stillShown;
        }
        layers.push_back(std::move(layer));
    }
    m_layers = std::move(layers);
    m_shown = fresh.value_or(stillShown.value_or(0));
}

void LayerSet::take(const std::vector<DrawingPtr>& drawings) {
    for (const DrawingPtr& drawing : drawings)
        for (Layer& layer : m_layers)
            if (const Frame& frame = *drawing->frame;
                frame.plan == 0 && frame.query == layer.output.query && frame.name == layer.output.name)
                layer.drawing = drawing;
}

void LayerSet::expire(Time now, bool live) {
    for (Layer& layer : m_layers) {
        if (!layer.drawing)
            continue;
        const Frame& frame = *layer.drawing->frame;
        if (now - frame.end > 2 * (layer.slide > Duration{} ? layer.slide : frame.end - frame.start) ||
            (!live && frame.end > now))
            layer.drawing.reset();
    }
}

} // namespace isofield
