#pragma once

#include "engine/io/formats/tables/json_rows.h"
#include "engine/sources/live/row_shape.h"
#include <map>

namespace isofield {

/// Turns lines of CSV, JSON or a bGeigie log into readings. One thread at a time.
class LineDecoder {
public:
    /// What a run of lines has shown so far.
    struct Thread {
        std::shared_ptr<RowShape> shape{};
        std::size_t line = 0;
        bool justBelowHeader = false;
        bool hadRows = false;
        /// The start of a JSON value that is spread over indented lines.
        std::string spread{};
    };

    /// `context` must outlive it.
    explicit LineDecoder(DecodeContext& context);

    /// Takes whole lines. `topic` can be read as a column of JSON.
    void decode(std::string_view lines, Thread& thread, std::string_view topic, ParsedRows& out);
    /// No more lines will come.
    static void finish(Thread& thread, ParsedRows& out);
    /// Takes one JSON value. If that is faulty it returns why, and counts nothing.
    [[nodiscard]] std::string decodeJson(const Record& message, std::string_view topic, ParsedRows& out);

private:
    /// Returns where the first line starts that is not for the thread's shape.
    std::size_t decodeRows(std::string_view lines, std::size_t offset, Thread& thread, ParsedRows& out);
    /// False if the line is no part of the value that is spread.
    bool goOnSpreading(std::string_view line, Thread& thread, ParsedRows& out);
    void decodeLine(std::string_view line, Thread& thread, std::string_view topic, ParsedRows& out);
    void decodeBGeigie(const Record& line, ParsedRows& out);
    [[nodiscard]] std::optional<TableHead> headerIn(std::string_view line, bool expected) const;
    [[nodiscard]] std::optional<TableHead> impliedHeader(std::string_view line) const;
    std::shared_ptr<RowShape> shapeFor(TableHead head, RowShape::Origin origin);

    DecodeContext& m_context;
    JsonRows m_json;
    bool m_wantsTopic;
    std::map<std::string, std::shared_ptr<RowShape>> m_shapes;
    std::shared_ptr<RowShape> m_lastJson;
    std::vector<std::string_view> m_fields;
};

} // namespace isofield
