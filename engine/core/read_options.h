#pragma once

#include "engine/core/crs.h"

#include <optional>
#include <string>
#include <vector>

namespace isofield {

/// How the rows of a source become readings. Whatever is empty is recognised from the source.
struct ReadOptions {
    std::string id;
    /// One column, or a date's and a time of day's with a comma between.
    std::string time;
    std::string x;
    std::string y;
    std::string value;
    std::optional<Crs> crs;
    std::string timezone;
    std::optional<char> decimalMark;
    std::optional<std::string> unit;
    double scale = 1;
    std::vector<std::string> missing;
    friend bool operator==(const ReadOptions&, const ReadOptions&) = default;
};

} // namespace isofield
