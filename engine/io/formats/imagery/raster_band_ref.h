#pragma once

#include "engine/model/scan.h"
#include "engine/model/units.h"

#include <cmath>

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
    /// Stored numbers that stand for a value of their own, or with NaN for none.
    struct Code {
        double stored = 0;
        double value = 0;
    };
    std::vector<Code> codes{};
    /// The stored numbers that are valid.
    double least = -HUGE_VAL;
    double most = HUGE_VAL;
    /// To the user's unit, before `factor`.
    UnitConversion conversion{};

    [[nodiscard]] bool changesNothing() const;
    /// The number after the codes, the valid range, the scale and the offset.
    [[nodiscard]] double unpacked(double stored) const;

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
    /// The band's ensemble member; empty if it has none.
    std::string member{};
    /// A band that has the cells which this one lacks, or 0.
    int otherBand = 0;
    std::optional<Time> time{};
    Duration duration{};
    /// The instrument and its sector, and how often the sector is scanned, if the file says.
    std::string scanner{};
    std::optional<Duration> interval{};
    /// The band's role, as in `ImageFeed::role`.
    std::string role{};
    /// What people call the band, where its role does not say enough.
    std::string title{};

    Grid grid{};
    /// The file's rows run from south to north.
    bool flipped = false;
    /// The file's rows run along meridians.
    bool transposed = false;
    /// The file's CRS and GDAL's six terms, where GDAL does not find them.
    struct Placement {
        std::string crs;
        std::array<double, 6> terms{};
        /// The coordinates are degrees about a rotated pole.
        bool hasRotatedPole = false;
    };
    std::optional<Placement> placement{};
    /// The image is rotated or placed by control points, so GDAL warps it north-up.
    bool warped = false;
    /// The options of gdalwarp that give it its CRS and its cells, where GDAL's own choice would lose some.
    std::vector<std::string> warpOptions{};
    /// For a swath across 180°, GDAL's name for an array of its longitudes from 0 to 360.
    std::string swathLongitudes{};
    /// The file names no CRS, and its coordinates are taken for lon/lat.
    bool crsIsAssumed = false;
    Calibration calibration{};
    std::string unit{};
};

/// Opens a reader of the band's rows. Any thread may call this and use the reader. Throws IoError.
[[nodiscard]] std::unique_ptr<RowReader> openPlate(const RasterBandRef& bandRef);

} // namespace isofield
