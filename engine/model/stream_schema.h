#pragma once

#include "engine/model/value.h"
#include <optional>

namespace isofield {

/// What is known of a stream's columns before it is read.
struct StreamSchema {
    struct Column {
        std::string name;
        /// Nullopt where its first cells do not tell.
        std::optional<ValueType> type{};
        std::string unit{};
    };

    /// False for a source that shows its columns only as it goes.
    bool known = false;
    std::vector<Column> columns{};
    // The columns that play these roles, if any.
    std::string id{};
    std::string time{};
    std::string value{};
    /// Its readings are finished, as in a demo or a recording: lon/lat or x and y are their position.
    bool finished = false;
};

} // namespace isofield
