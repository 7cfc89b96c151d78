#pragma once

#include "engine/geo/grid.h"

#include <array>
#include <variant>

namespace isofield {

// The plain values that say how a raster is transformed, and the grids that follow from them.

enum class Resampling { Nearest, Bilinear, Cubic };
inline constexpr std::array resamplingNames{"nearest", "bilinear", "cubic"};

enum class Contrast { Linear, Equalize, Gaussian };
inline constexpr std::array contrastNames{"linear", "equalize", "gaussian"};

/// How the points in a cell are combined into its value.
enum class Binning { Mean, Min, Max, Sum, Count };
inline constexpr std::array binningNames{"mean", "min", "max", "sum", "count"};

/// Turns each cell into a square of `factor` x `factor` cells.
struct Magnification {
    int factor = 1;
    friend bool operator==(const Magnification&, const Magnification&) = default;
};

/// Turns each square of `factor` x `factor` cells, counted from the north-west corner, into the mean of those cells
/// that have a value.
struct Reduction {
    int factor = 1;
    friend bool operator==(const Reduction&, const Reduction&) = default;
};

struct Reprojection {
    Crs crs;
    /// The size of a cell, in the units of the CRS. Cell edges fall on multiples of it.
    double cell = 1;
    Resampling resampling = Resampling::Nearest;
    friend bool operator==(const Reprojection&, const Reprojection&) = default;
};

/// A transform that maps (x, y) to (a x + b y + c, d x + e y + f), on cells of the same size.
struct AffineTransform {
    std::array<double, 6> terms{1, 0, 0, 0, 1, 0};
    /// Coordinates count from the raster's centre, and not from the origin of its CRS.
    bool aboutCentre = false;
    Resampling resampling = Resampling::Nearest;

    [[nodiscard]] Point operator()(Point point, const Grid& grid) const;
    [[nodiscard]] double determinant() const { return terms[0] * terms[4] - terms[1] * terms[3]; }
    [[nodiscard]] AffineTransform inverse() const;
    friend bool operator==(const AffineTransform&, const AffineTransform&) = default;
};

using SpatialTransform = std::variant<Magnification, Reduction, Reprojection, AffineTransform>;

/// The grid that holds all of a transform's result. It may exceed the size limits of an image, since only a part may be
/// wanted. Throws UsageError if there is no such grid.
[[nodiscard]] Grid gridAfter(const SpatialTransform& transform, const Grid& grid);

/// The bounds, in `crs`, of the part of a grid that is on the Earth; empty if none has a place there. In lon/lat they
/// run east past 180° if the grid does.
[[nodiscard]] Box footprintOf(const Grid& grid, const Crs& crs);

} // namespace isofield
