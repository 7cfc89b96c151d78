#pragma once

#include "engine/model/value.h"
#include <optional>

namespace isofield {

/// What is known of a stream's columns before it is read.
struct StreamSchema {
    struct Column {
        std::string name;
        /// The column's type; nullopt if its first cells do not reveal it.
        std::optional<ValueType> type{};
        std::string unit{};
    };

    /// Whether the columns are known. False for a source that reveals them only as it is read.
    bool known = false;
    std::vector<Column> columns{};
    // The columns that hold the id, the time and the value, if any.
    std::string id{};
    std::string time{};
    std::string value{};
    /// The source gives ready-made readings, as a demo or a recording does. Their position is called lon/lat, or x and
    /// y.
    bool finished = false;
};

} // namespace isofield
