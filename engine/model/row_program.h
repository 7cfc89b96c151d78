#pragma once

#include "engine/model/formula.h"
#include "engine/model/reading.h"

namespace isofield {

/// What a formula can see. NaN is null.
struct RowView {
    SensorId id = SensorId::None;
    double micros = NAN;
    Point position{NAN, NAN};
    double value = NAN;
    std::span<const double> columns{};
    Point lonLat{NAN, NAN};
};

/// A formula made ready for one feed. Threads may share one.
class RowProgram {
public:
    /// Positions are in `crs`.
    RowProgram(const Formula& formula, const SensorNames& names, const Crs& crs);

    [[nodiscard]] double operator()(const RowView& row) const;
    /// For the readings from `begin` up to `end`.
    [[nodiscard]] std::vector<double> over(const ReadingBatch& batch, std::size_t begin, std::size_t end) const;
    /// The readings for which it is true.
    [[nodiscard]] ReadingBatch filter(const ReadingBatch& batch, std::size_t begin, std::size_t end) const;

private:
    Formula::Kind m_kind;
    Op m_op;
    double m_number;
    std::optional<Area> m_area;
    std::vector<double> m_choices; // sorted
    std::vector<RowProgram> m_operands;
};

/// A string as a cell; null if it is empty.
[[nodiscard]] inline double cellOf(SensorId code) {
    return code == SensorId::None ? NAN : double(std::uint32_t(code));
}

} // namespace isofield
