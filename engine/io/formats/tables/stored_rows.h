#pragma once

#include "engine/io/formats/tables/table.h"

#include <deque>

namespace isofield {

/// Rows that own their text.
class StoredRows final : public Rows {
public:
    struct Row {
        std::vector<std::string> fields{};
        std::string text{};
        std::size_t line = 0;
        std::string flaw{};
    };

    explicit StoredRows(std::vector<Row> rows) : m_rows{std::move(rows)} {}

    [[nodiscard]] const Record* next() override;

private:
    std::vector<Row> m_rows;
    std::size_t m_next = 0;
    std::vector<std::string_view> m_fields;
    Record m_record;
};

/// A table whose rows are made one after another, on one thread.
class SerialTable : public Table {
public:
    [[nodiscard]] Pieces nextPieces() final;

protected:
    /// Appends some rows, or none. False once there are no more.
    virtual bool produce(std::deque<StoredRows::Row>& rows) = 0;

    /// The rows that were made and not handed out: at least `count`, unless the table ends first.
    std::deque<StoredRows::Row>& lookAhead(std::size_t count);
    /// Fills the head's sample. The header must be known.
    void takeSample();
    /// Takes rows of units or rules off the front.
    void takeUnitsRows();

private:
    std::deque<StoredRows::Row> m_ahead;
    bool m_ended = false;
};

} // namespace isofield
