#pragma once

#include "engine/io/formats/rows/layout.h"
#include "engine/model/row_program.h"
#include <set>

namespace isofield {

/// Reads the further columns of a row, and judges it by a query's WHERE. One thread at a time; its arguments must
/// outlive it.
class RowColumns {
public:
    RowColumns(const Layout& layout, const ReadOptions& options, const SensorNames& names);

    void read(Fields fields, SensorId id, Time arrival);

    // These members describe the row that was last read.
    [[nodiscard]] std::span<const double> cells() const { return m_cells; }
    [[nodiscard]] bool hasMeasurement() const { return m_hasMeasurement; }
    /// A column of numbers whose cell is no number and no missing marker.
    [[nodiscard]] std::optional<NumberColumn> junk() const { return m_junk; }
    /// Whether the row fails the condition whatever its time, position and value are.
    [[nodiscard]] bool isUnwanted() const;
    /// 1, 0, or NaN if that takes a value which it lacks.
    [[nodiscard]] double truthFor(const Reading& reading) const;

    /// Adds the places among the options' bare words of those that this row has.
    void noteWords(std::set<std::size_t>& seen) const;

private:
    [[nodiscard]] double codeOf(std::string_view cell);
    [[nodiscard]] double numberIn(std::string_view cell, NumberColumn column);

    const Layout& m_layout;
    const ReadOptions& m_options;
    const SensorNames& m_names;
    std::optional<RowProgram> m_where;
    bool m_needsReading = false;
    bool m_seesNulls = false;
    std::vector<double> m_missingNumbers;
    std::vector<double> m_wordCodes;
    TextMap<double> m_codes; // spares the shared table's lock

    const TextMap<double>::value_type* m_latest = nullptr;

    SensorId m_id = SensorId::None;
    std::vector<double> m_cells;
    bool m_hasMeasurement = false;
    std::optional<NumberColumn> m_junk;
};

/// 1 or 0 for true, yes, on, t, y, 1 and their opposites, in any case.
[[nodiscard]] std::optional<double> parseTruth(std::string_view cell);

} // namespace isofield
