#pragma once

#include <functional>
#include <memory>
#include <string>

class GDALDataset;

namespace isofield {

/// Runs `work` on the one thread that touches image files, waits for it, and throws what it threw. The netCDF and HDF5
/// libraries are safe only on a single thread.
void onGdalThread(const std::function<void()>& work);

/// An open GDAL dataset, which closes itself on the GDAL thread.
using Dataset = std::shared_ptr<GDALDataset>;

[[nodiscard]] Dataset owned(GDALDataset* dataset);

/// Opens a raster; call it on the GDAL thread. `name` is GDAL's name for the dataset, `file` is named in errors, and
/// `option` is an open option of the driver, as KEY=VALUE. Throws IoError.
[[nodiscard]] Dataset openRaster(const std::string& name, const std::string& file, const std::string& option = {});

/// Throws IoError for `file`, with GDAL's latest message.
[[noreturn]] void failToRead(const std::string& file);

} // namespace isofield
