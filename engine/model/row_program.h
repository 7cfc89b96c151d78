#pragma once

#include "engine/model/formula.h"
#include "engine/model/reading.h"

namespace isofield {

/// The inputs of a formula for one reading or cell. NaN is null.
struct RowView {
    SensorId id = SensorId::None;
    double micros = NAN;
    Point position{NAN, NAN};
    double value = NAN;
    std::span<const double> columns{};
    Point lonLat{NAN, NAN};
};

/// A formula compiled for one feed. Threads may share one.
class RowProgram {
public:
    /// Compiles `formula` for readings whose positions are in `crs`.
    RowProgram(const Formula& formula, const SensorNames& names, const Crs& crs);

    [[nodiscard]] double operator()(const RowView& row) const;
    /// Evaluates the formula for the readings from `begin` up to `end`.
    [[nodiscard]] std::vector<double> over(const ReadingBatch& batch, std::size_t begin, std::size_t end) const;
    /// The readings for which the formula is true.
    [[nodiscard]] ReadingBatch filter(const ReadingBatch& batch, std::size_t begin, std::size_t end) const;

private:
    Formula::Kind m_kind;
    Op m_op;
    double m_number;
    std::optional<Area> m_area;
    std::vector<double> m_choices; // sorted
    std::vector<RowProgram> m_operands;
};

/// A string's code as the number that a column holds; null for the empty string.
[[nodiscard]] inline double cellOf(SensorId code) {
    return code == SensorId::None ? NAN : double(std::uint32_t(code));
}

} // namespace isofield
