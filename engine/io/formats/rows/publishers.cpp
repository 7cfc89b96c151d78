#include "engine/io/formats/rows/publishers.h"

#include "engine/base/text.h"
#include "engine/base/toml_table.h"
#include "engine/io/formats/rows/cell_numbers.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <regex>

namespace isofield {
namespace {

constexpr std::array roleKeys{
    "id",        "time",      "date",    "year",          "month",  "day",   "hour",     "minute", "second",
    "longitude", "latitude",  "easting", "northing",      "value",  "unit",  "quantity", "name",   "zone",
    "measured",  "auxiliary", "gateway", "station_label", "series", "coded", "legend"};
static_assert(roleKeys.size() == std::size_t(Role::Legend) + 1);

const TomlTable& table() {
    static constexpr std::pair<std::string_view, std::string_view> files[] = {
#include "publishers.inc"
    };
    static const TomlTable parsed = TomlTable::parse(files[0].second, std::string{files[0].first});
    return parsed;
}

Publisher publisherOf(const TomlTable& row) {
    std::vector<std::string> keys{"source", "when",  "id_parts", "date_order", "missing",    "invalid",
                                  "indoor", "zones", "units",    "scaled",     "zone_advice"};
    keys.insert(keys.end(), roleKeys.begin(), roleKeys.end());
    row.allowOnly(keys);
    const auto wordsOf = [](const TomlTable& owner, const std::string& key) {
        std::string text = owner.has(key) ? owner.text(key) : "";
        std::replace(text.begin(), text.end(), '\n', ' ');
        std::vector<std::string> words = split(text, ' ');
        std::erase(words, "");
        return words;
    };
    Publisher publisher{wordsOf(row, "when"), {}, wordsOf(row, "id_parts"), {}, row.texts("missing"), {}, {}};
    for (std::size_t role = 0; role < roleKeys.size(); ++role)
        if (row.has(roleKeys[role]))
            publisher.names[Role(role)] = wordsOf(row, roleKeys[role]);
    for (std::size_t order = 0; order < std::size(dateOrderNames) && row.has("date_order"); ++order)
        if (row.text("date_order") == dateOrderNames[order])
            publisher.dateOrder = DateOrder(order);
    for (const std::string kind : {"invalid", "indoor"})
        for (const std::string& column : row.has(kind) ? row.table(kind).keys() : std::vector<std::string>{})
            publisher.flags.push_back({column, wordsOf(row.table(kind), column), kind == "indoor"});
    for (const auto& [key, texts] :
         {std::pair{"zones", &publisher.zones}, {"units", &publisher.units}, {"scaled", &publisher.scaled}})
        for (const std::string& name : row.has(key) ? row.table(key).keys() : std::vector<std::string>{})
            (*texts)[name] = row.table(key).text(name);
    publisher.zoneAdvice = row.has("zone_advice") ? row.text("zone_advice") : "";
    return publisher;
}

} // namespace

bool Publisher::Flag::isIn(std::string_view cell) const {
    const std::optional<double> number = parseCellNumber(cell, unprovedMark);
    const std::string text =
        number && std::abs(*number) < 1e9 && *number == int(*number) ? std::to_string(int(*number)) : lowerCase(cell);
    return std::any_of(values.begin(), values.end(),
                       [&](const std::string& value) { return fnmatch(value.c_str(), text.c_str(), 0) == 0; });
}

std::span<const Publisher> publishers() {
    static const std::vector<Publisher> all = [] {
        std::vector<Publisher> rows;
        for (const TomlTable& row : table().tables("publisher"))
            rows.push_back(publisherOf(row));
        return rows;
    }();
    return all;
}

CodedName nameForCode(const std::string& list, const std::string& code) {
    std::vector<std::string> texts = table().table("codes").table(list).texts(code);
    texts.resize(2);
    return {texts[0].empty() ? code : texts[0], texts[1]};
}

std::vector<std::string> headerForRow(std::span<const std::string> cells) {
    static const auto layouts = [] {
        std::vector<std::pair<std::regex, std::vector<std::string>>> rows;
        for (const TomlTable& row : table().tables("headerless")) {
            const std::size_t first = rows.size();
            rows.emplace_back(row.text("row"), row.texts("header"));
            for (const std::string& group : row.texts("optional"))
                for (std::size_t without = first, end = rows.size(); without < end; ++without) {
                    auto with = rows[without];
                    for (const std::string& name : split(group, ','))
                        with.second.push_back(name);
                    rows.push_back(std::move(with));
                }
        }
        return rows;
    }();
    for (const auto& [pattern, header] : layouts)
        if (const std::string row = cells.size() == header.size() ? join({cells.begin(), cells.end()}, "|") : "";
            row.size() < 1000 && std::regex_match(row, pattern))
            return header;
    return {};
}

} // namespace isofield
