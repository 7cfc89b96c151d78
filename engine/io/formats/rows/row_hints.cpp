#include "engine/io/formats/rows/row_hints.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/io/formats/rows/value_columns.h"

namespace isofield {
namespace {

using Fate = Measure::Fate;
using Counts = std::vector<std::pair<std::string, std::uint64_t>>;

/// The rows of each name that `nameOf` gives, the most frequent first. Names that `isSame` count as the commonest one.
template <class NameOf, class IsSame>
Counts tally(const RowHints& hints, NameOf nameOf, IsSame isSame) {
    std::map<std::string, std::uint64_t> exact;
    for (const auto& [measure, rows] : hints.measures)
        if (const std::string name = nameOf(*measure); !name.empty())
            exact[name] += rows;
    const auto byRows = [](const auto& a, const auto& b) { return a.second > b.second; };
    Counts all{exact.begin(), exact.end()}, merged;
    std::stable_sort(all.begin(), all.end(), byRows);
    for (const auto& each : all) {
        const auto same =
            std::find_if(merged.begin(), merged.end(), [&](auto& known) { return isSame(each.first, known.first); });
        same == merged.end() ? merged.push_back(each) : void(same->second += each.second);
    }
    std::stable_sort(merged.begin(), merged.end(), byRows);
    return merged;
}

bool isSameUnit(const std::string& a, const std::string& b) {
    return conversionBetween(a, b) == UnitConversion{};
}

Counts unitsUsed(const RowHints& hints, std::string Measure::*which) {
    return tally(
        hints, [&](const Measure& each) { return each.fate == Fate::Used ? each.*which : ""; }, isSameUnit);
}

std::string describe(const Counts& counts) {
    constexpr std::size_t most = 40;
    std::vector<std::string> parts;
    for (const auto& [name, rows] : std::span{counts}.first(std::min(counts.size(), most)))
        parts.push_back(inQuotes(name) + " (" + countOf(rows, "row") + ")");
    return join(parts) + (counts.size() > most ? " and " + formatCount(counts.size() - most) + " more" : "");
}

std::vector<Choice> choicesFrom(const Counts& counts, const std::string& option, const std::string& prefix = {}) {
    std::vector<Choice> choices;
    for (const auto& [name, rows] : counts)
        choices.push_back({name + " (" + formatCount(rows) + ")", {{option, prefix + name}}});
    return choices;
}

std::optional<IoError> mixtureOfQuantities(const RowHints& hints, const ReadOptions& options,
                                           const std::string& place) {
    const auto quantitiesWhere = [&](bool isFiltered) {
        return tally(
            hints,
            [&](const Measure& each) {
                return each.isOfRow && (each.fate == Fate::Filtered) == isFiltered ? each.quantity : "";
            },
            isSameQuantity);
    };
    const Counts wanted = quantitiesWhere(false), others = quantitiesWhere(true);
    if (wanted.empty() && !others.empty())
        return IoError{place,
                       "no reading is of " +
                           inQuotes(options.quantity.empty() && !options.profileNames.empty() ? options.profileNames[0]
                                                                                              : options.quantity) +
                           "; there are " + describe(others),
                       "give --quantity and one of those", choicesFrom(others, "quantity")};
    if (wanted.size() > 1 && !options.isSharedByQueries())
        return IoError{place, "the readings are of several quantities: " + describe(wanted),
                       "pick one, as in --quantity " + inQuotes(wanted[0].first) +
                           (wanted.size() == 2 ? ", or give --quantity none if both are the same" : ""),
                       choicesFrom(wanted, "quantity")};
    return std::nullopt;
}

std::optional<IoError> mixtureOfUnits(const RowHints& hints, const ReadOptions& options, const std::string& place) {
    const Counts units = tally(
        hints, [](const Measure& each) { return each.fate == Fate::Filtered ? "" : each.unit; }, std::equal_to{});
    std::string column;
    bool isRefused = false;
    std::map<std::string, std::string> firstOfGroup;
    for (const auto& [measure, rows] : hints.measures) {
        column = column.empty() ? measure->unitColumn : column;
        isRefused = isRefused || measure->fate == Fate::OtherUnit;
        if (measure->fate != Fate::Used || measure->unit.empty())
            continue;
        const bool isShared = options.isSharedByQueries();
        const std::string& own = isShared ? measure->finalUnit : measure->unit;
        const std::string& first =
            firstOfGroup.try_emplace(isShared ? measure->group + "\n" + measure->quantity : "", own).first->second;
        if (isShared && !isSameUnit(own, first) && conversionBetween(own, first))
            return IoError{place, "one query's readings are in " + inQuotes(first) + " and in " + inQuotes(own),
                           "give the --unit to convert them to", choicesOf("unit", {first, own})};
        isRefused = isRefused || !conversionBetween(own, first);
    }
    if (!isRefused)
        return std::nullopt;
    if (units.size() == 1)
        return IoError{place,
                       "values in " + inQuotes(units[0].first) + " cannot be converted to " +
                           inQuotes(options.unit.value_or("")),
                       options.unitIsProfiles ? "choose another profile, or give the factor with --scale"
                                              : "leave out --unit, or give the factor with --scale",
                       {{"Keep " + units[0].first, {{"unit", ""}}}}};
    return IoError{place, "the readings are in units that cannot be converted to one: " + describe(units),
                   column.empty() ? "give only the sources of one unit"
                                  : "pick one, as in --filter " + inQuotes(column + "=" + units[0].first),
                   column.empty() ? std::vector<Choice>{} : choicesFrom(units, "filter", column + "=")};
}

} // namespace

void RowHints::remember(std::set<std::string, std::less<>>& examples, std::string_view text) {
    if (!text.empty() && examples.size() < mostExamples && !examples.contains(text))
        examples.insert(validUtf8(text.substr(0, 100)));
}

void RowHints::countAnother(const std::shared_ptr<const Measure>& measure, std::uint64_t rows) {
    auto known = std::find_if(measures.begin(), measures.end(), [&](auto& each) { return each.measure == measure; });
    if (known == measures.end())
        known = std::find_if(measures.begin(), measures.end(), [&](auto& each) { return *each.measure == *measure; });
    if (known != measures.end())
        known->rows += rows;
    else if (measures.size() < mostMeasures || (measure->fate == Fate::Used && measures.size() < 2 * mostMeasures))
        measures.push_back({measure, rows});
}

void RowHints::add(const RowHints& other) {
    for (const auto& [measure, rows] : other.measures)
        count(measure, rows);
    for (const std::string& value : other.filteredOut)
        remember(filteredOut, value);
    for (const auto& [filter, rows] : other.indoor)
        indoor[filter] += rows;
    for (const auto& [filter, rows] : other.invalid)
        invalid[filter] += rows;
    if (junk.empty())
        junk = other.junk;
    wordsSeen.insert(other.wordsSeen.begin(), other.wordsSeen.end());
}

std::string RowHints::quantity(const ReadOptions& options) const {
    const auto namesWhere = [&](bool isOfRow) {
        return tally(
            *this,
            [&](const Measure& each) {
                return each.fate == Fate::Used && each.isOfRow == isOfRow ? each.quantity : "";
            },
            isSameQuantity);
    };
    if (const Counts stated = namesWhere(true); !stated.empty())
        return stated.size() == 1 ? stated[0].first : "";
    if (!options.quantity.empty() && options.quantity != "none")
        return options.quantity;
    const Counts headings = namesWhere(false);
    return headings.empty() ? "" : headings[0].first;
}

std::string RowHints::unit(const ReadOptions& options) const {
    // Once scaled, the values are no longer in the source's unit.
    const Counts units = unitsUsed(*this, &Measure::finalUnit);
    if (units.empty() && options.unitIsProfiles)
        return {};
    return options.unit.value_or(units.size() == 1 && options.scale == 1 ? symbolOf(units[0].first) : "");
}

std::vector<UnitConversion> RowHints::conversions() const {
    std::vector<UnitConversion> all;
    for (const auto& [measure, rows] : measures)
        if (measure->conversion != UnitConversion{})
            all.push_back(measure->conversion);
    return all;
}

std::optional<IoError> RowHints::mixture(const ReadOptions& options, const std::string& place) const {
    std::optional<IoError> error = mixtureOfQuantities(*this, options, place);
    return error ? error : mixtureOfUnits(*this, options, place);
}

std::optional<std::string> RowHints::commonUnit(const ReadOptions& options) const {
    const Counts units = unitsUsed(*this, &Measure::finalUnit);
    if (units.size() < 2 || options.isSharedByQueries())
        return std::nullopt;
    std::string best = units[0].first;
    for (const auto& [unit, rows] : units)
        if (rows == units[0].second && conversionBetween(unit, best).value_or(UnitConversion{}).factor < 1)
            best = unit;
    return best;
}

std::optional<std::string> RowHints::unseenWord(const ReadOptions& options, bool isQuoted) const {
    for (std::size_t i = 0; i < options.bareWords.size(); ++i)
        if (const BareWord& word = options.bareWords[i]; word.isQuoted == isQuoted && !wordsSeen.contains(i))
            return (isQuoted ? "the query asks for " + inQuotes(word.text)
                             : inQuotes(word.text) + " is no column, so the query takes it for a string") +
                   ", but no row has it as its " + inQuotes(word.column ? options.columns[*word.column].name : "id") +
                   "; check its spelling and its case";
    return std::nullopt;
}

std::optional<std::string> RowHints::junkWarning() const {
    if (junk.empty())
        return std::nullopt;
    return "the query takes cells that are no numbers for null, such as " + junk + "; for text, write TEXT(column)";
}

std::vector<std::string> RowHints::flagNotes() const {
    std::vector<std::string> notes;
    notes.reserve(indoor.size() + invalid.size());
    for (const auto& [filter, rows] : indoor)
        notes.push_back("indoor sensors are filtered out, with " + countOf(rows, "reading") +
                        "; to map those, give --filter " + inQuotes(filter));
    for (const auto& [filter, rows] : invalid)
        notes.push_back("readings that are flagged as invalid by " + inQuotes(filter) +
                        " count as missing: " + formatCount(rows));
    return notes;
}

} // namespace isofield
