#include "engine/base/text.h"
#include "engine/query/binder.h"
#include "engine/query/lexer.h"

namespace isofield {
namespace {

/// A name without case, punctuation or a unit in brackets.
std::string loosely(std::string_view name) {
    std::string essence = lowerCase(shortName(name));
    std::erase_if(essence, [](char c) { return c >= 0 && !isDigit(c) && (c < 'a' || c > 'z'); });
    return essence;
}

/// Finds a column by its exact name, or else loosely, or else by the last part of its path. Throws QueryError if
/// several fit.
const StreamSchema::Column* columnCalled(const StreamSchema& schema, const std::string& name, const SourceSpan& where) {
    const StreamSchema::Column* found = nullptr;
    for (int looseness = 0; looseness < 3 && !found; ++looseness)
        for (const StreamSchema::Column& column : schema.columns) {
            if (looseness == 0
                    ? column.name != name
                    : loosely(looseness == 1 ? column.name : column.name.substr(column.name.rfind('.') + 1)) !=
                          loosely(name))
                continue;
            if (found)
                throw QueryError{where, "this could be " + inQuotes(found->name) + " or " + inQuotes(column.name),
                                 looseness == 0 ? "rename one of them in the file"
                                                : "write it in full, as in " + printable(asName(column.name))};
            found = &column;
        }
    return found;
}

} // namespace

std::optional<std::size_t> Binder::sourceCalled(const std::string& alias) const {
    for (const auto name : {&Query::Source::alias, &Query::Source::stream})
        for (std::size_t source = 0; source < m_query.sources.size(); ++source)
            if (lowerCase(m_query.sources[source].*name) == lowerCase(alias))
                return source;
    return std::nullopt;
}

Term Binder::bindName(const Expression& name) {
    if (m_row && m_row->source)
        return bindColumn(name);
    const std::string first = lowerCase(name.path[0]);
    const bool single = name.path.size() == 1;
    for (const auto& [word, kind] : {std::pair{"x", Formula::Kind::X},
                                     {"y", Formula::Kind::Y},
                                     {"lon", Formula::Kind::Lon},
                                     {"lat", Formula::Kind::Lat}})
        if (m_row && single && first == word)
            return {.domain = Domain::Row, .formula = Formula{kind}};
    if (m_subject && single && (first == "value" || first == "val"))
        return *m_subject;
    if (const auto named = m_named.find(first); named != m_named.end())
        return single ? named->second
                      : componentOf(named->second, join({name.path.begin() + 1, name.path.end()}, "."), name.where);
    if (const auto source = single ? sourceCalled(first) : std::nullopt; source && streamOf(*source).image)
        return imageOf(*source);
    for (const auto& [word, anchor] :
         {std::pair{"start", Centre::Anchor::Start}, {"middle", Centre::Anchor::Middle}, {"end", Centre::Anchor::End}})
        if (single && first == word)
            return {.base = Base::Centre, .centre = {anchor, {}}};
    return {.base = Base::Word, .text = join(name.path, "."), .isBare = single && !name.quoted};
}

Term Binder::bindColumn(const Expression& name) {
    const auto source = name.path.size() > 1 ? sourceCalled(name.path[0]) : std::nullopt;
    if (source && source != m_row->source)
        throw QueryError{name.where, inQuotes(name.where.text()) + " is of another stream",
                         "each part between ANDs, and each interpolator, is about one stream"};
    const Scope::Stream& stream = streamOf(*m_row->source);
    const StreamSchema& schema = stream.schema;
    const std::string written = join({name.path.begin() + source.has_value(), name.path.end()}, "."),
                      word = name.quoted ? "" : lowerCase(written);
    const bool isRole = word == "loc" || word == "val" || word == "id" || word == "time";
    const StreamSchema::Column* column = isRole ? nullptr : columnCalled(schema, written, name.where);
    const auto plays = [&](const std::string& role) {
        return !isRole && !role.empty() && (column ? column->name == role : loosely(written) == loosely(role));
    };

    Term term{.domain = Domain::Row,
              .text = column ? column->name : written,
              .isBare = name.path.size() == 1 && !name.quoted};
    const auto role = [&](Base base, Formula::Kind kind) {
        return Term{.base = base, .domain = Domain::Row, .text = written, .formula = Formula{kind}};
    };
    if (word == "val" || plays(schema.value) || (word == "value" && !column && schema.value.empty())) {
        m_usingValue.insert(stream.name);
        term = role(Base::Float, Formula::Kind::Value);
        term.unit = std::string{Output::streamsUnit};
        term.inStreamsRange = true;
        return term;
    }
    if (word == "id" || plays(schema.id))
        return role(Base::String, Formula::Kind::Id);
    if (word == "time" || plays(schema.time))
        return role(Base::Instant, Formula::Kind::Time);
    if (word == "loc")
        return role(Base::Point, Formula::Kind::X);
    if (!column && schema.finished && !m_row->measured &&
        (word == "x" || word == "lon" || word == "y" || word == "lat"))
        return role(Base::Float, word == "x" || word == "lon" ? Formula::Kind::X : Formula::Kind::Y);

    if (column) {
        term.base = column->type ? Base(*column->type) : Base::Untyped;
        term.unit = column->unit;
        term.isBare = false;
    } else {
        term.base = word == "arrival" ? Base::Instant : schema.known ? Base::Word : Base::Untyped;
        term.domain = term.base == Base::Word ? Domain::Constant : Domain::Row;
    }
    return term;
}

Term Binder::componentOf(const Term& vector, const std::string& name, const SourceSpan& where) {
    if (vector.base != Base::Vector)
        refuse(vector, "a vector");
    std::vector<std::string> names;
    for (const Term& component : vector.components) {
        if (loosely(component.name) == loosely(name))
            return component;
        names.push_back(component.name);
    }
    throw QueryError{where, "the vector has no component " + inQuotes(name), suggestion(name, names)};
}

void Binder::refuseWord(const Term& word) const {
    std::vector<std::string> names;
    const std::string last = word.text.substr(word.text.find('.') + 1);
    if (m_row && m_row->source) {
        names = {"loc", "val", "time", "id"};
        for (const StreamSchema::Column& column : streamOf(*m_row->source).schema.columns)
            if (std::count(names.begin(), names.end(), column.name) == 0)
                names.push_back(shortName(column.name));
        if (word.where.text().starts_with('"'))
            throw QueryError{word.where, "there is no column " + inQuotes(word.text), "a string takes single quotes"};
        if (const std::string own = lowerCase(last); own == "lon" || own == "lat" || own == "x" || own == "y")
            throw QueryError{word.where, "there is no column " + inQuotes(word.text),
                             "to pick by place, write INSIDE(loc, BOX(west, south, east, north))"};
        if (const std::string alias = word.text.substr(0, word.text.find('.'));
            alias != word.text && std::count(names.begin(), names.end(), last))
            throw QueryError{word.where, "no stream is called " + inQuotes(alias),
                             "write " + m_query.sources[*m_row->source].alias + "." + last};
        throw QueryError{word.where, "there is no column " + inQuotes(word.text), suggestion(word.text, names)};
    }
    for (const std::size_t source : m_sensors)
        if (!m_row && !m_subject && (last == "val" || columnCalled(streamOf(source).schema, last, word.where)))
            throw QueryError{word.where, inQuotes(word.text) + " is a column of readings, not a field",
                             "make it one, as in ST-IDW(loc, " + printable(word.text) + ")"};
    if (m_row)
        names = {"x", "y", "lon", "lat"};
    if (m_subject)
        names.emplace_back("value");
    for (const auto& [name, term] : m_named)
        names.push_back(name);
    for (std::size_t source = 0; source < m_filters.size(); ++source)
        if (streamOf(source).image)
            names.push_back(m_query.sources[source].alias);
    for (const auto& [name, stream] : m_scope.streams)
        if (stream.image && !m_row && lowerCase(name) == lowerCase(word.text))
            throw QueryError{word.where, "the query does not read " + inQuotes(name), "add it after FROM"};
    throw QueryError{word.where, "nothing is called " + inQuotes(word.text), suggestion(word.text, names)};
}

void Binder::refuse(const Term& term, const std::string& wanted, const std::string& remedy) const {
    if (term.base == Base::Word)
        refuseWord(term);
    throw QueryError{term.where, "this is " + term.describe() + ", where " + wanted + " is needed", remedy};
}

Term Binder::as(Base base, Term term) {
    if (term.domain == Domain::Row && !term.formula) {
        // A column of digits may be codes, and one of 0 and 1 truths.
        if (term.base == Base::Untyped ||
            (term.base == Base::Integer && (base == Base::String || base == Base::Bool)) ||
            (term.base == Base::Bool && base == Base::String))
            term.base = base <= Base::Bool ? base : Base::String;
        std::vector<ColumnSpec>& columns = streamOf(*m_row->source).options.columns;
        const auto type = ValueType(term.base);
        auto found = std::find_if(columns.begin(), columns.end(),
                                  [&](const ColumnSpec& each) { return each.name == term.text && each.type == type; });
        if (found == columns.end())
            found = columns.insert(found, {term.text, type});
        found->measured = found->measured || m_row->measured;
        term.formula = {.kind = Formula::Kind::Column, .number = double(found - columns.begin()), .text = term.text};
    }
    if (term.is(Base::Centre) && base == Base::Instant) {
        if (term.centre.anchor != Centre::Anchor::Epoch)
            throw QueryError{term.where, "readings are picked before they are in a window",
                             "give a time such as '2011-03-15T09:00:00Z'"};
        return {.base = base, .where = term.where, .number = double(-term.centre.before.count())};
    }
    if (term.is(Base::String) && base == Base::Instant)
        return {.base = base, .where = term.where, .number = double(instantOf(term).time_since_epoch().count())};
    if (term.domain == Domain::Constant && base == Base::String &&
        (term.isNumber() || (term.base == Base::Word && term.isBare)))
        return {.base = base,
                .where = term.where,
                .text = term.isNumber() ? term.where.text() : term.text,
                .isBare = term.isBare};
    if (term.domain == Domain::Constant && base == Base::Bool && term.base == Base::Integer &&
        (term.number == 0 || term.number == 1))
        term.base = base;
    if (term.base != base && !(base == Base::Float && term.isNumber()))
        refuse(term, base == Base::Float  ? "a number"
                     : base == Base::Bool ? "a condition"
                                          : Term{.base = base}.describe());
    return term;
}

Term Binder::constant(Base base, const Expression& expression) {
    Term term = as(base, bind(expression));
    if (term.domain != Domain::Constant)
        refuse(term, "a constant");
    if (std::isnan(term.number))
        throw QueryError{term.where, "this has no value", "check for a division by zero"};
    return term;
}

Time Binder::instantOf(const Term& text) const {
    const auto time = parseTime(text.text, streamOf(0).options.zone());
    if (!time)
        throw QueryError{text.where, inQuotes(text.text) + " is no time", "write it as in '2011-03-15T09:00:00Z'"};
    return *time;
}

Centre Binder::centreOf(const Term& term) const {
    if (term.is(Base::Centre))
        return term.centre;
    if (term.is(Base::Duration))
        return {Centre::Anchor::End, Duration{std::int64_t(term.number)}};
    if (!term.is(Base::String))
        refuse(term, "an instant", "give @IC, START, MIDDLE, END - 10min or '2011-03-15T09:00:00Z'");
    const std::string word = lowerCase(term.text);
    if (word == "start" || word == "middle" || word == "end")
        return {word == "start"    ? Centre::Anchor::Start
                : word == "middle" ? Centre::Anchor::Middle
                                   : Centre::Anchor::End,
                {}};
    return {Centre::Anchor::Epoch, -instantOf(term).time_since_epoch()};
}

Formula Binder::formulaOf(const Term& term) {
    if (term.formula)
        return *term.formula;
    if (term.domain != Domain::Constant || term.base > Base::Duration)
        refuse(term, "a column or a constant",
               term.isField() ? "WHERE picks readings; to pick cells, use PREDICATE or RESTRICT" : "");
    return term.base == Base::String ? Formula{.kind = Formula::Kind::Text, .text = term.text}
                                     : Formula::of(term.number);
}

Term::Lower Binder::loweringOf(const Term& term) {
    if (term.lower)
        return term.lower;
    const Constant value{term.base == Base::Point ? decltype(Constant::value){term.point} : float(term.number)};
    return [this, value](const Sampling&) { return add(value); };
}

} // namespace isofield
