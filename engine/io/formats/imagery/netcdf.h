#pragma once

#include "engine/base/time.h"
#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/raster_band_ref.h"

#include <map>

class GDALGroup;

namespace isofield {

/// Reads the parts of a netCDF file that only GDAL's multidimensional interface shows. Use it on the GDAL thread. A
/// file that cannot be opened appears empty.
class NetCdf {
public:
    struct Variable {
        /// The name with its groups, and the last part of that.
        std::string path;
        std::string name;
        std::vector<std::string> dimensions{};
        std::vector<std::uint64_t> sizes{};
        std::map<std::string, std::string> attributes{};
        bool isText = false;
        /// The size of a stored integer; 0 for any other type.
        int integerBits = 0;
        /// The valid range is given in floats.
        bool hasFloatRange = false;

        /// Empty if the variable lacks the attribute. Several numbers have commas between them.
        [[nodiscard]] std::string operator[](const std::string& attribute) const;
        /// The number of its values, up to 2^62.
        [[nodiscard]] std::uint64_t count() const;
        /// CF's missing values, valid range, scale and offset.
        [[nodiscard]] Calibration calibration() const;
    };

    explicit NetCdf(const std::string& path);

    /// The value of a scalar variable; NaN if the variable is absent or -999.
    [[nodiscard]] double operator[](const std::string& name) const;
    /// An attribute of the whole file, or empty.
    [[nodiscard]] std::string attribute(const std::string& name) const;
    /// The variables of the root group and of those below it.
    [[nodiscard]] std::vector<Variable> variables() const;

    // The next three calls throw IoError.
    /// Unpacked, with NaN for what is missing.
    [[nodiscard]] std::vector<double> numbersOf(const Variable& variable) const;
    /// Refuses times that are no real dates.
    [[nodiscard]] std::vector<double> unixSecondsOf(const Variable& variable) const;
    /// For a variable that `loneTextOf` does not take.
    [[nodiscard]] std::vector<std::string> textsOf(const Variable& variable) const;

    /// The text of a variable that holds only one, as the name of a file's only station; nullopt for any other.
    [[nodiscard]] std::optional<std::string> loneTextOf(const Variable& variable) const;

    /// The size that the file's numbers take without compression.
    [[nodiscard]] std::uint64_t bytesOfNumbers() const;

private:
    std::string m_path;
    Dataset m_dataset;
    std::shared_ptr<GDALGroup> m_root;
};

} // namespace isofield
