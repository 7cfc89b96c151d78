#include "engine/io/formats/writers/geopackage.h"

#include "engine/base/errors.h"
#include "engine/base/whole_file.h"
#include "engine/geo/gdal_support.h"
#include "engine/io/formats/writers/geojson.h"
#include "engine/io/formats/writers/raster_formats.h"

#include <gdal_priv.h>
#include <ogrsf_frmts.h>

namespace isofield {
namespace {

/// The stand-in for no data. GeoPackage has no NaN, and no real value is this low.
constexpr float noDataMark = -1e38F;

bool writeField(GDALDataset& file, const Frame& frame, const std::string& caution) {
    const Grid& grid = frame.field.grid();
    std::array<double, 6> transform{grid.west, grid.cell, 0, grid.north, 0, -grid.cellHeight()};
    GDALRasterBand& band = *file.GetRasterBand(1);
    if (file.SetGeoTransform(transform.data()) != CE_None || file.SetProjection(grid.crs.wkt().c_str()) != CE_None)
        return false;
    band.SetNoDataValue(noDataMark); // GDAL 3.6 stores the value, yet reports failure
    band.SetUnitType(frame.unit.c_str());
    for (const auto& [key, text] : metadataOf(frame, caution))
        file.SetMetadataItem(key.c_str(), text.c_str());
    std::vector<float> cells(std::size_t(grid.columns));
    for (int row = 0; row < grid.rows; ++row) {
        std::transform(frame.field.row(row), frame.field.row(row) + grid.columns, cells.begin(),
                       [](float value) { return std::isnan(value) ? noDataMark : value; });
        if (band.RasterIO(GF_Write, 0, row, grid.columns, 1, cells.data(), grid.columns, 1, GDT_Float32, 0, 0,
                          nullptr) != CE_None)
            return false;
    }
    file.FlushCache(false);
    return true;
}

bool writeRegions(GDALDataset& file, const Frame& frame, const std::string& caution) {
    const char* const drivers[] = {"GeoJSON", nullptr};
    const std::string json = regionsGeoJson(frame, Ground{frame.field.grid()}, caution);
    const GDALDatasetUniquePtr regions{GDALDataset::Open(json.c_str(), GDAL_OF_VECTOR, drivers)};
    return regions && file.CopyLayer(regions->GetLayer(0), "regions");
}

} // namespace

void writeGeoPackage(const std::filesystem::path& path, const Frame& frame, const std::string& caution) {
    if (frame.isColour)
        throw UsageError{path.string(), "a GeoPackage's field has one band, and this layer has colours",
                         "export it as GeoTIFF"};
    initGdalFormats();
    writeWholeFile(path, [&](const std::filesystem::path& draft) {
        const char* const options[] = {"RASTER_TABLE=field", "TILE_FORMAT=TIFF", nullptr};
        const Grid& grid = frame.field.grid();
        GDALDatasetUniquePtr file{GetGDALDriverManager()->GetDriverByName("GPKG")->Create(
            std::filesystem::absolute(draft).c_str(), grid.columns, grid.rows, 1, GDT_Float32,
            const_cast<char**>(options))};
        CPLErrorReset();
        const bool written = file && writeField(*file, frame, caution) && writeRegions(*file, frame, caution);
        file.reset();
        return written && CPLGetLastErrorType() < CE_Failure;
    });
}

} // namespace isofield
