#pragma once

#include "engine/base/time.h"
#include "engine/geo/gdal_thread.h"

class GDALGroup;

namespace isofield {

/// What only GDAL's multidimensional interface shows of a netCDF file. For GDAL's thread. A file that it cannot open
/// shows nothing.
class NetCdf {
public:
    explicit NetCdf(const std::string& path);

    /// A variable that is one number; NaN if it is absent or -999.
    [[nodiscard]] double operator[](const std::string& name) const;
    /// That of a variable "time" which has no dimension.
    [[nodiscard]] std::optional<Time> onlyTime() const;
    /// Its last dimension runs from south to north.
    [[nodiscard]] bool hasRowsOfLatitude(const std::string& variable) const;
    /// Without compression.
    [[nodiscard]] std::uint64_t bytesOfNumbers() const;

private:
    Dataset m_dataset;
    std::shared_ptr<GDALGroup> m_root;
};

} // namespace isofield
