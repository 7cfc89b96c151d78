#pragma once

#include "engine/model/scan.h"

namespace isofield {

/// From a file's numbers to values.
struct Calibration {
    double scale = 1;
    double offset = 0;
    /// fk1, fk2, bc1 and bc2, which then turn a radiance into a brightness temperature.
    std::optional<std::array<double, 4>> planck{};
    /// Applied last.
    double factor = 1;
    /// The user's markers, which are compared before the factor.
    std::vector<float> missing{};

    /// It may be no data.
    [[nodiscard]] float operator()(double stored) const;
};

/// One band of one file at one time, with all that it takes to read it.
struct RasterBandRef {
    std::string file;
    /// As GDAL calls it.
    std::string dataset;
    int band = 1;
    /// What GDAL must be told to read its values, if anything.
    std::string openOption{};
    /// What it is of: a variable, a band, or the series that its file belongs to.
    std::string name{};
    /// Plates of one name are one series only if they have this in common too.
    std::string family{};
    /// Whatever else picks it after a '#'.
    std::vector<std::string> aliases{};
    /// Empty if it has none.
    std::string level{};
    std::optional<Time> time{};
    Duration duration{};
    /// The instrument and its sector, and how often that is scanned, where the file tells.
    std::string scanner{};
    std::optional<Duration> interval{};
    /// As `ImageFeed::role`.
    std::string role{};

    Grid grid{};
    /// Its rows run from south to north.
    bool flipped = false;
    /// It is turned, or placed by control points, and GDAL puts it north-up.
    bool warped = false;
    /// The file names none, and its coordinates are taken for lon/lat.
    bool crsIsAssumed = false;
    Calibration calibration{};
    std::string unit{};
};

/// Any thread may call it, and use the reader. Throws IoError.
[[nodiscard]] std::unique_ptr<RowReader> openPlate(const RasterBandRef& bandRef);

} // namespace isofield
