#include "engine/io/formats/imagery/georeference.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/imagery/swath.h"

#include <gdal_priv.h>
#include <gdal_utils.h>

#include <algorithm>
#include <cmath>

namespace isofield {
namespace {

/// Converts a CRS, preferring its code or a PROJ string where that loses nothing, since users see the text.
std::optional<Crs> crsOf(const OGRSpatialReference& system) {
    char *wkt = nullptr, *proj = nullptr;
    const char* const options[] = {"FORMAT=WKT2", nullptr};
    system.exportToWkt(&wkt, options);
    system.exportToProj4(&proj);
    const std::unique_ptr<char, decltype(&VSIFree)> wktText{wkt, VSIFree}, projText{proj, VSIFree};
    std::optional<Crs> whole = Crs::parse(wkt ? wkt : "");
    const char *authority = system.GetAuthorityName(nullptr), *code = system.GetAuthorityCode(nullptr);
    if (auto named = whole && authority && code ? Crs::parse(authority + std::string{":"} + code) : std::nullopt;
        named && named->matches(*whole))
        return named;
    if (whole && whole->matches(Crs{}))
        return Crs{};
    // With no known datum, the name that a file gives its ellipsoid means nothing.
    if (auto brief = whole && proj && !system.GetAuthorityCode("DATUM") && !system.GetAuthorityCode("GEOGCS")
                         ? Crs::parse(proj)
                         : std::nullopt)
        return brief;
    return whole;
}

std::vector<std::string> warpForRotatedPole(GDALDataset& dataset, const RasterBandRef::Placement& placement) {
    // Each old cell holds the centre of a new one, and of many where the image is small.
    const double share =
        std::clamp(std::sqrt(double(dataset.GetRasterXSize()) * dataset.GetRasterYSize() / 4e6), 0.1, 0.7);
    const std::string cell = formatNumber(share * std::min(std::abs(placement.terms[1]), std::abs(placement.terms[5])));
    return {"-s_srs", placement.crs, "-t_srs", "EPSG:4326", "-tr", cell, cell, "-to", "SRC_METHOD=GEOTRANSFORM"};
}

/// GRIB's rotated poles come from GDAL as a CRS, which few other formats can hold.
std::optional<RasterBandRef::Placement> rotatedPoleOf(GDALDataset& dataset) {
    const OGRSpatialReference* system = dataset.GetSpatialRef();
    char* proj = nullptr;
    if (system && system->IsDerivedGeographic())
        system->exportToProj4(&proj);
    const std::unique_ptr<char, decltype(&VSIFree)> text{proj, VSIFree};
    return proj && *proj ? std::optional{RasterBandRef::Placement{proj, {}, true}} : std::nullopt;
}

} // namespace

Dataset openBands(const RasterBandRef& bandRef) {
    // GDAL turns a netCDF file's rows over where it takes them to run north.
    CPLSetThreadLocalConfigOption("GDAL_NETCDF_BOTTOMUP", bandRef.transposed ? "NO" : nullptr);
    const std::shared_ptr<void> restore{nullptr,
                                        [](void*) { CPLSetThreadLocalConfigOption("GDAL_NETCDF_BOTTOMUP", nullptr); }};
    return openRaster(bandRef.dataset, bandRef.file, bandRef.openOption);
}

Dataset northUp(GDALDataset& dataset, const RasterBandRef& bandRef) {
    CPLStringList words{CSLTokenizeString("-of VRT -et 0 -ot Float64 -dstnodata nan")};
    for (const std::string& word : bandRef.warpOptions)
        words.AddString(word.c_str());
    const std::unique_ptr<GDALWarpAppOptions, decltype(&GDALWarpAppOptionsFree)> options{
        GDALWarpAppOptionsNew(words.List(), nullptr), GDALWarpAppOptionsFree};
    const Dataset eastward = bandRef.swathLongitudes.empty() ? nullptr : withLongitudes(dataset, bandRef);
    GDALDatasetH source = eastward ? eastward.get() : &dataset;
    Dataset view = owned(GDALDataset::FromHandle(GDALWarp("", nullptr, 1, &source, options.get(), nullptr)));
    if (!view)
        failToRead(bandRef.file);
    return view;
}

void placePlate(GDALDataset& dataset, const std::optional<Crs>& given, RasterBandRef& bandRef) {
    std::array<double, 6> terms{};
    const bool hasTerms =
        dataset.GetGeoTransform(terms.data()) == CE_None && terms != std::array<double, 6>{0, 1, 0, 0, 0, 1};
    if (!bandRef.placement)
        bandRef.placement = rotatedPoleOf(dataset);
    if (bandRef.placement && bandRef.placement->hasRotatedPole && !hasTerms) // GDAL has taken the arrays of lon and lat
        bandRef.placement.reset();
    const bool isPlaced = hasTerms || bandRef.placement;
    const bool isTold = bandRef.placement && !bandRef.placement->hasRotatedPole;
    if (bandRef.placement && !isTold) {
        bandRef.placement->terms = terms;
        bandRef.warpOptions = warpForRotatedPole(dataset, *bandRef.placement);
    } else if (!isPlaced && dataset.GetGCPCount() == 0) {
        placeSwath(dataset, bandRef);
    }
    if (!isPlaced && dataset.GetGCPCount() == 0 && !dataset.GetMetadata("GEOLOCATION") && !dataset.GetMetadata("RPC"))
        throw IoError{bandRef.file, "the image does not say where on the Earth it lies, or its cells are uneven",
                      "give it a world file, or bring it onto an even grid"};
    bandRef.warped = !isTold && (!isPlaced || terms[2] != 0 || terms[4] != 0 || terms[1] < 0 || bandRef.placement);
    const Dataset view = bandRef.warped ? northUp(dataset, bandRef) : nullptr;
    GDALDataset& placed = view ? *view : dataset;
    placed.GetGeoTransform(terms.data());
    if (isTold)
        terms = bandRef.placement->terms;
    bandRef.flipped = terms[5] > 0;
    Grid& grid = bandRef.grid = {{},
                                 terms[0],
                                 terms[3],
                                 terms[1],
                                 placed.GetRasterXSize(),
                                 placed.GetRasterYSize(),
                                 std::abs(terms[5] / terms[1])};
    if (bandRef.transposed)
        std::swap(grid.columns, grid.rows);
    if (!std::isfinite(grid.west + grid.north) || !std::isnormal(grid.cell) || !std::isnormal(grid.aspect))
        throw IoError{bandRef.file, "the image's cells have no size", "place it with gdal_translate -a_ullr"};
    if (std::abs(grid.aspect - 1) < 1e-9)
        grid.aspect = 1;
    grid.north += bandRef.flipped ? grid.rows * grid.cellHeight() : 0;
    try {
        checkImageSize(grid.cells(), bandRef.file);
    } catch (const UsageError& error) {
        throw IoError{bandRef.file, error.cause(), "split the image with gdal_translate -srcwin"};
    }

    const std::optional<Crs> own = !bandRef.warpOptions.empty()                ? Crs{}
                                   : isTold && !bandRef.placement->crs.empty() ? Crs::parse(bandRef.placement->crs)
                                   : placed.GetSpatialRef()                    ? crsOf(*placed.GetSpatialRef())
                                                                               : std::nullopt;
    const Box world = Box{-360, -90, 360, 90}.grownBy(std::max(grid.cell, grid.cellHeight()));
    bandRef.crsIsAssumed = !own && !given;
    grid.crs = own.value_or(given.value_or(Crs{}));
    if (!grid.crs.isProjected() && !(world.contains(grid.extent().at(0, 0)) && world.contains(grid.extent().at(1, 1))))
        throw IoError{bandRef.file,
                      bandRef.crsIsAssumed ? "the file names no CRS, and its coordinates are not degrees"
                                           : "the file's CRS is lon/lat, but its coordinates are not degrees",
                      own ? "correct the CRS with gdal_translate -a_srs" : "give --source-crs"};
}

} // namespace isofield
