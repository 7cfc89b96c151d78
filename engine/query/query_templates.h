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

/// Queries that run on any stream with a value, made to suit its settings. `typical` is a value that it may cross.
[[nodiscard]] std::vector<QueryTemplate> examplesFor(const std::string& stream, const Defaults& defaults,
                                                     double typical);

struct BandInRole {
    std::string stream;
    std::string unit;
};

/// The ready products that can be made of bands, which go by their roles: "blue", "green", "red", "nir", "mir" and
/// "thermal". Those that belong on top come first.
[[nodiscard]] std::vector<QueryTemplate> productsFor(const std::map<std::string, BandInRole>& bands);

[[nodiscard]] std::string queryForBand(const std::string& stream);

/// Queries that run on any image stream.
[[nodiscard]] std::vector<QueryTemplate> examplesForImage(const std::string& stream, double typical);

} // namespace isofield
