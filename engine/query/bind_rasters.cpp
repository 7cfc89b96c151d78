#include "engine/base/text.h"
#include "engine/model/plan/explain.h"
#include "engine/query/binder.h"

#include <numeric>
#include <utility>

namespace isofield {

Term Binder::predicateOf(Term::Predicate parts, const SourceSpan& where) {
    if (parts.truths) {
        const std::vector<Term> both = aligned({parts.subject, *parts.truths});
        parts.subject = both[0];
        parts.truths = both[1];
    }
    Term result = parts.truths ? joined({parts.subject, *parts.truths}, where) : joined({parts.subject}, where);
    result.base = parts.subject.base;
    result.unit = parts.subject.unit;
    result.inStreamsRange = parts.subject.inStreamsRange;
    parts.operation.algorithm = Algorithm::Naive;
    parts.operation.tileSide = m_scope.defaults.tileSide;
    result.predicate = std::make_shared<const Term::Predicate>(std::move(parts));
    result.lower = throughRaster([this, predicate = result.predicate, grid = result.grid](Sampling sampling) {
        sampling.grid = grid.value_or(sampling.grid);
        std::vector<NodeId> inputs{predicate->subject.lower(sampling)};
        if (predicate->truths)
            inputs.push_back(loweringOf(*predicate->truths)(sampling));
        return add(predicate->operation, std::move(inputs));
    });
    return result;
}

Term Binder::beneathPredicate(const Term& field, const std::function<Term(Term)>& work) {
    if (field.domain > Domain::Raster || field.step > Duration{} || field.base > Base::Bool)
        refuse(field, "a simple field");
    if (!field.predicate)
        return work(field);
    Term::Predicate parts = *field.predicate;
    parts.subject = work(parts.subject);
    if (parts.truths && parts.truths->domain >= Domain::Space)
        parts.truths = work(*parts.truths);
    return predicateOf(std::move(parts), field.where);
}

Term Binder::wrapped(Term field, const Operator& operation) {
    field.lower = [this, lower = field.lower, operation](const Sampling& sampling) {
        return add(operation, {lower(sampling)});
    };
    field.predicate.reset();
    return field;
}

Term Binder::callPredicate(const Expression& call) {
    expectArguments(call, 2, 2, "PREDICATE(field, value > 1)");
    return eachField(call, [&](Term subject) {
        if (subject.domain < Domain::Space || subject.base > Base::Bool)
            refuse(subject, "a simple field over space",
                   subject.domain < Domain::Space ? "to test a value, compare it" : "");
        // One predicate on another is both conditions on the first one's field.
        const std::shared_ptr<const Term::Predicate> inner = subject.predicate;
        if (inner)
            subject = inner->subject;
        subject.isSubject = true;
        const std::optional<Term> outer = std::exchange(m_subject, subject);
        const Term condition = as(Base::Bool, bind(*call.operands[1]));
        m_subject = outer;
        subject.isSubject = false;

        if (condition.bounds && condition.bounds->floor() >= condition.bounds->ceiling())
            throw QueryError{condition.where, "no value can pass this", "for a band, put the lower bound after >"};
        Term::Predicate parts{subject, std::nullopt, {condition.bounds.value_or(Condition{})}};
        if (!condition.bounds) {
            parts.truths = condition;
            parts.operation.text = condition.where.text();
            parts.operation.textSeeksLows = condition.seeksLows && !condition.seeksHighs;
        }
        if (inner) {
            std::vector<Term> all{condition};
            const Condition& first = inner->operation.condition;
            for (const auto& [op, bound] : {std::pair{Op::Greater, first.floor()}, {Op::Less, first.ceiling()}})
                if (std::isfinite(bound))
                    all.push_back(apply(op, Base::Bool, {subject, {.number = bound}}, call.where));
            if (inner->truths)
                all.push_back(*inner->truths);
            parts.truths = std::accumulate(all.begin() + 1, all.end(), all[0], [&](const Term& a, const Term& b) {
                return apply(Op::And, Base::Bool, {a, b}, call.where);
            });
            parts.operation.text = (inner->operation.text.empty() ? describe(first) : inner->operation.text) + " AND " +
                                   condition.where.text();
            parts.operation.textSeeksLows =
                !condition.seeksHighs && !first.above &&
                (condition.seeksLows || first.seeksLows() || inner->operation.textSeeksLows);
        }
        return predicateOf(std::move(parts), call.where);
    });
}

Term Binder::callRegions(const Expression& call) {
    expectArguments(call, 1, 1, "REGIONS(PREDICATE(field, value > 1))");
    return eachField(call, [&](Term field) {
        if (!field.predicate || field.base == Base::Region || field.domain > Domain::Raster)
            refuse(field, "a PREDICATE");
        field.base = Base::Region;
        field.lower = throughRaster(field.lower, true);
        return field;
    });
}

Term Binder::callRestrict(const Expression& call) {
    expectArguments(call, 2, 2, "RESTRICT(field, BOX(west, south, east, north))");
    const Term where = bindIn(Row{}, [&] {
        Term term = bind(*call.operands[1]);
        if (term.is(Base::Point))
            term.place = Polyline{term.point};
        else if (term.base == Base::Bool)
            term.place = formulaOf(term);
        else if (!term.place)
            refuse(term, "a place",
                   "give a BOX, POINTS, a parameter with a file of polygons, or a condition on x and y");
        return term;
    });
    return eachField(call, [&](const Term& field) {
        return beneathPredicate(field, [&](const Term& part) {
            if (part.domain < Domain::Space)
                refuse(part, "a field over space");
            Term result = wrapped(part, Restrict{*where.place});
            result.lower = throughRaster(result.lower);
            return result;
        });
    });
}

Term Binder::callKeepTimes(const Expression& call) {
    const bool daily = call.text == "DAILY", listed = call.text == "INSTANTS";
    expectArguments(call, listed ? 2 : 3, listed ? 10'000 : 3,
                    call.text + (daily    ? "(field, '10:00', '14:00')"
                                 : listed ? "(field, '2011-03-15T09:00', …)"
                                          : "(field, '2011-03-15T09:00', '2011-03-16T09:00')"));
    std::vector<Time> times;
    for (const ExpressionPtr& operand : std::span{call.operands}.subspan(1)) {
        const Term text = constant(Base::String, *operand);
        const auto time = daily ? parseTime("1970-01-01T" + text.text + "Z") : instantOf(text);
        if (!time)
            throw QueryError{text.where, inQuotes(text.text) + " is no time of day", "write it as in '14:30'"};
        times.push_back(*time);
    }
    KeepTimes keep{{}, daily ? std::optional{streamOf(0).options.timezone} : std::nullopt};
    if (listed)
        std::transform(times.begin(), times.end(), std::back_inserter(keep.spans), [](Time time) {
            return std::pair{time, time};
        });
    else if (times[0] <= times[1])
        keep.spans = {{times[0], times[1]}};
    else if (daily) // over midnight
        keep.spans = {{times[0], Time{std::chrono::days{1}}}, {Time{}, times[1]}};
    else
        throw QueryError{call.operands[2]->where, "this is before the start", "give the earlier time first"};
    return eachField(call, [&](const Term& field) {
        return beneathPredicate(field, [&](const Term& part) { return wrapped(part, keep); });
    });
}

Term Binder::callOverTime(const Expression& call) {
    using Kind = OverTime::Kind;
    OverTime over{Kind(std::find(std::begin(overTimeNames), std::end(overTimeNames), call.text) - overTimeNames)};
    const bool delta = over.kind == Kind::Delta, integral = over.kind == Kind::Integral;
    expectArguments(call, delta ? 1 : 2,
                    delta      ? 1
                    : integral ? 3
                               : 2,
                    call.text + (delta ? "(field)" : "(field, 30min), or with 3 WINDOWS"));
    if (!delta) {
        const Term span = bind(*call.operands[1]);
        if (span.is(Base::Windows) && span.number >= 1 && span.number <= 1e6 && span.number == std::floor(span.number))
            over.frames = std::size_t(span.number);
        else if (span.is(Base::Duration) && span.number >= 1)
            over.span = Duration{std::int64_t(span.number)};
        else
            refuse(span, "a span such as 30min or 3 WINDOWS",
                   over.kind == Kind::Max   ? "for the larger of two, use GREATEST"
                   : over.kind == Kind::Min ? "for the smaller of two, use LEAST"
                                            : "");
    }
    for (const std::size_t source : m_sensors) {
        if (integral && std::holds_alternative<CountWindow>(shapeOf(source)))
            throw QueryError{call.where, "windows of rows do not tell how long each value held",
                             "give WINDOW a duration"};
        if (over.kind == Kind::Sum && over.span > Duration{} && std::holds_alternative<CountWindow>(shapeOf(source)))
            throw QueryError{call.where, "windows of rows do not tell whether that time has gaps",
                             "give WINDOW a duration, or sum over a span such as 3 WINDOWS"};
    }
    if (call.operands.size() == 3)
        over.per = std::max(Duration{std::int64_t(constant(Base::Duration, *call.operands[2]).number)}, Duration{1});
    return eachField(call, [&](Term field) {
        std::ignore = joined({field}, call.where);
        if (!field.isNumber() && field.base != Base::Bool)
            refuse(field, "a field of numbers");
        field.base = Base::Float;
        field.isCondition = false;
        field.inStreamsRange = field.inStreamsRange && !delta && over.kind < Kind::Sum;
        if (integral && !field.unit.empty())
            field.unit += "·" + formatDuration(over.per).substr(over.per == std::chrono::hours{1} ||
                                                                over.per == std::chrono::seconds{1} ||
                                                                over.per == std::chrono::minutes{1});
        return wrapped(field, Accumulate{over});
    });
}

Term Binder::callPoint(const Expression& call) {
    expectArguments(call, 2, 2, "POINT(lon, lat)");
    const Point point{constant(Base::Float, *call.operands[0]).number, constant(Base::Float, *call.operands[1]).number};
    if (!Box{-180, -90, 360, 90}.contains(point))
        throw QueryError{call.where, "this is no place on Earth",
                         "give the longitude and then the latitude, in degrees"};
    return {.base = Base::Point, .point = {wrappedLongitude(point.x), point.y}};
}

Term Binder::callPoints(const Expression& call) {
    expectArguments(call, 1, SIZE_MAX, "POINTS(POINT(lon, lat), …), or POINTS(lon, lat, …)");
    Polyline points;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        const std::size_t first = i;
        const Expression& operand = *call.operands[i];
        if (operand.kind == Expression::Kind::Call && operand.text == "VECTOR")
            points.push_back(callPoint(operand).point);
        else if (i + 1 < call.operands.size() && bind(operand).isNumber())
            points.push_back(callPoint({.where = operand.where.upTo(call.operands[++i]->where),
                                        .operands = {call.operands[first], call.operands[first + 1]}})
                                 .point);
        else
            points.push_back(constant(Base::Point, operand).point);
    }
    return {.base = Base::Place, .place = points};
}

Term Binder::callBox(const Expression& call) {
    expectArguments(call, 4, 5, "BOX(west, south, east, north), with 'CRS' after them unless they are degrees");
    const auto side = [&](std::size_t i) { return constant(Base::Float, *call.operands[i]).number; };
    const Box box{side(0), side(1), side(2), side(3)};
    const auto crs = call.operands.size() == 5 ? Crs::parse(constant(Base::String, *call.operands[4]).text) : Crs{};
    if (!crs)
        throw QueryError{call.operands[4]->where, "this is no known CRS", "give a code such as 'EPSG:32654'"};
    const Box world = crs->isProjected() ? Box{-1e9, -1e9, 1e9, 1e9} : Box{-180, -90, 360, 90};
    if (box.south >= box.north || (crs->isProjected() ? box.west >= box.east : box.west == box.east) ||
        !world.contains({box.west, box.south}) || !world.contains({box.east, box.north}))
        throw QueryError{call.where, "this is no box",
                         "give west, south, east, north; unless they are degrees, add their CRS"};
    return {.base = Base::Place, .place = Area{box, *crs}};
}

Term Binder::callInside(const Expression& call) {
    expectArguments(call, 2, 2, "INSIDE(loc, @Area), or INSIDE(loc, BOX(west, south, east, north))");
    if (!m_row || !m_row->source || m_row->measured)
        throw QueryError{call.where, "INSIDE picks readings, in WHERE", "to pick cells, use RESTRICT"};
    if (const Term loc = as(Base::Point, bind(*call.operands[0])); loc.domain != Domain::Row)
        refuse(loc, "loc");
    const Term where = bind(*call.operands[1]);
    if (!where.place || !std::holds_alternative<Area>(*where.place))
        refuse(where, "an area", "give a BOX, or a parameter with a file of polygons");
    return {.base = Base::Bool,
            .domain = Domain::Row,
            .formula = Formula{.kind = Formula::Kind::Inside, .area = std::get<Area>(*where.place)}};
}

} // namespace isofield
