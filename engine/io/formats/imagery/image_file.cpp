#include "engine/io/formats/imagery/image_file.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"
#include "engine/io/formats/imagery/abi.h"
#include "engine/io/formats/imagery/cf_variable.h"
#include "engine/io/formats/imagery/georeference.h"
#include "engine/io/formats/imagery/image_times.h"
#include "engine/io/formats/imagery/netcdf.h"
#include "engine/io/formats/imagery/radar.h"
#include "engine/model/reading.h"

#include <gdal_priv.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <regex>

namespace isofield {
namespace {

namespace fs = std::filesystem;

std::string itemOf(GDALMajorObject& object, const std::string& key, const char* domain = "") {
    const char* text = CSLFetchNameValue(object.GetMetadata(domain), key.c_str());
    return text ? text : "";
}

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
            isAmong(" lat lon latitude longitude nav_lat nav_lon xlat xlong time valid_time ", lowerCase(name)) ||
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

void readMessage(GDALRasterBand& band, RasterBandRef& bandRef) {
    bandRef.name = itemOf(band, "GRIB_ELEMENT");
    bandRef.level = itemOf(band, "GRIB_SHORT_NAME");
    const std::string unit = itemOf(band, "GRIB_UNIT"), seconds{trimmed(itemOf(band, "GRIB_VALID_TIME"))};
    bandRef.unit = unit.size() < 2 || unit == "[-]" ? "" : unit.substr(1, unit.size() - 2);
    if (const auto time = parseTime(seconds.substr(0, seconds.find(' '))))
        bandRef.time = time;
}

/// GDAL labels every temperature of a GRIB file °C, but leaves some of ECMWF's in kelvins. Bands of one name, level
/// and time are the members of an ensemble.
void correctMessages(GDALDataset& dataset, std::vector<RasterBandRef>& bandRefs) {
    constexpr double hottestCelsius = 100;
    std::map<std::string, bool> isInKelvins;
    std::map<std::tuple<std::string, std::string, std::optional<Time>>, std::vector<RasterBandRef*>> members;
    for (RasterBandRef& bandRef : bandRefs) {
        members[{bandRef.name, bandRef.level, bandRef.time}].push_back(&bandRef);
        if (bandRef.unit != "C")
            continue;
        const auto [known, isNew] = isInKelvins.try_emplace(bandRef.name);
        if (std::array<double, 2> range{};
            isNew && dataset.GetRasterBand(bandRef.band)->ComputeRasterMinMax(FALSE, range.data()) == CE_None)
            known->second = range[0] > hottestCelsius;
        bandRef.calibration.offset -= known->second ? 273.15 : 0;
        bandRef.unit = "°C";
    }
    for (const auto& [key, same] : members)
        for (std::size_t i = 0; same.size() > 1 && i < same.size(); ++i)
            same[i]->member = std::to_string(i + 1);
}

/// Collection 2's Level-2 files hold counts, and only their names say so.
void scaleLandsat(const std::string& stem, RasterBandRef& bandRef) {
    static const std::regex pattern{R"(L[CEOT]\d\d_L2S[PR]_.*_02_\w\w_(SR|ST)_B\d+)", std::regex::icase};
    Calibration& by = bandRef.calibration;
    if (std::smatch match; by.scale == 1 && by.offset == 0 && std::regex_match(stem, match, pattern)) {
        const bool isHeat = lowerCase(match.str(1)) == "st";
        by.scale = isHeat ? 0.00341802 : 0.0000275;
        by.offset = isHeat ? 149 : -0.2;
        by.codes.push_back({0, NAN});
        bandRef.unit = isHeat ? "K" : "reflectance";
    }
}

void applyOptions(const ReadOptions& options, RasterBandRef& bandRef) {
    const std::optional<UnitConversion> conversion = conversionFor(bandRef.unit, options);
    if (!conversion)
        throw UsageError{bandRef.file,
                         "values in " + inQuotes(bandRef.unit) + " cannot be converted to " +
                             inQuotes(options.unit.value_or("")),
                         "leave out --unit, or give the factor with --scale"};
    bandRef.calibration.conversion = *conversion;
    bandRef.unit = options.unit.value_or(options.scale == 1 ? bandRef.unit : "");
    bandRef.time = options.time == "none" ? std::nullopt : bandRef.time;
}

/// The role of a Landsat band, such as "red", which only the file's name reveals. Empty for other files.
std::string landsatRoleOf(const std::string& name) {
    static const std::regex pattern{"L(?:(T0?[45]|E0?7)|[CO]0?[89]).*_B([1-5])"};
    std::smatch match;
    if (!std::regex_match(name, match, pattern))
        return {};
    return std::array{"", "blue", "green", "red", "nir", ""}.at(std::stoul(match.str(2)) - !match[1].matched);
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
        readMessage(band, bandRef);
    } else {
        applyStatedScale(dataset, band, bandRef);
        if (GDALDataTypeIsInteger(band.GetRasterDataType()))
            scaleLandsat(fs::path{bandRef.file}.stem().string(), bandRef);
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
        correctMessages(*dataset, bandRefs);
    for (RasterBandRef& bandRef : bandRefs)
        applyOptions(options, bandRef);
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
