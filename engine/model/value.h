#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace isofield {

/// The base types of what sensors report.
enum class ValueType { Integer, Float, String, Bool, Instant };
inline constexpr const char* valueTypeNames[] = {"integer", "float", "string", "bool", "instant"};

/// A value of one of the base types, or null. An instant counts microseconds.
using Value = std::variant<std::monostate, std::int64_t, double, std::string, bool>;
using ValueVector = std::vector<Value>;

/// A column that readings carry beyond their id, time, position and value.
///
///  A column's cells are doubles, with NaN for null: a bool is 0 or 1, and a string is its code among the feed's names.
struct ColumnSpec {
    /// The column's name. A column of type Instant is the time of arrival, which is in no source.
    std::string name;
    ValueType type = ValueType::Float;
    /// The column feeds a field, so a row that has it does not count as missing its value.
    bool measured = false;

    friend bool operator==(const ColumnSpec&, const ColumnSpec&) = default;
};

} // namespace isofield
