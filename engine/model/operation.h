#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace isofield {

/// The operations that apply to the cells of rasters and to the columns of readings alike.
enum class Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Greatest,
    Least,
    Coalesce,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    // The operations from here on take one operand.
    Negate,
    Not,
    IsNull,
    Abs,
    Log10,
    Ln,
    Exp,
    Sqrt,
    Floor,
    Ceil,
    Round,
    ToFloat32,
};

/// The operations' names, in the order of the enumeration.
inline constexpr std::array opNames{"+",        "-",   "*",    "/",     "POWER",   "GREATEST", "LEAST",
                                    "COALESCE", "<",   "<=",   ">",     ">=",      "=",        "!=",
                                    "AND",      "OR",  "-",    "NOT",   "IS NULL", "ABS",      "LOG10",
                                    "LN",       "EXP", "SQRT", "FLOOR", "CEIL",    "ROUND",    "FLOAT32"};

[[nodiscard]] constexpr const char* nameOf(Op op) {
    return opNames.at(std::size_t(op));
}
[[nodiscard]] constexpr bool isUnary(Op op) {
    return op >= Op::Negate;
}
[[nodiscard]] constexpr bool isComparison(Op op) {
    return op >= Op::Less && op <= Op::NotEqual;
}

/// Applies an operation. NaN is no data or null, and a truth is 0 or 1. No data gives no data, unless the other operand
/// decides alone, and so does a result that is not finite.
template <class Number>
[[nodiscard]] [[gnu::always_inline]] inline Number operate(Op op, Number a, Number b) {
    constexpr Number none = std::numeric_limits<Number>::quiet_NaN();
    const auto finite = [](Number x) { return std::abs(x) <= std::numeric_limits<Number>::max() ? x : none; };
    const auto known = [&](Number x) { return std::isunordered(a, b) ? none : x; };
    switch (op) {
    case Op::Add: return finite(a + b);
    case Op::Subtract: return finite(a - b);
    case Op::Multiply: return finite(a * b);
    case Op::Divide: return finite(a / b);
    case Op::Power: return known(finite(std::pow(a, b)));
    case Op::Greatest: return known(std::max(a, b));
    case Op::Least: return known(std::min(a, b));
    case Op::Coalesce: return finite(std::isnan(a) ? b : a);
    case Op::Less: return known(a < b);
    case Op::LessOrEqual: return known(a <= b);
    case Op::Greater: return known(a > b);
    case Op::GreaterOrEqual: return known(a >= b);
    case Op::Equal: return known(a == b);
    case Op::NotEqual: return known(a != b);
    case Op::And: return a == 0 || b == 0 ? 0 : known(1);
    case Op::Or: return a == 1 || b == 1 ? 1 : known(0);
    case Op::Negate: return finite(-a);
    case Op::Not: return finite(1 - a);
    case Op::IsNull: return std::isnan(a);
    case Op::Abs: return finite(std::abs(a));
    case Op::Log10: return finite(std::log10(a));
    case Op::Ln: return finite(std::log(a));
    case Op::Exp: return finite(std::exp(a));
    case Op::Sqrt: return finite(std::sqrt(a));
    case Op::Floor: return finite(std::floor(a));
    case Op::Ceil: return finite(std::ceil(a));
    case Op::Round: return finite(std::round(a));
    case Op::ToFloat32: return std::abs(a) <= std::numeric_limits<float>::max() ? float(a) : a;
    }
    return none;
}

} // namespace isofield
