#pragma once

#include "engine/geo/area.h"
#include "engine/model/operation.h"
#include "engine/model/value.h"
#include <optional>

namespace isofield {

/// An expression over one reading or one place, as a plain value. By default it is the reading's value.
struct Formula {
    enum class Kind {
        Number,
        Text,
        // These kinds read a part of the reading. X, Y, Lon and Lat also apply to a cell's centre.
        Value,
        Id,
        Time,
        X,
        Y,
        Lon,
        Lat,
        Column,
        /// Whether the position is in `area`.
        Inside,
        /// Whether the first operand is among the others, which are constants.
        OneOf,
        Operation,
    };

    Kind kind = Kind::Value;
    Op op = Op::Add;
    /// A constant's value or, for a column, its index among the readings' further columns.
    double number = 0;
    /// A string constant or, for a column, its name.
    std::string text{};
    std::optional<Area> area{};
    std::vector<Formula> operands{};

    [[nodiscard]] static Formula of(double constant) { return {.kind = Kind::Number, .number = constant}; }
    [[nodiscard]] static Formula of(Op operation, std::vector<Formula> inputs) {
        return {.kind = Kind::Operation, .op = operation, .operands = std::move(inputs)};
    }

    /// Whether the formula or any part of it is of a kind from `first` to `last`.
    [[nodiscard]] bool uses(Kind first, Kind last) const;
    [[nodiscard]] bool uses(Op operation) const;
    /// The formula in the syntax of a query.
    [[nodiscard]] std::string describe() const;

    friend bool operator==(const Formula&, const Formula&) = default;
};

} // namespace isofield
