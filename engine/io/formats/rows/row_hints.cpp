#include "engine/io/formats/rows/row_hints.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"

namespace isofield {

void RowHints::remember(std::set<std::string, std::less<>>& examples, std::string_view text) {
    if (!text.empty() && examples.size() < mostExamples && !examples.contains(text))
        examples.insert(validUtf8(text.substr(0, 100)));
}

void RowHints::add(const RowHints& other) {
    for (const std::string& name : other.units)
        remember(units, name);
    for (const std::string& value : other.filteredOut)
        remember(filteredOut, value);
    if (unitColumn.empty())
        unitColumn = other.unitColumn;
    if (quantity.empty())
        quantity = other.quantity;

    if (junk.empty())
        junk = other.junk;
    wordsSeen.insert(other.wordsSeen.begin(), other.wordsSeen.end());
}

std::string RowHints::unit(const ReadOptions& options) const {
    // Once scaled, the values are no longer in the source's unit.
    return options.unit.value_or(units.size() == 1 && options.scale == 1 ? *units.begin() : "");
}

std::optional<std::string> RowHints::wordsWarning(const ReadOptions& options) const {
    for (std::size_t i = 0; i < options.bareWords.size(); ++i)
        if (const BareWord& word = options.bareWords[i]; !wordsSeen.contains(i))
            return inQuotes(word.text) +
                   " is no column, so the query takes it for a string, but no row has it as its " +
                   inQuotes(word.column ? options.columns[*word.column].name : "id") +
                   "; check its spelling and its case";
    return std::nullopt;
}

std::optional<std::string> RowHints::junkWarning() const {
    if (junk.empty())
        return std::nullopt;
    return "the query takes cells that are no numbers for null, such as " + junk + "; for text, write TEXT(column)";
}

std::optional<std::string> RowHints::unitsWarning(const ReadOptions& options) const {
    // Several queries may each pick their own.
    if (units.size() < 2 || (options.where && options.where->op == Op::Or && !options.columns.empty()))
        return std::nullopt;
    return "the values are in different units (" + join({units.begin(), units.end()}) + ") but are mapped as one; " +
           (unitColumn.empty() ? "give only the sources of one unit"
                               : "pick one, as in --filter " + inQuotes(unitColumn + "=" + *units.begin()));
}

} // namespace isofield
