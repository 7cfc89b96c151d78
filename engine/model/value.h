#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace isofield {

/// The base types of what sensors report.
enum class ValueType { Integer, Float, String, Bool, Instant };
inline constexpr const char* valueTypeNames[] = {"integer", "float", "string", "bool", "instant"};

/// One of those, or null. An instant counts microseconds.
using Value = std::variant<std::monostate, std::int64_t, double, std::string, bool>;
using ValueVector = std::vector<Value>;

/// A column that readings carry beyond their id, time, position and value.
///
/// Its cells are doubles, with NaN for null: a bool is 0 or 1, and a string is its code among the feed's names.
struct ColumnSpec {
    /// An instant is the time of arrival, which no source has as a column.
    std::string name;
    ValueType type = ValueType::Float;
    /// It goes into a field, so a row that has it is not missing its value.
    bool measured = false;

    friend bool operator==(const ColumnSpec&, const ColumnSpec&) = default;
};

} // namespace isofield
