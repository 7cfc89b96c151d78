#include "engine/model/plan/explain.h"

#include "engine/base/text.h"
#include "engine/model/plan/settings.h"

#include <numbers>

namespace isofield {
namespace {

using Words = std::vector<std::string>;

std::string describe(const Grid& grid) {
    return std::to_string(grid.columns) + " x " + std::to_string(grid.rows) + " cells of " +
           (grid.crs.isProjected() ? formatMetres(roundToDigits(grid.cellMetres(), 4))
                                   : formatNumber(roundToDigits(grid.cell, 4)) + "°");
}

Words wordsFor(const SpatialTransform& transform) {
    return std::visit(
        Overloaded{[](Magnification by) {
                       return Words{"MAGNIFY", std::to_string(by.factor)};
                   },
                   [](Reduction by) {
                       return Words{"REDUCE", std::to_string(by.factor)};
                   },
                   [](const Reprojection& onto) {
                       return Words{"REPROJECT", inQuotes(onto.crs.text()), formatNumber(onto.cell),
                                    resamplingNames.at(std::size_t(onto.resampling))};
                   },
                   [](const AffineTransform& affinity) {
                       Words words{affinity.aboutCentre ? "ROTATE" : "AFFINE"};
                       if (affinity.aboutCentre)
                           words.push_back(formatNumber(roundToDecimals(
                               std::atan2(affinity.terms[3], affinity.terms[0]) * 180 / std::numbers::pi, 9)));
                       else
                           std::transform(affinity.terms.begin(), affinity.terms.end(), std::back_inserter(words),
                                          [](double term) { return formatNumber(term); });
                       words.emplace_back(resamplingNames.at(std::size_t(affinity.resampling)));
                       return words;
                   }},
        transform);
}

std::string describe(Centre centre) {
    if (centre.anchor == Centre::Anchor::Epoch)
        return formatTime(centre.within({}, {}));
    const std::string anchor = std::array{"start", "middle", "end"}.at(std::size_t(centre.anchor));
    return centre.before == Duration{}
               ? anchor
               : anchor + (centre.before > Duration{} ? " - " : " + ") + formatDuration(abs(centre.before));
}

std::string describe(const Place& place) {
    return std::visit(Overloaded{[](const Area& area) { return printable(area.label()); },
                                 [](const Polyline& points) { return countOf(points.size(), "point"); },
                                 [](const Formula& constraint) { return constraint.describe(); }},
                      place);
}

Words wordsFor(const FieldSpec& field, const IdwMethod& method) {
    return {field.interpolator,
            field.value.describe(),
            "at " + describe(method.centre),
            "radius " + formatMetres(roundToDigits(method.radiusMetres, 6)),
            "neighbors " + (method.neighbors ? std::to_string(*method.neighbors) : "all"),
            "power " + formatNumber(method.power),
            "time scale " + formatNumber(roundToDigits(method.metresPerSecond, 4))};
}

Words wordsFor(const ReadSensors& read) {
    Words words{"READ", printable(read.stream)};
    if (!read.options.value.empty() && !read.options.withoutValue)
        words.push_back("val is " + printable(read.options.value));
    for (const ColumnSpec& column : read.options.columns)
        words.push_back(printable(column.name) + ": " + valueTypeNames[int(column.type)]);
    if (read.options.where && !read.options.whereOnlyCounts)
        words.push_back("where " + read.options.where->describe());
    return words;
}

/// Its name, then its settings.
Words wordsFor(const Operator& operation) {
    return std::visit(
        Overloaded{
            [](const ReadSensors& read) { return wordsFor(read); },
            [](const FilterReadings& filter) {
                return Words{"FILTER", filter.where.describe()};
            },
            [](const CutWindows& cut) {
                return std::visit(
                    [](auto shape) {
                        return Words{"WINDOW", formatWindowLength(shape.size),
                                     "slide " + formatWindowLength(shape.slide)};
                    },
                    cut.shape);
            },
            [](const Interpolate& field) {
                Words words = wordsFor(field.field, field.method);
                words.push_back(describe(field.grid) + (field.only ? ", only " + describe(*field.only) : ""));
                return words;
            },
            [](const InterpolateAt& field) { return wordsFor(field.field, field.method); },
            [](const FollowSensor& follow) {
                return Words{"TRAJECTORY", inQuotes(follow.sensor) + (follow.at ? ", at " + describe(*follow.at) : "")};
            },
            [](const Constant& constant) {
                const auto* point = std::get_if<Point>(&constant.value);
                return point ? Words{"POINT", formatNumber(point->x), formatNumber(point->y)}
                             : Words{"NUMBER", formatNumber(std::get<float>(constant.value))};
            },
            [](const Combine& combine) { return Words{nameOf(combine.op)}; },
            [](const MatchClasses& match) {
                return Words{"IN", printable(join(match.classes))};
            },
            [](const Accumulate& accumulate) {
                const OverTime& over = accumulate.operation;
                return Words{overTimeNames[int(over.kind)],
                             over.span > Duration{} ? formatDuration(over.span) : countOf(over.frames, "window")};
            },
            [](const Resample& resample) {
                return Words{"RASTER", describe(resample.grid)};
            },
            [](const ReadImage& read) {
                return Words{"READ", printable(read.stream), describe(read.schema.grid)};
            },
            [](const BinReadings& bin) {
                return Words{"BIN", bin.field.value.describe(), binningNames.at(std::size_t(bin.binning)),
                             describe(bin.grid)};
            },
            [](const Conform&) { return Words{"CONFORM"}; },
            [](const Transform& each) { return wordsFor(each.transform); },
            [](const Stretch& stretch) {
                return Words{"STRETCH", contrastNames.at(std::size_t(stretch.contrast))};
            },
            [](const Restrict& restriction) {
                return Words{"RESTRICT", describe(restriction.place)};
            },
            [](const KeepTimes& times) {
                return Words{times.dailyIn ? "DAILY" : "DURING", countOf(times.spans.size(), "span")};
            },
            [](const ApplyPredicate& predicate) {
                return Words{"PREDICATE",
                             predicate.text.empty() ? isofield::describe(predicate.condition)
                                                    : printable(predicate.text),
                             std::string{"algorithm "} + nameOf(predicate.algorithm)};
            },
            [](const PickCell& pick) { return Words{pick.region ? "REGION" : "CELL"}; },
            [](const CollectSeries&) { return Words{"SERIES"}; }},
        operation);
}

std::string elementOf(const Plan& plan, const PlanNode& node) {
    const auto typeOf = [](const auto& field) -> std::string { return valueTypeNames[int(field.field.type)]; };
    return std::visit(
        Overloaded{
            [&](const Interpolate& field) { return typeOf(field); },
            [&](const InterpolateAt& field) { return typeOf(field); },
            [](const FollowSensor& follow) -> std::string { return follow.at ? "point" : "temporal field of points"; },
            [](const Constant& constant) -> std::string { return constant.value.index() == 0 ? "float" : "point"; },
            [](const Combine& combine) -> std::string {
                return (combine.op >= Op::Less && combine.op <= Op::Or) || combine.op == Op::Not ||
                               combine.op == Op::IsNull
                           ? "bool"
                           : "float";
            },
            [](const MatchClasses&) -> std::string { return "bool"; },
            [](const Accumulate&) -> std::string { return "float"; },
            [](const ReadImage&) -> std::string { return "float"; },
            [](const BinReadings&) -> std::string { return "float"; },
            [](const CollectSeries&) -> std::string { return "temporal field of floats"; },
            [&](const PickCell& pick) { return pick.region ? "geometry" : elementOf(plan, plan[node.inputs[0]]); },
            [&](const auto&) { return elementOf(plan, plan[node.inputs[0]]); }},
        node.operation);
}

std::string labelOf(NodeId id) {
    return "#" + std::to_string(std::size_t(id) + 1);
}

} // namespace

std::string describe(const Condition& condition) {
    Words parts;
    if (condition.above)
        parts.push_back((condition.includesAbove ? "value >= " : "value > ") + formatNumber(*condition.above));
    if (condition.below)
        parts.push_back((condition.includesBelow ? "value <= " : "value < ") + formatNumber(*condition.below));
    return join(parts, " AND ");
}

std::string explain(const Plan& plan, const std::vector<std::string>& remarks) {
    Words lines;
    for (const PlanNode& node : plan.nodes()) {
        const Words words = wordsFor(node.operation);
        Words arguments(node.inputs.size());
        std::transform(node.inputs.begin(), node.inputs.end(), arguments.begin(), labelOf);
        arguments.insert(arguments.end(), words.begin() + 1, words.end());
        const std::string type = node.flow == Flow::Readings  ? "stream"
                                 : node.flow == Flow::Windows ? "observation field"
                                 : node.flow == Flow::Raster  ? "raster of " + elementOf(plan, node)
                                                              : elementOf(plan, node);
        const std::string remark = lines.size() < remarks.size() ? remarks[lines.size()] : "";
        lines.push_back(join({"  ", labelOf(NodeId{lines.size()}), " ", words[0], "(", join(arguments), "): ", type,
                              remark.empty() ? "" : "; ", remark, "\n"},
                             ""));
    }
    for (const Output& output : plan.outputs())
        lines.push_back(join(
            {"  SELECT ", labelOf(output.node), output.name.empty() ? "" : " AS ", printable(output.name), "\n"}, ""));
    return join(lines, "");
}

} // namespace isofield
