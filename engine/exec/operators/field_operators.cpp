#include "engine/exec/operators/field_operators.h"

#include "engine/operators/field/uncertain_field.h"
#include "engine/operators/raster/binning.h"

namespace isofield {
namespace {

bool holdTheSameReadings(const Window& a, const Window& b) {
    const auto isWholePane = [](const Window& window) {
        return window.slices.size() == 1 && window.size() == window.slices[0].pane->size();
    };
    if (!isWholePane(a) || !isWholePane(b))
        return false;
    const ReadingBatch &first = *a.slices[0].pane, &second = *b.slices[0].pane;
    return std::tie(first.id, first.time, first.x, first.y) == std::tie(second.id, second.time, second.x, second.y);
}

BlockSet blocksWith(const Clip& clip, CellBox patch) {
    BlockSet blocks = 0;
    for (int row = patch.top; row < patch.bottom; ++row)
        for (const Clip::Run run : clip.runsIn(row))
            if (const CellBox kept = patch.within({run.left, row, run.right, row + 1}); !kept.empty())
                blocks |=
                    blocksOf({kept.left - patch.left, row - patch.top, kept.right - patch.left, row - patch.top + 1});
    return blocks;
}

/// Turns a window's places of classes into those of a list that only grows, so that a class keeps its colour.
void renumberClasses(Raster& raster, const std::vector<std::string>& own, std::vector<std::string>& known) {
    if (known.size() > 4096)
        known.clear();
    const std::size_t before = known.size();
    std::vector<float> places;
    for (const std::string& name : own) {
        const auto place =
            std::size_t(std::find(known.begin(), known.begin() + std::ptrdiff_t(before), name) - known.begin());
        places.push_back(float(place < before ? place : known.size()));
        if (place == before)
            known.push_back(name);
    }
    for (float& cell : raster.cells())
        cell = std::isnan(cell) ? cell : places[std::size_t(cell)];
}

} // namespace

std::shared_ptr<PhysicalOperator> Physical<Interpolate>::clone() const {
    auto copy = std::make_shared<Physical>(*this);
    if (m_sharesIndex) // the later plan may lack the index's owner
        copy->m_indexed = nullptr;
    return copy;
}

void Physical<Interpolate>::open(const Plan&) {
    const Interpolate& own = descriptor();
    const Interpolator& interpolator = interpolatorCalled(own.field.interpolator);
    std::unique_ptr<GridSampler> sampler = interpolator.samplerFor(own.grid, interpolator.adapted(own.method));
    m_sampler = own.field.statistic == Statistic::Estimate
                    ? std::move(sampler)
                    : samplerOfStatistic(std::move(sampler), own.field.statistic, own.field.event);
    if (own.only)
        m_clip = std::make_shared<const Clip>(own.grid, *own.only);
}

std::vector<Physical<Interpolate>*> Physical<Interpolate>::index(const ObservationField& observations,
                                                                 const std::vector<Physical*>& others,
                                                                 const Workers& workers) {
    const auto methodOf = [](const Interpolate& each) {
        return std::tie(each.grid, each.method, each.field.interpolator, each.only);
    };
    std::vector<Component> components{componentOf(observations)};
    m_sampler->prepare(components[0].window, workers);

    m_sharers.clear();
    std::vector<std::span<const float>> values;
    for (Physical* other : others) {
        if (methodOf(other->descriptor()) != methodOf(descriptor()))
            continue;
        if (Component component = other->componentOf(observations);
            holdTheSameReadings(component.window, components[0].window)) {
            values.emplace_back(component.window.slices[0].pane->value);
            components.push_back(std::move(component));
            m_sharers.push_back(other);
        }
    }
    if (!values.empty() && !m_sampler->attach(values))
        m_sharers.clear();
    for (std::size_t i = 0; i <= m_sharers.size(); ++i) {
        Physical& member = i == 0 ? *this : *m_sharers[i - 1];
        member.m_indexed = m_sampler.get();
        member.m_sharesIndex = i > 0;
        member.m_readingClasses = components[i].classes;
    }

    return m_sharers;
}

/// Gives this field, and each that shares its index, a raster.
void Physical<Interpolate>::sample(const Workers& workers) {
    const Grid& grid = descriptor().grid;
    const Patches patches{grid};
    std::vector<std::shared_ptr<Raster>> rasters(1 + m_sharers.size());
    std::generate(rasters.begin(), rasters.end(), [&] { return std::make_shared<Raster>(grid); });
    std::vector<PatchCells> buffers(workers.threads() * rasters.size());
    workers.parallelFor(patches.count(), [&](std::size_t number, unsigned worker) {
        const CellBox patch = patches[number];
        const std::span<PatchCells> out = std::span{buffers}.subspan(worker * rasters.size(), rasters.size());
        const BlockSet blocks = m_clip ? blocksWith(*m_clip, patch) : blocksOf({0, 0, patch.width(), patch.height()});
        for (PatchCells& cells : m_clip ? out : out.first(0))
            cells.cells.fill(noData);
        if (blocks && out.size() == 1)
            m_sampler->evaluateReusing({patch.left, patch.top}, blocks, out[0], worker);
        else if (blocks)
            m_sampler->evaluateAll({patch.left, patch.top}, blocks, out, worker);
        for (std::size_t i = 0; i < rasters.size(); ++i)
            for (int row = 0; row < patch.height(); ++row)
                std::copy_n(out[i].row(row), patch.width(), rasters[i]->row(patch.top + row) + patch.left);
    });
    for (std::size_t i = 0; i < rasters.size(); ++i)
        (i == 0 ? this : m_sharers[i - 1])->m_sampled = rasters[i];
    m_sharers.clear();
}

NodeResult Physical<Interpolate>::step(const StepContext& context) {
    if (!m_sharesIndex)
        sample(context.workers);
    if (descriptor().field.type == ValueType::String)
        renumberClasses(*m_sampled, m_readingClasses, m_knownClasses);
    // A cell's centre can miss a narrow peak beside it.
    if (const FieldSpec& field = descriptor().field; field.statistic == Statistic::Estimate && field.event.isSet())
        for (const Reading& reading : m_sampler->readingsThatPass(field.event, context.workers))
            if (const std::optional<Cell> cell = descriptor().grid.cellAt(reading.position))
                if (float& value = m_sampled->row(cell->row)[cell->column];
                    !std::isnan(value) && !field.event.passes(value))
                    value = reading.value;
    m_interpolatedCells = m_clip ? m_clip->count() : descriptor().grid.cellCount();
    return {{std::move(m_sampled)}, m_knownClasses};
}

NodeResult Physical<BinReadings>::step(const StepContext& context) {
    const BinReadings& own = descriptor();
    const Component component = context.observations->component({own.field.value, own.field.type});
    Bins bins{own.grid, own.binning};
    for (const auto& [pane, begin, end] : component.window.slices)
        for (std::size_t i = begin; i < end; ++i)
            bins.add({pane->x[i], pane->y[i]}, pane->value[i]);
    return {bins.result()};
}

NodeResult Physical<InterpolateAt>::step(const StepContext& context) {
    const InterpolateAt& own = descriptor();
    const auto* lonLat = std::get_if<Point>(&context.inputs[1]->answer);
    const auto place = lonLat ? (*m_toPlane)(*lonLat) : std::nullopt;
    if (!place || !context.observations)
        return {};
    const ContinuousField field{*context.observations,
                                {{own.field.value, own.field.type}},
                                interpolatorCalled(own.field.interpolator),
                                own.method,
                                own.grid.crs.metresPerUnit()};
    const Time instant =
        own.method.centre.within(context.observations->window().start, context.observations->window().end);
    if (own.field.statistic != Statistic::Estimate) {
        const std::optional<Prediction> prediction = field.estimateAt(*place, instant).prediction;
        return {{nullptr, prediction ? prediction->statistic(own.field.statistic, own.field.event) : noData}};
    }
    return std::visit(Overloaded{[](std::monostate) { return NodeResult{}; },
                                 [](const std::string& text) {
                                     return NodeResult{{nullptr, 0}, {text}};
                                 },
                                 [](auto number) {
                                     return NodeResult{{nullptr, float(number)}};
                                 }},
                      field.at(*place, instant)[0]);
}

NodeResult Physical<FollowSensor>::step(const StepContext& context) {
    const FollowSensor& own = descriptor();
    if (own.at) {
        const auto place = context.observations->trajectoryOf(own.sensor)(
            own.at->within(context.window().start, context.window().end));
        const auto lonLat = place ? (*m_toLonLat)(*place) : std::nullopt;
        return lonLat ? NodeResult{.answer = *lonLat} : NodeResult{};
    }
    std::vector<Fix> fixes;
    for (const Reading& reading : context.observations->readingsOf(own.sensor))
        if (const auto lonLat = (*m_toLonLat)(reading.position))
            fixes.push_back({reading.time, *lonLat});
    return fixes.empty() ? NodeResult{} : NodeResult{.answer = fixes};
}

} // namespace isofield
