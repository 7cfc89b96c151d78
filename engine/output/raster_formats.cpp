#include "engine/output/raster_formats.h"

#include "engine/core/errors.h"
#include "engine/core/gdal_support.h"

#include <gdal_priv.h>

#include <atomic>

namespace isofield {
namespace {

[[noreturn]] void fail(const std::string& format) {
    throw IoError{"", "cannot make a " + format + " image: " + gdalReason(), ""};
}

/// `pixels` holds `bands` values of `type` for each cell.
GDALDatasetUniquePtr imageOf(const Frame& frame, const void* pixels, int bands, GDALDataType type) {
    initGdalFormats();
    const Grid& grid = frame.field.grid();
    GDALDatasetUniquePtr image{
        GetGDALDriverManager()->GetDriverByName("MEM")->Create("", grid.columns, grid.rows, bands, type, nullptr)};
    const GSpacing size = GDALGetDataTypeSizeBytes(type);
    if (!image ||
        image->RasterIO(GF_Write, 0, 0, grid.columns, grid.rows, const_cast<void*>(pixels), grid.columns, grid.rows,
                        type, bands, nullptr, size * bands, size * bands * grid.columns, size, nullptr) != CE_None)
        fail("raster");
    image->SetMetadataItem("WINDOW_START", formatTime(frame.start).c_str());
    image->SetMetadataItem("WINDOW_END", formatTime(frame.end).c_str());
    for (std::size_t i = 0; i < frame.classes.size(); ++i)
        image->SetMetadataItem(("CLASS_" + std::to_string(i)).c_str(), frame.classes[i].c_str());
    if (frame.simulated)
        image->SetMetadataItem("SIMULATED", "Simulated, with hypothetical sensors");
    return image;
}

std::string encode(GDALDataset& image, const std::string& format, const char* option) {
    static std::atomic<std::uint64_t> serial = 0;
    const std::string name = "/vsimem/isofield-" + std::to_string(serial++);
    const char* const options[] = {option, nullptr};
    GDALDriver* driver = GetGDALDriverManager()->GetDriverByName(format.c_str());
    const bool made =
        driver && GDALDatasetUniquePtr{driver->CreateCopy(name.c_str(), &image, FALSE, options, nullptr, nullptr)};
    vsi_l_offset length = 0;
    const std::unique_ptr<GByte, decltype(&VSIFree)> bytes{VSIGetMemFileBuffer(name.c_str(), &length, TRUE), VSIFree};
    if (!made || !bytes)
        fail(format);
    return {reinterpret_cast<const char*>(bytes.get()), std::size_t(length)};
}

} // namespace

std::string encodeGeoTiff(const Frame& frame, std::span<const float> cells, const std::string& wkt) {
    const GDALDatasetUniquePtr image = imageOf(frame, cells.data(), 1, GDT_Float32);
    const Grid& grid = frame.field.grid();
    std::array<double, 6> transform{grid.west, grid.cell, 0, grid.north, 0, -grid.cell};
    image->SetGeoTransform(transform.data());
    image->SetProjection(wkt.c_str());
    image->GetRasterBand(1)->SetNoDataValue(noData);
    image->GetRasterBand(1)->SetUnitType(frame.unit.c_str());
    return encode(*image, "GTiff", nullptr);
}

std::string encodePng(const Frame& frame, std::span<const Colour> pixels) {
    return encode(*imageOf(frame, pixels.data(), 4, GDT_Byte), "PNG", "WRITE_METADATA_AS_TEXT=YES");
}

} // namespace isofield
