#include "engine/io/formats/imagery/swath.h"

#include "engine/base/text.h"
#include "engine/geo/geometry.h"
#include "engine/io/formats/imagery/metadata.h"

#include <algorithm>
#include <cmath>

namespace isofield {
namespace {

struct Degrees {
    std::size_t columns = 0;
    std::vector<float> cells{};
};

/// Empty unless the array has a number for each of the image's cells.
Degrees readDegrees(GDALDataset& image, const std::string& axis, const std::string& file) {
    const std::string name = itemOf(image, axis + "_DATASET", "GEOLOCATION");
    const Dataset array = name.empty() ? nullptr : openRaster(name, file);
    const int columns = image.GetRasterXSize(), rows = image.GetRasterYSize();
    if (!array || array->GetRasterCount() == 0 || array->GetRasterXSize() != columns ||
        array->GetRasterYSize() != rows || double(columns) * rows > 2e8)
        return {};
    Degrees degrees{std::size_t(columns), std::vector<float>(std::size_t(columns) * std::size_t(rows))};
    if (array->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, columns, rows, degrees.cells.data(), columns, rows,
                                          GDT_Float32, 0, 0, nullptr) != CE_None)
        failToRead(file);
    return degrees;
}

/// The sides of a box that fits into a cell of the swath wherever it is put, if the cell's sides are these steps.
Point boxWithin(Point along, Point across) {
    const double area = std::abs(along.x * across.y - along.y * across.x);
    const Point reach{std::abs(along.x) + std::abs(across.x), std::abs(along.y) + std::abs(across.y)};
    const double share = area / std::max(reach.x * std::abs(along.y) + reach.y * std::abs(along.x),
                                         reach.x * std::abs(across.y) + reach.y * std::abs(across.x));
    return {share * reach.x, share * reach.y};
}

/// A VRT that adds 360 to the western longitudes, and leaves fill values beyond the globe.
std::string eastwardView(GDALDataset& image) {
    const std::unique_ptr<char, decltype(&VSIFree)> name{
        CPLEscapeString(itemOf(image, "X_DATASET", "GEOLOCATION").c_str(), -1, CPLES_XML), VSIFree};
    return "<VRTDataset rasterXSize='" + std::to_string(image.GetRasterXSize()) + "' rasterYSize='" +
           std::to_string(image.GetRasterYSize()) +
           "'><VRTRasterBand dataType='Float64' "
           "band='1'><NoDataValue>-999</NoDataValue><ComplexSource><SourceFilename>" +
           name.get() +
           "</SourceFilename><LUT>-180.001:-999,-180:180,-1e-9:360,0:0,360:360,360.001:-999</LUT></ComplexSource></"
           "VRTRasterBand></VRTDataset>";
}

double leastTenth(std::vector<double> sizes) {
    const auto tenth = sizes.begin() + std::ssize(sizes) / 10;
    std::nth_element(sizes.begin(), tenth, sizes.end());
    return *tenth;
}

} // namespace

void placeSwath(GDALDataset& dataset, RasterBandRef& bandRef) {
    const Degrees lon = readDegrees(dataset, "X", bandRef.file), lat = readDegrees(dataset, "Y", bandRef.file);
    const std::size_t count = std::min(lon.cells.size(), lat.cells.size()), sampled = count / 10'000 + 1;
    const auto isPlaced = [&](std::size_t i) { return std::abs(lon.cells[i]) <= 360 && std::abs(lat.cells[i]) <= 90; };
    const auto step = [&](std::size_t from, std::size_t to) {
        return Point{std::remainder(double(lon.cells[to]) - lon.cells[from], 360),
                     double(lat.cells[to]) - lat.cells[from]};
    };
    Box asGiven, eastward;
    Point margin;
    std::vector<double> widths, heights;
    for (std::size_t i = 0; i < count; ++i) {
        if (!isPlaced(i))
            continue;
        asGiven.include({lon.cells[i], lat.cells[i]});
        eastward.include({lon.cells[i] + (lon.cells[i] < 0 ? 360.0 : 0), lat.cells[i]});
        const std::size_t right = i + 1, below = i + lon.columns;
        if (i % sampled != 0 || right % lon.columns == 0 || below >= count || !isPlaced(right) || !isPlaced(below))
            continue;
        const Point along = step(i, right), across = step(i, below);
        if (const Point box = boxWithin(along, across); box.x > 0 && box.y > 0) {
            widths.push_back(box.x);
            heights.push_back(box.y);
            margin = {std::max(margin.x, (std::abs(along.x) + std::abs(across.x)) / 2),
                      std::max(margin.y, (std::abs(along.y) + std::abs(across.y)) / 2)};
        }
    }
    if (widths.empty())
        return;
    const bool crosses = eastward.width() + 90 < asGiven.width();
    const Box centres = crosses ? eastward : asGiven;
    margin.x = std::min(margin.x, std::max(360 - centres.width(), 0.0) / 2);
    const Box box{centres.west - margin.x, std::max(centres.south - margin.y, -90.0), centres.east + margin.x,
                  std::min(centres.north + margin.y, 90.0)};
    const Point cell{leastTenth(widths), leastTenth(heights)};
    const double coarser =
        std::sqrt(std::max(box.width() / cell.x * box.height() / cell.y / std::max(8e6, 3 * double(count)), 1.0));
    const auto cellsAlong = [&](double length, double side) {
        return formatNumber(std::clamp(std::ceil(length / side / coarser - 1e-3), 1.0, 1e6));
    };
    bandRef.swathLongitudes = crosses ? eastwardView(dataset) : "";
    bandRef.warpOptions = {"-t_srs",
                           "EPSG:4326",
                           "-te",
                           formatNumber(box.west),
                           formatNumber(box.south),
                           formatNumber(box.east),
                           formatNumber(box.north),
                           "-ts",
                           cellsAlong(box.width(), cell.x),
                           cellsAlong(box.height(), cell.y)};
}

Dataset withLongitudes(GDALDataset& dataset, const RasterBandRef& bandRef) {
    Dataset view = owned(
        GetGDALDriverManager()->GetDriverByName("VRT")->CreateCopy("", &dataset, FALSE, nullptr, nullptr, nullptr));
    if (!view)
        failToRead(bandRef.file);
    view->SetMetadataItem("X_DATASET", bandRef.swathLongitudes.c_str(), "GEOLOCATION");
    return view;
}

} // namespace isofield
