#pragma once

#include "engine/geo/raster.h"

#include <functional>
#include <map>
#include <string>

namespace isofield {

using Painting = std::function<float(int column, int row)>;

[[nodiscard]] Raster painted(const Grid& grid, const Painting& painting);
/// Values from 0 to 100, with about this share of cells as no data.
[[nodiscard]] Painting speckles(std::uint64_t seed, double holes = 0);

/// An image file as GDAL writes it.
struct MadeImage {
    Grid grid;
    std::vector<Painting> bands;
    std::string type = "Float32";
    std::string driver = "GTiff";
    std::vector<std::string> options{};
    std::map<std::string, std::string> metadata{};
    std::optional<double> fill{};
    bool hasCrs = true;
    /// A geotransform to write in place of the grid's.
    std::optional<std::array<double, 6>> transform{};

    /// Writes the file and returns its path. Only a GeoTIFF may be larger than memory.
    std::string write(const std::string& path) const;
};

/// Describes how two rasters differ. Empty if all cells are within `tolerance` of each other, or lack a value in both.
[[nodiscard]] std::string differenceOf(const Raster& raster, const Raster& wanted, double tolerance = 0);

} // namespace isofield
