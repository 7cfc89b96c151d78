#include "engine/io/formats/rows/column_names.h"

#include "engine/base/text.h"

#include <algorithm>
#include <functional>

namespace isofield {
namespace {

/// A column's name without the unit in brackets at its end, and that unit.
std::pair<std::string_view, std::string_view> splitOffUnit(std::string_view name) {
    constexpr std::pair<std::string_view, std::string_view> brackets[] = {
        {"(", ")"}, {"[", "]"}, {"（", "）"}, {"［", "］"}};
    for (const auto& [open, close] : brackets)
        if (const std::size_t start = name.ends_with(close) ? name.rfind(open) : name.npos; start != name.npos)
            return {name.substr(0, start),
                    name.substr(start + open.size(), name.size() - start - open.size() - close.size())};
    return {name, {}};
}

bool isInNumberedItem(const std::string& path) {
    const std::vector<std::string> parts = split(path, '.');
    return parts.size() > 2 &&
           std::any_of(parts.begin() + 1, parts.end() - 1, [](auto& part) { return isAllDigits(part); });
}

} // namespace

ColumnNames::ColumnNames(std::span<const std::string> header) {
    const std::vector<std::string>& gateways = isofield::publishers().back().names.at(Role::Gateway);
    for (const std::string& name : header) {
        Column& column = m_columns.emplace_back(Column{name, {essenceOf(name)}});
        const std::string_view path = trimmed(splitOffUnit(name).first);
        const std::size_t from = path.size() - std::min<std::size_t>(path.size(), 200);
        for (std::size_t dot = path.find('.', from); dot != path.npos; dot = path.find('.', dot + 1))
            if (dot + 1 < path.size() && path[dot + 1] != ' ')
                column.essences.push_back(essenceOf(path.substr(dot + 1)));
        column.lastWord = essenceOf(path.substr(path.find_last_of(" _-.") + 1));
        column.isAside =
            std::any_of(gateways.begin(), gateways.end(), [&](auto& each) { return column.fit(each) > 0; });
    }
    const auto isThere = [&](const std::string& pattern) { return !matching(pattern, true).empty(); };
    for (const Publisher& publisher : isofield::publishers())
        if (std::all_of(publisher.when.begin(), publisher.when.end(), isThere))
            m_publishers.push_back(&publisher);
}

int ColumnNames::Column::fit(std::string_view pattern) const {
    constexpr std::size_t unmistakable = 8;
    if (pattern.starts_with('*'))
        return pattern.size() > unmistakable ? essences[0].ends_with(pattern.substr(1)) : lastWord == pattern.substr(1);
    for (const std::string& own : essences)
        if (pattern.ends_with('*') ? own.starts_with(pattern.substr(0, pattern.size() - 1)) : own == pattern)
            return &own == essences.data() ? 2 : 1;
    return 0;
}

/// A whole name counts for more than the end of a path.
std::vector<std::size_t> ColumnNames::matching(std::string_view pattern, bool evenAside) const {
    std::vector<std::size_t> whole, partial;
    for (std::size_t column = 0; column < m_columns.size(); ++column)
        if (const int fit = evenAside || !isAside(column) ? m_columns[column].fit(pattern) : 0)
            (fit == 2 ? whole : partial).push_back(column);
    return whole.empty() ? partial : whole;
}

std::vector<std::size_t> ColumnNames::playing(Role role) const {
    for (const Publisher* publisher : m_publishers) {
        const auto names = publisher->names.find(role);
        for (const std::string& wanted :
             names == publisher->names.end() ? std::span<const std::string>{} : names->second) {
            std::vector<std::size_t> found = matching(wanted, false);
            const auto isShallower = [&](std::size_t a, std::size_t b) {
                return m_columns[a].essences.size() < m_columns[b].essences.size();
            };
            // A GeoJSON feature's own id only numbers it.
            if (const auto isProperty =
                    [&](std::size_t column) { return m_columns[column].name.find("properties.") != std::string::npos; };
                found.size() > 1 && std::count_if(found.begin(), found.end(), isProperty) == 1)
                std::erase_if(found, std::not_fn(isProperty));
            // The items of a list beside the rows, such as a list of stations, are not about the row.
            if (const auto isOfItem = [&](std::size_t column) { return isInNumberedItem(m_columns[column].name); };
                found.size() > 1 && role != Role::Value && std::all_of(found.begin(), found.end(), isOfItem))
                found.clear();
            if (!found.empty())
                return publisher->when.empty()
                           ? found
                           : std::vector{*std::min_element(found.begin(), found.end(), isShallower)};
        }
    }
    return {};
}

bool ColumnNames::fits(std::size_t column, Role role) const {
    return std::any_of(m_publishers.begin(), m_publishers.end(), [&](const Publisher* publisher) {
        const auto names = publisher->names.find(role);
        return names != publisher->names.end() &&
               std::any_of(names->second.begin(), names->second.end(),
                           [&](const std::string& pattern) { return m_columns[column].fit(pattern) > 0; });
    });
}

std::string ColumnNames::entryFor(std::size_t column, std::map<std::string, std::string> Publisher::*list) const {
    for (const Publisher* publisher : m_publishers)
        for (const auto& [pattern, entry] : publisher->*list)
            if (m_columns[column].fit(pattern) > 0)
                return entry;
    return {};
}

std::optional<std::size_t> ColumnNames::companionOf(std::size_t column, const std::string& word) const {
    const std::string name = withoutUnit(m_columns[column].name), leaf = name.substr(name.rfind('.') + 1);
    const bool isInObject = leaf != name && (leaf == "value" || word.starts_with("unit"));
    for (const std::string& stem :
         {m_columns[column].name, name, name.substr(0, isInObject ? name.rfind('.') : name.size())})
        for (const std::string wanted = essenceOf(stem + word); const Column& other : m_columns)
            if (other.essences[0] == wanted && wanted != word)
                return std::size_t(&other - m_columns.data());
    return std::nullopt;
}

std::vector<std::size_t> ColumnNames::called(std::string_view name) const {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < m_columns.size(); ++column)
        if (m_columns[column].name == name)
            found.push_back(column);
    if (!found.empty() || essenceOf(name).empty())
        return found;
    found = matching(essenceOf(name), true);
    std::erase_if(found,
                  [&](std::size_t c) { return !unitIn(name).empty() && unitIn(name) != unitIn(m_columns[c].name); });
    return found;
}

bool isNameFor(Role role, const std::string& name) {
    return !ColumnNames{{&name, 1}}.playing(role).empty();
}

std::string essenceOf(std::string_view name) {
    std::string essence = lowerCase(plainDigits(splitOffUnit(name).first));
    std::erase_if(essence, [](char c) { return !isDigit(c) && !(c >= 'a' && c <= 'z') && (c & 0x80) == 0; });
    return essence;
}

std::string unitIn(std::string_view name) {
    return std::string{trimmed(splitOffUnit(name).second)};
}

std::string withoutUnit(std::string_view name) {
    return std::string{trimmed(splitOffUnit(name).first)};
}

std::string listNames(std::span<const std::string> names) {
    constexpr std::size_t most = 40;
    std::vector<std::string> quoted;
    for (const std::string& name : names.first(std::min(names.size(), most)))
        quoted.push_back(inQuotes(name));
    return join(quoted) + (names.size() > most ? " and " + formatCount(names.size() - most) + " more" : "");
}

} // namespace isofield
