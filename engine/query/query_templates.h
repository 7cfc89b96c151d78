#pragma once

#include "engine/model/plan/defaults.h"
#include <map>
#include <string>
#include <vector>

namespace isofield {

/// The query that options stand for, with all but the grid and the centre written out.
[[nodiscard]] std::string queryFor(const Defaults& defaults);

struct QueryTemplate {
    std::string title;
    std::string query;
};

/// Example queries for any stream with a value, adapted to its settings. `typical` is a value that the stream may
/// cross.
[[nodiscard]] std::vector<QueryTemplate> examplesFor(const std::string& stream, const Defaults& defaults,
                                                     double typical);

struct BandInRole {
    std::string stream;
    std::string unit;
};

/// The ready-made products of these bands, which are keyed by role: "blue", "green", "red", "nir", "mir" and "thermal".
/// Products that belong on top of the map come first.
[[nodiscard]] std::vector<QueryTemplate> productsFor(const std::map<std::string, BandInRole>& bands);

[[nodiscard]] std::string queryForBand(const std::string& stream);

/// Example queries for any image stream.
[[nodiscard]] std::vector<QueryTemplate> examplesForImage(const std::string& stream, double typical);

} // namespace isofield
