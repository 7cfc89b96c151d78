#include "engine/io/formats/imagery/picture_file.h"

#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/image_source.h"

#include <gdal_priv.h>

#include <cmath>

namespace isofield {
namespace {

Raster thinned(const RasterBandRef& bandRef) {
    const Grid& grid = bandRef.grid;
    const int step = (std::max(grid.columns, grid.rows) + 4095) / 4096;
    Raster raster{{grid.crs, grid.west, grid.north, grid.cell * step, std::max(grid.columns / step, 1),
                   std::max(grid.rows / step, 1), grid.aspect}};
    const auto reader = openPlate(bandRef);
    std::vector<float> line(std::size_t(grid.columns));
    for (int row = 0; row < raster.grid().rows; ++row) {
        const int own = std::min(row * step + step / 2, grid.rows - 1);
        reader->read({0, own, grid.columns, own + 1}, line.data(), grid.columns);
        for (int column = 0; column < raster.grid().columns; ++column)
            raster.row(row)[column] = line[std::size_t(std::min(column * step + step / 2, grid.columns - 1))];
    }
    return raster;
}

/// Stretches the cells to whole numbers from 0 to 255, clipping the outer 2% at each end.
void stretchToBytes(Raster& raster) {
    std::vector<float> sample;
    const std::span<float> cells = raster.cells();
    for (std::size_t i = 0; i < cells.size(); i += cells.size() / 100'003 + 1)
        if (!std::isnan(cells[i]))
            sample.push_back(cells[i]);
    std::sort(sample.begin(), sample.end());
    const float low = sample.empty() ? 0 : sample[sample.size() / 50],
                high = sample.empty() ? 0 : sample[sample.size() - 1 - sample.size() / 50];
    for (float& cell : cells)
        cell = std::isnan(cell) ? noData
               : high > low     ? std::round(255 * std::clamp((cell - low) / (high - low), 0.0F, 1.0F))
                                : 128;
}

float packed(float red, float green, float blue) {
    return 65'536 * red + 256 * green + blue;
}

} // namespace

Raster readPicture(const std::string& path) {
    const ImageSource source{path};
    std::vector<RasterBandRef> bandRefs = source.pick(source.path, {});
    std::vector<float> palette;
    bool isBytes = false;
    onGdalThread([&] {
        const Dataset dataset = openRaster(bandRefs[0].dataset, source.path);
        GDALRasterBand& band = *dataset->GetRasterBand(bandRefs[0].band);
        isBytes = band.GetRasterDataType() == GDT_Byte;
        for (int i = 0; band.GetColorTable() && i < band.GetColorTable()->GetColorEntryCount(); ++i) {
            const GDALColorEntry& entry = *band.GetColorTable()->GetColorEntry(i);
            palette.push_back(entry.c4 == 0 ? noData : packed(entry.c1, entry.c2, entry.c3));
        }
    });
    const bool isColour =
        bandRefs.size() >= 3 && bandRefs[0].role == "red" && bandRefs[1].role == "green" && bandRefs[2].role == "blue";
    std::vector<Raster> bands;
    for (RasterBandRef& bandRef : std::span{bandRefs}.first(isColour ? 3 : 1)) {
        bandRef.calibration = isBytes ? Calibration{} : bandRef.calibration;
        bands.push_back(thinned(bandRef));
        if (palette.empty() && !(isBytes && isColour))
            stretchToBytes(bands.back());
    }
    const std::span<float> cells = bands[0].cells();
    for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = palette.empty() ? packed(cells[i], bands[isColour].cells()[i], bands.back().cells()[i])
                   : cells[i] >= 0 && cells[i] < float(palette.size()) ? palette[std::size_t(cells[i])]
                                                                       : noData;
    return std::move(bands[0]);
}

} // namespace isofield
