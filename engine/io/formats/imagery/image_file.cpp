#include "engine/io/formats/imagery/image_file.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"
#include "engine/io/formats/imagery/abi.h"
#include "engine/io/formats/imagery/cf_variable.h"
#include "engine/io/formats/imagery/georeference.h"
#include "engine/io/formats/imagery/grib.h"
#include "engine/io/formats/imagery/image_times.h"
#include "engine/io/formats/imagery/land_imagers.h"
#include "engine/io/formats/imagery/metadata.h"
#include "engine/io/formats/imagery/netcdf.h"
#include "engine/io/formats/imagery/radar.h"
#include "engine/model/reading.h"

#include <gdal_priv.h>

#include <filesystem>
#include <fstream>
#include <map>

namespace isofield {
namespace {

namespace fs = std::filesystem;

std::string firstBytesOf(const std::string& path) {
    std::string bytes(4, '\0');
    std::ifstream{path, std::ios::binary}.read(bytes.data(), 4);
    return bytes;
}

bool isAmong(std::string_view words, const std::string& word) {
    return words.find(" " + word + " ") != words.npos;
}

/// Refuses a truncated classic netCDF or ENVI file, which GDAL would read as zeros beyond its end.
void checkLength(const std::string& path, GDALDataset& dataset) {
    std::uint64_t needed = 0;
    if (firstBytesOf(path).starts_with("CDF")) {
        needed = NetCdf{path}.bytesOfNumbers();
    } else if (dataset.GetDriverName() == std::string_view{"ENVI"} &&
               itemOf(dataset, "file_compression", "ENVI") != "1") {
        for (GDALRasterBand* band : dataset.GetBands())
            needed += std::uint64_t(band->GetXSize()) * std::uint64_t(band->GetYSize()) *
                      std::uint64_t(GDALGetDataTypeSizeBytes(band->GetRasterDataType()));
    }
    if (std::error_code absent; fs::file_size(path, absent) < needed)
        throw IoError{path, "the file is cut short: its cells take " + formatCount(needed) + " bytes",
                      "fetch it again"};
}

struct Variables {
    /// GDAL's dataset name for each variable, keyed by the variable's name in lower case.
    std::map<std::string, std::string> datasets;
    /// The variables that are rasters, not lists or bounds.
    std::vector<std::string> rasters;
};

Variables variablesOf(GDALDataset& file) {
    Variables found;
    // The pages of a TIFF are not variables: the first page is the image.
    for (int i = 1; file.GetDriverName() != std::string_view{"GTiff"}; ++i) {
        const auto item = [&](const char* part) {
            return itemOf(file, "SUBDATASET_" + std::to_string(i) + part, "SUBDATASETS");
        };
        const std::string dataset = item("_NAME"), shape = item("_DESC");
        if (dataset.empty())
            break;
        const std::string name =
            isOdim(file) ? odimQuantityOf(file, dataset) : dataset.substr(dataset.find_last_of(":/") + 1);
        if (name.empty() || !found.datasets.try_emplace(lowerCase(name), dataset).second)
            continue;
        const bool isText = shape.find("character") != std::string::npos && !shape.ends_with("signed character)");
        const bool isCoordinate =
            isAmong(" lat lon latitude longitude nav_lat nav_lon xlat xlong time valid_time delta_time ",
                    lowerCase(name)) ||
            shape.find("] latitude (") != std::string::npos || shape.find("] longitude (") != std::string::npos;
        if (!isText && !isCoordinate && shape.find("x1]") == std::string::npos && !name.ends_with("bnds") &&
            !name.ends_with("bounds"))
            found.rasters.push_back(name);
    }
    return found;
}

/// GDAL's name for the variable that is wanted; empty for a file without variables.
std::string datasetFor(GDALDataset& file, const std::string& path, const std::string& wanted) {
    const auto [datasets, rasters] = variablesOf(file);
    if (datasets.empty() || datasets.contains(lowerCase(wanted)))
        return datasets.empty() ? "" : datasets.at(lowerCase(wanted));
    std::vector<std::string> candidates = rasters;
    std::erase(candidates, "QIND"); // a radar's index of quality
    const char* main = isAbi(file)              ? mainAbiVariable(rasters)
                       : candidates.size() == 1 ? candidates[0].c_str()
                                                : nullptr;
    if (!main && rasters.empty())
        throw IoError{path, "the file has no variable that is a raster", "convert it with gdal_translate"};
    if (!main)
        throw UsageError{
            path, wanted.empty() ? "the file has several variables" : "the file has no variable " + inQuotes(wanted),
            "end its name in # and one of " + printable(join(rasters))};
    return datasets.at(lowerCase(main));
}

/// Puts "./" before a relative path, so that GDAL cannot take it for one of its special dataset names.
std::string plainPath(const std::string& path) {
    return (fs::path{"."} / path).string();
}

/// Sets the time of the whole file, and the name that the file shares with the others of its series.
void stampFile(GDALDataset& dataset, const ReadOptions& options, RasterBandRef& bandRef) {
    const auto timeOf = [&](const std::string& key) {
        const std::string text = itemOf(dataset, "NC_GLOBAL#" + key) + itemOf(dataset, key);
        const auto compact = timeInName(text, {});
        return text.size() > 4 && text[4] == '-' ? parseTime(text)
               : compact                         ? std::optional{compact->time}
                                                 : std::nullopt;
    };
    const std::string stem = fs::path{bandRef.file}.stem().string();
    auto named = timeInName(stem, options.zone());
    if (const auto folder = timeInName(fs::path{bandRef.file}.parent_path().filename().string(), options.zone());
        !named && folder && folder->rest.empty())
        named = {folder->time, stem};
    bandRef.name = named ? named->rest : stem;
    bandRef.time = timeOf("time_coverage_start");
    if (const auto end = timeOf("time_coverage_end"); end && bandRef.time)
        bandRef.duration = std::max(*end - *bandRef.time, Duration{});
    bandRef.time = bandRef.time ? bandRef.time : timeOf("WINDOW_END");
    if (std::string tag = itemOf(dataset, "TIFFTAG_DATETIME"); !bandRef.time && !named && tag.size() == 19) {
        tag[4] = tag[7] = '-';
        bandRef.time = parseTime(tag, options.zone());
    }
    if (bandRef.time && !named && lowerCase(stem).find("band") == std::string::npos) // the number counts files
        while (!bandRef.name.empty() && isDigit(bandRef.name.back()) &&
               bandRef.name.find_last_of("-_") == bandRef.name.find_last_not_of("0123456789"))
            bandRef.name.pop_back();
    bandRef.time = bandRef.time ? bandRef.time : named ? std::optional{named->time} : std::nullopt;
}

/// `conventions` may be null.
RasterBandRef plateOf(GDALDataset& dataset, GDALRasterBand& band, const CfVariable* conventions,
                      RasterBandRef bandRef) {
    bandRef.band = band.GetBand();
    if (isOdim(dataset))
        return bandRef;
    bandRef.calibration.scale = band.GetScale();
    bandRef.calibration.offset = band.GetOffset();
    bandRef.unit = band.GetUnitType() == std::string_view{"1"} ? "" : band.GetUnitType();
    if (const std::string variable = itemOf(band, "NETCDF_VARNAME"); !variable.empty()) {
        bandRef.name = variable;
        if (conventions)
            conventions->describe(bandRef);
        if (isAbi(dataset) && dataset.GetDriverName() == std::string_view{"netCDF"})
            describeAbi(dataset, bandRef);
    } else if (!itemOf(band, "GRIB_ELEMENT").empty()) {
        describeMessage(band, bandRef);
    } else {
        applyStatedScale(dataset, band, bandRef);
        if (GDALDataTypeIsInteger(band.GetRasterDataType()))
            scaleCounts(dataset, band, bandRef);
        const GDALColorInterp colour = band.GetColorInterpretation();
        bandRef.role =
            colour >= GCI_RedBand && colour <= GCI_BlueBand ? lowerCase(GDALGetColorInterpretationName(colour)) : "";
        bandRef.aliases = {band.GetDescription(), bandRef.role, "band" + std::to_string(bandRef.band)};
        if (dataset.GetRasterCount() == 1)
            bandRef.role = landsatRoleOf(bandRef.name);
        else
            bandRef.family = bandRef.name;
        if (dataset.GetRasterCount() > 1)
            bandRef.name = *std::find_if(bandRef.aliases.begin(), bandRef.aliases.end(),
                                         [](const std::string& name) { return !name.empty(); });
    }
    if (bandRef.scanner.empty())
        bandRef.aliases.push_back(std::to_string(bandRef.band));
    return bandRef;
}

/// Removes from the bands' levels each dimension that has only one value.
void shortenLevels(std::vector<RasterBandRef>& bandRefs) {
    const std::vector<std::string> first = split(bandRefs[0].level, ',');
    std::vector<bool> varies(first.size());
    for (const RasterBandRef& bandRef : bandRefs)
        for (std::size_t i = 0; const std::string& part : split(bandRef.level, ','))
            if (i++ < first.size() && part != first[i - 1])
                varies[i - 1] = true;
    for (RasterBandRef& bandRef : first.size() > 1 ? std::span{bandRefs} : std::span<RasterBandRef>{}) {
        std::vector<std::string> parts = split(bandRef.level, ',');
        for (std::size_t i = std::min(parts.size(), first.size()); i-- > 0;)
            if (!varies[i])
                parts.erase(parts.begin() + std::ptrdiff_t(i));
        bandRef.level = join(parts, ",");
    }
}

std::vector<RasterBandRef> listPlates(const std::string& path, const std::string& variable,
                                      const ReadOptions& options) {
    RasterBandRef common{path, plainPath(path)};
    Dataset dataset = openRaster(common.dataset, path);
    checkLength(path, *dataset);
    if (const std::string chosen = datasetFor(*dataset, path, variable); !chosen.empty())
        dataset = openRaster(common.dataset = chosen, path);
    // GDAL's HDF5 driver passes over the axes, which its netCDF driver reads.
    if (const std::size_t groups = common.dataset.rfind("\"://");
        groups != std::string::npos && !isOdim(*dataset) && dataset->GetGCPCount() == 0)
        if (const std::string name = "NETCDF:\"" + plainPath(path) + "\":" + common.dataset.substr(groups + 3);
            owned(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER)))
            dataset = openRaster(common.dataset = name, path);
    if (dataset->GetRasterCount() == 0 || GDALDataTypeIsComplex(dataset->GetRasterBand(1)->GetRasterDataType()))
        throw IoError{path, "the file has no band of real numbers", "convert it with gdal_translate"};
    stampFile(*dataset, options, common);
    std::optional<CfVariable> conventions;
    if (isOdim(*dataset)) {
        describeOdim(*dataset, common);
    } else if (dataset->GetDriverName() == std::string_view{"netCDF"} && !isAbi(*dataset)) {
        const std::size_t groups = common.dataset.rfind("\":/");
        conventions.emplace(path, groups == std::string::npos ? itemOf(*dataset->GetRasterBand(1), "NETCDF_VARNAME")
                                                              : common.dataset.substr(groups + 2));
        conventions->place(common);
        common.openOption = "HONOUR_VALID_RANGE=false"; // GDAL takes every range for one of the packed numbers
    }
    placePlate(*dataset, options.crs, common);
    common.calibration.factor = options.scale;
    for (const std::string& marker : options.missing)
        if (const auto number = parseNumber(trimmed(marker)); number && std::abs(*number) <= largestValue)
            common.calibration.missing.push_back(float(*number));

    std::vector<RasterBandRef> bandRefs;
    for (GDALRasterBand* band : dataset->GetBands())
        if (band->GetColorInterpretation() != GCI_AlphaBand || band->GetBand() == 1)
            bandRefs.push_back(plateOf(*dataset, *band, conventions ? &*conventions : nullptr, common));
    if (conventions)
        conventions->mergeVersions(bandRefs);
    if (dataset->GetDriverName() == std::string_view{"GRIB"})
        settleMessages(*dataset, bandRefs);

    shortenLevels(bandRefs);
    return bandRefs;
}

} // namespace

bool isImageName(const std::string& path) {
    return isAmong(" .tif .tiff .nc .nc4 .grib .grib2 .grb .grb2 .jp2 .h5 .hdf .hdf5 .vrt ",
                   lowerCase(fs::path{path}.extension().string()));
}

bool isImageFile(const std::string& path) {
    if (std::error_code absent; !fs::is_regular_file(path, absent))
        return false;
    const std::string suffix = lowerCase(fs::path{path}.extension().string()), start = firstBytesOf(path);
    if (isImageName(path) || start == "GRIB")
        return true;
    // GDAL would take some tables for grids, and opening it costs time.
    if (isAmong(" .csv .tsv .txt .dat .log .gz .zip .xlsx .ods .json .jsonl .ndjson .geojson .shp .fgb .kml .gpx .xyz "
                ".rdb .lp .eur .toml .md .xml .hdr .prj .ovr .msk ",
                suffix))
        return false;
    bool isRaster = false;
    onGdalThread([&] {
        const Dataset dataset = owned(GDALDataset::Open(plainPath(path).c_str(), GDAL_OF_RASTER));
        isRaster = dataset && dataset->GetDriverName() != std::string_view{"XYZ"} &&
                   (dataset->GetRasterCount() > 0 || dataset->GetMetadata("SUBDATASETS"));
    });
    return isRaster;
}

std::vector<RasterBandRef> platesIn(const std::string& path, const std::string& variable, const ReadOptions& options) {
    std::vector<RasterBandRef> bandRefs;
    onGdalThread([&] { bandRefs = listPlates(path, variable, options); });
    return bandRefs;
}

std::vector<std::string> variablesIn(const std::string& path) {
    std::vector<std::string> names;
    onGdalThread([&] { names = variablesOf(*openRaster(plainPath(path), path)).rasters; });
    return names;
}

bool hasHoles(const RasterBandRef& bandRef) {
    int coverage = 0;
    onGdalThread([&] {
        const Dataset dataset = openRaster(bandRef.dataset, bandRef.file);
        if (GDALRasterBand* band = dataset->GetRasterBand(bandRef.band))
            coverage =
                band->GetDataCoverageStatus(0, 0, band->GetXSize(), band->GetYSize(), GDAL_DATA_COVERAGE_STATUS_EMPTY);
    });
    return (coverage & GDAL_DATA_COVERAGE_STATUS_EMPTY) != 0;
}

} // namespace isofield
