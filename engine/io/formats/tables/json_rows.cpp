#include "engine/io/formats/tables/json_rows.h"

#include "engine/base/text.h"

#include <simdjson.h>

namespace isofield {
namespace {

namespace json = simdjson::ondemand;

constexpr std::size_t longestPath = 512;

/// The cells of an object, and the objects of the one list in it that makes rows.
struct Branch {
    std::vector<JsonCell> cells;
    std::vector<Branch> rows;
    std::string rowsPath;
};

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
    explicit Parser(const ReadOptions& options) : m_wanted{options.value, options.time, options.x, options.id} {}

    Branch parse(std::string_view message) {
        m_text = message;
        m_text.reserve(m_text.size() + simdjson::SIMDJSON_PADDING);
        json::document document = m_parser.iterate(m_text.data(), m_text.size(), m_text.capacity());
        if (document.is_scalar())
            throw BadJson{"the JSON holds no object"};
        Branch root;
        m_sawEmptyList = false;
        walk(document.get_value(), "", root, 0);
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
        std::size_t index = 0;
        bool makesRows = false;
        for (json::value item : list.get_array()) {
            json::json_type type = json::json_type::null;
            if (index == 0 && item.type().get(type) == simdjson::SUCCESS && type == json::json_type::object &&
                !isWanted(below(path, "0")) &&
                (branch.rows.empty() || (isWanted(path) && !isWanted(branch.rowsPath)))) {
                makesRows = true;
                branch.rows.clear();
                branch.rowsPath = path;
            }
            if (makesRows)
                walk(item, path, branch.rows.emplace_back(), depth + 1);
            else
                walk(item, below(path, std::to_string(index)), branch, depth + 1);
            ++index;
        }
        m_sawEmptyList = m_sawEmptyList || (index == 0 && depth == 0);
    }

    std::vector<std::string> m_wanted;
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
    if (!m_parser->sawEmptyList())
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
