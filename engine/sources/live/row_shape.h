#pragma once

#include "engine/io/formats/rows/row_parser.h"

namespace isofield {

/// What all rows of one live source are read with.
struct DecodeContext {
    std::string source;
    ReadOptions options;
    std::shared_ptr<const StationList> stations;
    SensorNames& names;
    NoticeSink notice;
    std::function<void(const std::vector<std::string>&)> sawColumns = [](const std::vector<std::string>&) {};

    /// Of the feed.
    [[nodiscard]] Crs crs() const { return options.crs.value_or(stations ? stations->crs() : Crs{}); }

    /// Counts the changes after which rows must be laid out anew.
    int generation = 0;
    /// When the rows in hand arrived.
    Time now{};
    /// What the source measures, and the column that first said so.
    std::string quantity{};
    std::string valueColumn{};
};

/// The rows under one header, or the JSON messages with one set of paths.
///
/// Its layout is worked out from the first rows that allow it. Until then each row is rejected with the reason.
class RowShape {
public:
    enum class Origin { Header, Implied, Json };

    /// `context` must outlive it.
    RowShape(TableHead head, Origin origin, DecodeContext& context);

    [[nodiscard]] const TableHead& head() const { return m_head; }
    [[nodiscard]] bool isLaidOut() const { return m_laidOut; }
    /// Takes the row below the header if it holds units.
    bool takeUnits(const Record& record);
    /// Rows that come with the next one, and help to work out the layout.
    void sample(const Record& record);

    void parse(const Record& record, ParsedRows& out) {
        if ((m_parser && m_generation == m_context.generation) || prepare(record, out)) [[likely]] {
            m_parser->setArrival(m_context.now);
            m_parser->parse(record, out);
        }
    }

    /// As `RowParser::parsePlain`.
    [[nodiscard]] LineRange parsePlain(std::string_view lines, ParsedRows& out) {
        if (!m_parser || m_generation != m_context.generation)
            return {};
        m_parser->setArrival(m_context.now);
        return m_parser->parsePlain(lines, out);
    }

private:
    void takeOptions();
    bool prepare(const Record& record, ParsedRows& out);
    void layOut(TableHead head);
    void checkQuantity();

    TableHead m_head;
    Origin m_origin;
    DecodeContext& m_context;
    ReadOptions m_options;
    int m_generation = 0;
    Layout m_layout;
    bool m_laidOut = false;
    std::optional<RowParser> m_parser;
    std::string m_fault;
    std::uint64_t m_refused = 0;
};

} // namespace isofield
