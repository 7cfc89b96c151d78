#pragma once

#include "engine/base/time.h"
#include "engine/geo/gdal_thread.h"

class GDALGroup;

namespace isofield {

/// Reads the parts of a netCDF file that only GDAL's multidimensional interface shows. Use it on the GDAL thread. A
/// file that cannot be opened appears empty.
class NetCdf {
public:
    explicit NetCdf(const std::string& path);

    /// The value of a scalar variable; NaN if the variable is absent or -999.
    [[nodiscard]] double operator[](const std::string& name) const;
    /// The value of a scalar variable called "time", if there is one.
    [[nodiscard]] std::optional<Time> onlyTime() const;
    /// Whether the last dimension of `variable` runs from south to north.
    [[nodiscard]] bool hasRowsOfLatitude(const std::string& variable) const;
    /// The size that the file's numbers take without compression.
    [[nodiscard]] std::uint64_t bytesOfNumbers() const;

private:
    Dataset m_dataset;
    std::shared_ptr<GDALGroup> m_root;
};

} // namespace isofield
