#pragma once

#include "engine/model/scan.h"

namespace isofield {

/// Converts the numbers stored in a file to physical values.
struct Calibration {
    double scale = 1;
    double offset = 0;
    /// The Planck constants fk1, fk2, bc1 and bc2, which turn the scaled radiance into a brightness temperature.
    std::optional<std::array<double, 4>> planck{};
    /// The user's scale factor, which is applied last.
    double factor = 1;
    /// The user's markers of a missing value, which are compared before `factor` is applied.
    std::vector<float> missing{};

    /// The value of a stored number, which may be no data.
    [[nodiscard]] float operator()(double stored) const;
};

/// One band of one file at one time, with everything that is needed to read it.
struct RasterBandRef {
    std::string file;
    /// GDAL's name for the dataset.
    std::string dataset;
    int band = 1;
    /// The open option that GDAL needs to read the values, if any.
    std::string openOption{};
    /// The name of the variable, of the band, or of the series that the file belongs to.
    std::string name{};
    /// Bands with the same name form one series only if their families are equal too.
    std::string family{};
    /// Other names that select the band after a '#'.
    std::vector<std::string> aliases{};
    /// The band's height or pressure level; empty if it has none.
    std::string level{};
    std::optional<Time> time{};
    Duration duration{};
    /// The instrument and its sector, and how often the sector is scanned, if the file says.
    std::string scanner{};
    std::optional<Duration> interval{};
    /// The band's role, as in `ImageFeed::role`.
    std::string role{};

    Grid grid{};
    /// The file's rows run from south to north.
    bool flipped = false;
    /// The image is rotated or placed by control points, so GDAL warps it north-up.
    bool warped = false;
    /// The file names no CRS, and its coordinates are taken for lon/lat.
    bool crsIsAssumed = false;
    Calibration calibration{};
    std::string unit{};
};

/// Opens a reader of the band's rows. Any thread may call this and use the reader. Throws IoError.
[[nodiscard]] std::unique_ptr<RowReader> openPlate(const RasterBandRef& bandRef);

} // namespace isofield
