#pragma once

#include <functional>
#include <memory>
#include <string>

class GDALDataset;

namespace isofield {

/// Runs `work` on the one thread that touches image files, waits for it, and throws what it threw. The netCDF and HDF5
/// libraries are not safe on any other terms.
void onGdalThread(const std::function<void()>& work);

/// It closes on that thread.
using Dataset = std::shared_ptr<GDALDataset>;

[[nodiscard]] Dataset owned(GDALDataset* dataset);

/// For that thread. `name` is GDAL's, and `file` the one to blame. `option` is one of the driver's, as KEY=VALUE.
/// Throws IoError.
[[nodiscard]] Dataset openRaster(const std::string& name, const std::string& file, const std::string& option = {});

/// Throws IoError, with what GDAL last said.
[[noreturn]] void failToRead(const std::string& file);

} // namespace isofield
