#include "tests/support/made_image.h"

#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"
#include "engine/geo/gdal_thread.h"
#include "engine/model/reading.h"

#include <gdal_priv.h>

#include <cmath>

namespace isofield {

Raster painted(const Grid& grid, const Painting& painting) {
    Raster raster{grid};
    for (int row = 0; row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column)
            raster.row(row)[column] = painting(column, row);
    return raster;
}

Painting speckles(std::uint64_t seed, double holes) {
    return [=](int column, int row) {
        const std::uint64_t bits = scrambled(seed << 48 ^ std::uint64_t(row) << 24 ^ std::uint64_t(column));
        return double(bits % 1000) < holes * 1000 ? noData : float(bits >> 32 & 0xFFFF) / 655.35F;
    };
}

std::string MadeImage::write(const std::string& path) const {
    onGdalThread([&] {
        CPLStringList words;
        for (const std::string& option : options)
            words.AddString(option.c_str());
        const bool direct = driver == "GTiff";
        const GDALDatasetUniquePtr image{GetGDALDriverManager()
                                             ->GetDriverByName(direct ? "GTiff" : "MEM")
                                             ->Create(path.c_str(), grid.columns, grid.rows, int(bands.size()),
                                                      GDALGetDataTypeByName(type.c_str()),
                                                      direct ? words.List() : nullptr)};
        std::array terms =
            transform.value_or(std::array<double, 6>{grid.west, grid.cell, 0, grid.north, 0, -grid.cellHeight()});
        if (terms != std::array<double, 6>{})
            image->SetGeoTransform(terms.data());
        if (hasCrs)
            image->SetProjection(grid.crs.wkt().c_str());
        for (const auto& [key, text] : metadata)
            image->SetMetadataItem(key.c_str(), text.c_str());
        std::vector<float> line(std::size_t(grid.columns));
        for (GDALRasterBand* band : image->GetBands()) {
            if (fill)
                band->SetNoDataValue(*fill);
            for (int row = 0; row < grid.rows; ++row) {
                for (int column = 0; column < grid.columns; ++column)
                    line[std::size_t(column)] = bands[std::size_t(band->GetBand() - 1)](column, row);
                if (band->RasterIO(GF_Write, 0, row, grid.columns, 1, line.data(), grid.columns, 1, GDT_Float32, 0, 0,
                                   nullptr) != CE_None)
                    throw std::runtime_error{gdalReason()};
            }
        }
        if (!direct &&
            !GDALDatasetUniquePtr{GetGDALDriverManager()
                                      ->GetDriverByName(driver.c_str())
                                      ->CreateCopy(path.c_str(), image.get(), FALSE, words.List(), nullptr, nullptr)})
            throw std::runtime_error{gdalReason()};
    });
    return path;
}

std::string differenceOf(const Raster& raster, const Raster& wanted, double tolerance) {
    const Grid& grid = raster.grid();
    if (grid.cells() != wanted.grid().cells())
        return "the raster has " + std::to_string(grid.columns) + " x " + std::to_string(grid.rows) + " cells";
    for (int row = 0; row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column)
            if (const float a = raster.at({column, row}), b = wanted.at({column, row});
                !(std::abs(a - b) <= tolerance) && !(std::isnan(a) && std::isnan(b)))
                return "column " + std::to_string(column) + " of row " + std::to_string(row) + " is " +
                       formatNumber(a) + ", not " + formatNumber(b);
    return {};
}

} // namespace isofield
