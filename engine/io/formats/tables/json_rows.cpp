#include "engine/io/formats/tables/json_rows.h"

#include "engine/base/text.h"
#include "engine/io/formats/rows/cell_times.h"
#include "engine/io/formats/rows/column_names.h"

#include <algorithm>
#include <simdjson.h>
#include <utility>

namespace isofield {
namespace {

namespace json = simdjson::ondemand;

constexpr std::size_t longestPath = 512;

constexpr std::size_t longestSeries = 1'000'000;

/// The cells of an object, and the rows that it holds.
struct Branch {
    struct List {
        std::string path;
        std::vector<Branch> rows{};
        /// The rows were lists, and their cells are still numbered.
        bool isOfLists = false;
    };
    /// A list of numbers or strings, which came after `place` cells.
    struct Series {
        std::string path;
        std::size_t place = 0;
        std::vector<std::string> texts{};
    };

    std::vector<JsonCell> cells;
    std::vector<Branch> rows;
    // Until the object has been settled.
    std::vector<List> lists;
    std::vector<Series> series;
};

std::string parentOf(const std::string& path) {
    return path.substr(0, path.rfind('.') + 1);
}

std::string leafOf(const std::string& path) {
    return path.substr(path.rfind('.') + 1);
}

bool isWordOf(std::string_view words, const std::string& word) {
    return words.find(" " + lowerCase(word) + " ") != words.npos;
}

/// What a row and its first inner row hold, as bits: a number (1), a time by name (2) and a value by name (4).
unsigned contentsOf(const Branch& row) {
    unsigned contents = row.rows.empty() ? 0 : contentsOf(row.rows[0]);
    for (const JsonCell& cell : row.cells) {
        const std::string name = lowerCase(leafOf(cell.path));
        contents |= (parseNumber(cell.text) ? 1U : 0U) | (name.find("time") != std::string::npos ? 2U : 0U) |
                    (isWordOf(" value result ", name) ? 4U : 0U);
    }
    return contents;
}

/// How much a row looks like a reading: 3 with a time and a value, 2 with either, and 1 with only some number.
int promiseOf(const Branch& row) {
    const unsigned contents = contentsOf(row);
    return contents >= 6 ? 3 : int(std::min(contents, 2U));
}

bool hasPosition(const Branch& row) {
    return std::any_of(row.cells.begin(), row.cells.end(),
                       [](const JsonCell& cell) { return isNameFor(Role::Longitude, cell.path); });
}

/// Puts all cells of `from` into `into`, with `number` after the first `at` bytes of their paths.
void addNumbered(Branch& from, std::size_t at, const std::string& number, Branch& into) {
    for (JsonCell& cell : from.cells)
        if (into.cells.size() < JsonRows::mostCells)
            into.cells.push_back({cell.path.insert(std::min(at, cell.path.size()), number), std::move(cell.text)});
    if (!from.rows.empty())
        addNumbered(from.rows[0], at, number, into);
}

/// Gives the cells of a list of lists the names of the list beside it. False if there is none.
bool nameCells(Branch::List& list, Branch& branch) {
    const auto seriesCalled = [&](std::string_view words) {
        return std::find_if(branch.series.begin(), branch.series.end(), [&](const Branch::Series& each) {
            return parentOf(each.path) == parentOf(list.path) && isWordOf(words, leafOf(each.path));
        });
    };
    const auto names = seriesCalled(" fields columns columnnames header headers "),
               units = seriesCalled(" columnunits units ");
    if (names == branch.series.end())
        return false;
    for (std::size_t i = 0; units != branch.series.end() && i < std::min(names->texts.size(), units->texts.size()); ++i)
        if (!units->texts[i].empty())
            names->texts[i] += " (" + units->texts[i] + ")";
    for (Branch& row : list.rows)
        for (std::size_t i = 0; i < std::min(row.cells.size(), names->texts.size()); ++i)
            row.cells[i].path = parentOf(list.path) + names->texts[i].substr(0, longestPath);
    // The other lists of that length describe the columns too.
    std::erase_if(branch.series, [&, count = names->texts.size()](const Branch::Series& each) {
        return parentOf(each.path) == parentOf(list.path) && each.texts.size() == count;
    });
    return true;
}

/// Makes rows of the lists that are as long as one of times or positions beside them.
void zipSeries(Branch& branch) {
    const auto isAxis = [](const Branch::Series& each) {
        const std::string name = leafOf(each.path);
        return isNameFor(Role::Time, name) || isNameFor(Role::Date, name) || isNameFor(Role::Longitude, name);
    };
    const auto axis = branch.series.size() < 2 ? branch.series.end()
                                               : std::find_if(branch.series.begin(), branch.series.end(), isAxis);
    if (axis == branch.series.end())
        return;
    Branch::List list{axis->path, std::vector<Branch>(axis->texts.size())};
    const auto isParallel = [&](const Branch::Series& each) {
        return each.texts.size() == list.rows.size() && parentOf(each.path) == parentOf(list.path);
    };
    if (std::count_if(branch.series.begin(), branch.series.end(), isParallel) < 2)
        return;
    for (Branch::Series& each : branch.series)
        for (std::size_t i = 0; i < (isParallel(each) ? list.rows.size() : 0); ++i)
            list.rows[i].cells.push_back({each.path, std::move(each.texts[i])});
    std::erase_if(branch.series, isParallel);
    branch.lists.push_back(std::move(list));
}

class BadJson final : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

void visitRows(const Branch& branch, std::vector<const JsonCell*>& cells, const JsonRows::Visit& visit) {
    const std::size_t outer = cells.size();
    for (const JsonCell& cell : branch.cells)
        cells.push_back(&cell);
    if (branch.rows.empty())
        visit(cells);
    for (const Branch& row : branch.rows)
        visitRows(row, cells, visit);
    cells.resize(outer);
}

} // namespace

/// simdjson's On Demand side hands numbers over as text, so a NaN or a huge integer costs only its own cell.
class JsonRows::Parser {
public:
    explicit Parser(const ReadOptions& options)
        : m_wanted{options.value, options.time, options.x, options.id}, m_listsStations{options.listsStations} {
        for (const ColumnSpec& column : options.columns)
            m_named.push_back(column.name);
        for (const RowFilter& filter : options.filters)
            m_named.push_back(filter.column);
        m_named.insert(m_named.end(), m_wanted.begin(), m_wanted.end());
    }

    Branch parse(std::string_view message) {
        m_text = message;
        m_text.reserve(m_text.size() + simdjson::SIMDJSON_PADDING);
        json::document document = m_parser.iterate(m_text.data(), m_text.size(), m_text.capacity());
        if (document.is_scalar())
            throw BadJson{"the JSON holds no object"};
        Branch root;
        m_sawEmptyList = false;
        walk(document.get_value(), "", root, 0);
        settle(root);
        if (const char* rest = nullptr; document.current_location().get(rest) == simdjson::SUCCESS)
            throw BadJson{"more text follows the end of the JSON"};
        return root;
    }

    /// Whether the message was an empty list, like the answer of a server that has nothing to report.
    [[nodiscard]] bool sawEmptyList() const { return m_sawEmptyList; }

private:
    [[nodiscard]] bool isWanted(const std::string& path) const {
        return std::any_of(m_wanted.begin(), m_wanted.end(), [&](auto& name) { return name.starts_with(path + "."); });
    }

    /// Whether the options name an item of this list by its number.
    [[nodiscard]] bool isNumbered(const std::string& path) const {
        return std::any_of(m_named.begin(), m_named.end(), [&](const std::string& name) {
            return name.size() > path.size() + 1 && name.starts_with(path) && name[path.size()] == '.' &&
                   isDigit(name[path.size() + 1]);
        });
    }

    static std::string below(const std::string& path, std::string_view key) {
        if (path.size() + key.size() > longestPath)
            throw BadJson{"a path in the JSON is longer than " + std::to_string(longestPath) + " bytes"};
        return (path.empty() ? "" : path + ".").append(key);
    }

    void walk(json::value value, const std::string& path, Branch& branch, int depth) {
        if (depth >= deepestNesting)
            throw BadJson{"the JSON is nested more than " + std::to_string(deepestNesting) + " deep"};
        json::json_type type = json::json_type::number;
        if (value.type().get(type) != simdjson::SUCCESS)
            type = json::json_type::number; // NaN or Infinity, as Python writes them
        if (type == json::json_type::object) {
            for (json::field field : value.get_object()) {
                const std::string inner = below(path, field.unescaped_key().value());
                walk(field.value(), inner, branch, depth + 1);
            }
        } else if (type == json::json_type::array) {
            walkList(value, path, branch, depth);
        } else if (branch.cells.size() < mostCells) {
            branch.cells.push_back({path, textOf(value, type)});
        }
    }

    static std::string textOf(json::value& value, json::json_type type) {
        if (type == json::json_type::string)
            return std::string{trimmed(value.get_string().value())};
        const std::string_view raw = value.raw_json_token(), token = raw.substr(0, raw.find_last_not_of(" \t\r\n") + 1);
        if (token.empty() || std::string_view{",:]}"}.find(token[0]) != token.npos)
            throw BadJson{"a value is missing from the JSON"};
        return std::string{token == "null" ? "" : token};
    }

    void walkList(json::value& list, const std::string& path, Branch& branch, int depth) {
        enum class Kind { Numbered, Rows, RowsOfLists, Series };
        Kind kind = Kind::Numbered;
        Branch::List rows{path};
        Branch::Series series{path, branch.cells.size()};
        std::size_t index = 0;
        for (json::value item : list.get_array()) {
            json::json_type type = json::json_type::number;
            if (item.type().get(type) != simdjson::SUCCESS)
                type = json::json_type::number;
            const bool isScalar = type != json::json_type::object && type != json::json_type::array;
            if (index == 0 && !isNumbered(path))
                kind = isScalar                                               ? Kind::Series
                       : type == json::json_type::object                      ? Kind::Rows
                       : isWordOf(" data values rows records ", leafOf(path)) ? Kind::RowsOfLists
                                                                              : Kind::Numbered;
            if (kind == Kind::Series && isScalar) {
                if (series.texts.size() == longestSeries)
                    throw BadJson{"a list in the JSON has over " + countOf(longestSeries, "item")};
                series.texts.resize(index);
                series.texts.push_back(textOf(item, type));
            } else if (kind == Kind::Rows || kind == Kind::RowsOfLists) {
                walk(item, path, rows.rows.emplace_back(), depth + 1);
                kind == Kind::Rows ? settle(rows.rows.back()) : numberSeries(rows.rows.back());
            } else {
                walk(item, below(path, std::to_string(index)), branch, depth + 1);
            }
            ++index;
        }
        rows.isOfLists = kind == Kind::RowsOfLists;
        if (kind == Kind::Series && branch.series.size() < mostCells)
            branch.series.push_back(std::move(series));
        else if (!rows.rows.empty() && branch.lists.size() < mostCells)
            branch.lists.push_back(std::move(rows));
        m_sawEmptyList =
            m_sawEmptyList || (index == 0 && (depth == 0 || (depth == 1 && path == "data" && !branch.series.empty())));
    }

    static void numberSeries(Branch& branch) {
        std::size_t added = 0;
        for (Branch::Series& each : std::exchange(branch.series, {}))
            for (std::size_t i = 0; i < each.texts.size() && branch.cells.size() < mostCells; ++i)
                branch.cells.insert(branch.cells.begin() + std::ptrdiff_t(each.place + added++),
                                    {below(each.path, std::to_string(i)), std::move(each.texts[i])});
    }

    /// Decides which of an object's lists makes its rows.
    void settle(Branch& branch) const {
        for (Branch::List& list : branch.lists)
            list.isOfLists = list.isOfLists && !nameCells(list, branch);
        zipSeries(branch);
        numberSeries(branch);
        std::optional<std::tuple<bool, int, std::size_t>> best;
        Branch::List* chosen = nullptr;
        // Rows of a list beside the value would only repeat it.
        const bool hasValue = !branch.lists.empty() && !m_wanted[0].empty() &&
                              std::any_of(branch.cells.begin(), branch.cells.end(),
                                          [&](const JsonCell& cell) { return cell.path == m_wanted[0]; });
        for (Branch::List& list : branch.lists) {
            if (list.isOfLists || list.rows.empty() ||
                (!isWanted(list.path) && (hasValue || isNameOfGateways(list.path))))
                continue;
            const int promise = branch.lists.size() == 1                       ? 0
                                : m_listsStations && hasPosition(list.rows[0]) ? 4
                                                                               : promiseOf(list.rows[0]);
            if (const std::tuple rank{isWanted(list.path), promise, promise >= 2 ? list.rows.size() : 0}; rank > best) {
                best = rank;
                chosen = &list;
            }
        }
        if (chosen) {
            branch.rows = std::exchange(chosen->rows, {});
            dropOuterTimes(branch);
            if (m_listsStations) // any other list is of readings
                branch.lists.clear();
        }
        for (Branch::List& list : branch.lists)
            if (list.rows.size() == 1 && !list.isOfLists && !isNameOfGateways(list.path))
                addNumbered(std::exchange(list.rows, {})[0], 0, "", branch);
        for (Branch::List& list : std::exchange(branch.lists, {}))
            for (std::size_t i = 0; i < list.rows.size(); ++i)
                addNumbered(list.rows[i], list.path.size(), "." + std::to_string(i), branch);
    }

    /// A time round a list of rows with times of their own, or round GeoJSON's features, is that of the whole answer.
    void dropOuterTimes(Branch& branch) const {
        const auto isTime = [](const JsonCell& cell) {
            return cell.text.size() >= 10 && isDigit(cell.text[0]) &&
                   (looksLikeDate(cell.text) || parseTime(cell.text)) && isNameFor(Role::Time, leafOf(cell.path));
        };
        bool hasOwn = std::any_of(branch.cells.begin(), branch.cells.end(),
                                  [](const JsonCell& cell) { return cell.text == "FeatureCollection"; });
        for (const Branch* row = &branch; !row->rows.empty();) {
            row = row->rows.data();
            hasOwn = hasOwn || std::any_of(row->cells.begin(), row->cells.end(), isTime);
        }
        if (hasOwn)
            std::erase_if(branch.cells, [&](const JsonCell& cell) {
                return isTime(cell) && std::count(m_named.begin(), m_named.end(), cell.path) == 0;
            });
    }

    [[nodiscard]] bool isNameOfGateways(const std::string& path) const {
        if (m_gatewayPaths.size() > mostCells)
            m_gatewayPaths.clear();
        const auto [known, isNew] = m_gatewayPaths.try_emplace(path);
        return known->second = isNew ? ColumnNames{{&path, 1}}.isAside(0) : known->second;
    }

    mutable std::map<std::string, bool> m_gatewayPaths;
    std::vector<std::string> m_named;
    std::vector<std::string> m_wanted;
    bool m_listsStations;
    json::parser m_parser;
    std::string m_text;
    bool m_sawEmptyList = false;
};

JsonRows::JsonRows(const ReadOptions& options) : m_parser{std::make_unique<Parser>(options)} {}

JsonRows::~JsonRows() = default;

std::string JsonRows::parse(std::string_view message, const Visit& visit) {
    Branch root;
    try {
        root = m_parser->parse(message);
    } catch (const simdjson::simdjson_error&) {
        return "the text is not valid JSON";
    } catch (const BadJson& fault) {
        return fault.what();
    }
    std::vector<const JsonCell*> cells;
    if (!m_parser->sawEmptyList() || !root.rows.empty())
        visitRows(root, cells, visit);
    return {};
}

std::string describeCells(const std::vector<const JsonCell*>& cells) {
    std::string text;
    for (std::size_t i = 0; i < cells.size() && text.size() < 1024; ++i)
        text.append(i ? " " : "").append(cells[i]->path).append("=").append(cells[i]->text, 0, 256);
    return text;
}

} // namespace isofield
