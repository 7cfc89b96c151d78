#pragma once

#include "engine/plan/defaults.h"
#include <string>
#include <vector>

namespace isofield {

/// The query that options stand for, with all but the grid and the centre written out.
[[nodiscard]] std::string queryFor(const Defaults& defaults);

struct Example {
    std::string title;
    std::string query;
};

/// Queries that run on any stream with a value, made to suit its settings. `typical` is a value that it may cross.
[[nodiscard]] std::vector<Example> examplesFor(const std::string& stream, const Defaults& defaults, double typical);

} // namespace isofield
