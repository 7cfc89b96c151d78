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
        // Of the reading. X and Y are also those of a cell's centre, which has lon/lat too.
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
    /// For a column, its place among the readings' further ones.
    double number = 0;
    /// For a column, its name.
    std::string text{};
    std::optional<Area> area{};
    std::vector<Formula> operands{};

    [[nodiscard]] static Formula of(double constant) { return {.kind = Kind::Number, .number = constant}; }
    [[nodiscard]] static Formula of(Op operation, std::vector<Formula> inputs) {
        return {.kind = Kind::Operation, .op = operation, .operands = std::move(inputs)};
    }

    /// Whether it or any part of it is of a kind from `first` to `last`.
    [[nodiscard]] bool uses(Kind first, Kind last) const;
    [[nodiscard]] bool uses(Op operation) const;
    /// As a query would say it.
    [[nodiscard]] std::string describe() const;

    friend bool operator==(const Formula&, const Formula&) = default;
};

} // namespace isofield
