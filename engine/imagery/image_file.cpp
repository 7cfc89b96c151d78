#include "engine/imagery/image_file.h"

#include "engine/core/errors.h"
#include "engine/core/gdal_support.h"
#include "engine/core/reading.h"
#include "engine/core/text.h"
#include "engine/imagery/abi.h"
#include "engine/imagery/georeference.h"
#include "engine/imagery/image_times.h"
#include "engine/imagery/netcdf.h"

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

/// These formats read as zeros beyond the end of the file.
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
        throw IoError{path, "it is cut short: its cells take " + formatCount(needed) + " bytes", "fetch it again"};
}

struct Variables {
    /// GDAL's names, by theirs.
    std::map<std::string, std::string> datasets;
    /// Those that are no lists or bounds.
    std::vector<std::string> rasters;
};

Variables variablesOf(GDALDataset& file) {
    Variables found;
    // The pages of a TIFF are no variables: the first is the image.
    for (int i = 1; file.GetDriverName() != std::string_view{"GTiff"}; ++i) {
        const auto item = [&](const char* part) {
            return itemOf(file, "SUBDATASET_" + std::to_string(i) + part, "SUBDATASETS");
        };
        const std::string dataset = item("_NAME"), shape = item("_DESC"),
                          name = dataset.substr(dataset.find_last_of(":/") + 1);
        if (dataset.empty())
            break;
        found.datasets[lowerCase(name)] = dataset;
        if (shape.find("character") == std::string::npos && shape.find("x1]") == std::string::npos &&
            !name.ends_with("bnds") && !name.ends_with("bounds"))
            found.rasters.push_back(name);
    }
    return found;
}

/// GDAL's name for the variable that is wanted; empty for a file without variables.
std::string datasetFor(GDALDataset& file, const std::string& path, const std::string& wanted) {
    const auto [datasets, rasters] = variablesOf(file);
    if (datasets.empty() || datasets.contains(lowerCase(wanted)))
        return datasets.empty() ? "" : datasets.at(lowerCase(wanted));
    const char* main = isAbi(file) ? mainAbiVariable(rasters) : rasters.size() == 1 ? rasters[0].c_str() : nullptr;
    if (!main)
        throw UsageError{path, wanted.empty() ? "it has several variables" : "it has no variable " + inQuotes(wanted),
                         "end its name in # and one of " + printable(join(rasters))};
    return datasets.at(lowerCase(main));
}

/// With a folder in front, no name can be taken for one of GDAL's own forms.
std::string plainPath(const std::string& path) {
    return (fs::path{"."} / path).string();
}

/// The time of the whole file, and the name that it shares with the others of its series.
void stampFile(GDALDataset& dataset, const ReadOptions& options, Plate& plate) {
    const auto timeOf = [&](const std::string& key) {
        const std::string text = itemOf(dataset, "NC_GLOBAL#" + key) + itemOf(dataset, key);
        const auto compact = timeInName(text, {});
        return text.size() > 4 && text[4] == '-' ? parseTime(text)
               : compact                         ? std::optional{compact->time}
                                                 : std::nullopt;
    };
    const std::string stem = fs::path{plate.file}.stem().string();
    auto named = timeInName(stem, options.zone());
    if (const auto folder = timeInName(fs::path{plate.file}.parent_path().filename().string(), options.zone());
        !named && folder && folder->rest.empty())
        named = {folder->time, stem};
    plate.name = named ? named->rest : stem;
    plate.time = timeOf("time_coverage_start");
    if (const auto end = timeOf("time_coverage_end"); end && plate.time)
        plate.duration = std::max(*end - *plate.time, Duration{});
    plate.time = plate.time ? plate.time : timeOf("WINDOW_END");
    if (std::string tag = itemOf(dataset, "TIFFTAG_DATETIME"); !plate.time && !named && tag.size() == 19) {
        tag[4] = tag[7] = '-';
        plate.time = parseTime(tag, options.zone());
    }
    if (plate.time && !named && lowerCase(stem).find("band") == std::string::npos) // its number only counts the files
        while (!plate.name.empty() && isDigit(plate.name.back()) &&
               plate.name.find_last_of("-_") == plate.name.find_last_not_of("0123456789"))
            plate.name.pop_back();
    plate.time = plate.time ? plate.time : named ? std::optional{named->time} : std::nullopt;
}

void readDimensions(GDALDataset& dataset, GDALRasterBand& band, Plate& plate) {
    const std::string extra = itemOf(dataset, "NETCDF_DIM_EXTRA");
    std::vector<std::string> levels;
    for (const std::string& name :
         extra.size() > 2 ? split(extra.substr(1, extra.size() - 2), ',') : std::vector<std::string>{}) {
        const std::string value = itemOf(band, "NETCDF_DIM_" + name), units = itemOf(dataset, name + "#units"),
                          calendar = lowerCase(itemOf(dataset, name + "#calendar"));
        if (units.find(" since ") == std::string::npos) {
            levels.push_back(value);
            continue;
        }
        plate.time = timeSince(units, parseNumber(value).value_or(NAN));
        plate.duration = {};
        if (!plate.time || !(calendar.empty() || isAmong(" standard gregorian proleptic_gregorian ", calendar)))
            throw IoError{plate.file,
                          "its times, in " + inQuotes(units) +
                              (calendar.empty() ? "" : " by the calendar " + inQuotes(calendar)) + ", are no real ones",
                          "convert them, as with cdo setcalendar,standard and settunits,days"};
    }
    plate.level = join(levels, ",");
}

void readMessage(GDALRasterBand& band, Plate& plate) {
    plate.name = itemOf(band, "GRIB_ELEMENT");
    plate.level = itemOf(band, "GRIB_SHORT_NAME");
    const std::string unit = itemOf(band, "GRIB_UNIT"), seconds{trimmed(itemOf(band, "GRIB_VALID_TIME"))};
    plate.unit = unit.size() < 2 || unit == "[-]" ? "" : unit.substr(1, unit.size() - 2);
    if (const auto time = parseTime(seconds.substr(0, seconds.find(' '))))
        plate.time = time;
}

/// Landsat's files tell their bands by their names alone.
std::string landsatRoleOf(const std::string& name) {
    static const std::regex pattern{"L(?:(T0?[45]|E0?7)|[CO]0?[89]).*_B([1-5])"};
    std::smatch match;
    if (!std::regex_match(name, match, pattern))
        return {};
    return std::array{"", "blue", "green", "red", "nir", ""}.at(std::stoul(match.str(2)) - !match[1].matched);
}

Plate plateOf(GDALDataset& dataset, GDALRasterBand& band, Plate plate) {
    plate.band = band.GetBand();
    plate.calibration.scale = band.GetScale();
    plate.calibration.offset = band.GetOffset();
    plate.unit = band.GetUnitType() == std::string_view{"1"} ? "" : band.GetUnitType();
    if (const std::string variable = itemOf(band, "NETCDF_VARNAME"); !variable.empty()) {
        plate.name = variable;
        readDimensions(dataset, band, plate);
        if (isAbi(dataset) && dataset.GetDriverName() == std::string_view{"netCDF"})
            describeAbi(dataset, plate);
    } else if (!itemOf(band, "GRIB_ELEMENT").empty()) {
        readMessage(band, plate);
    } else {
        const GDALColorInterp colour = band.GetColorInterpretation();
        plate.role =
            colour >= GCI_RedBand && colour <= GCI_BlueBand ? lowerCase(GDALGetColorInterpretationName(colour)) : "";
        plate.aliases = {band.GetDescription(), plate.role, "band" + std::to_string(plate.band)};
        if (dataset.GetRasterCount() == 1)
            plate.role = landsatRoleOf(plate.name);
        else
            plate.family = plate.name;
        if (dataset.GetRasterCount() > 1)
            plate.name = *std::find_if(plate.aliases.begin(), plate.aliases.end(),
                                       [](const std::string& name) { return !name.empty(); });
    }
    if (plate.scanner.empty())
        plate.aliases.push_back(std::to_string(plate.band));
    return plate;
}

/// Leaves out of the levels those dimensions that have one value.
void shortenLevels(std::vector<Plate>& plates) {
    const std::vector<std::string> first = split(plates[0].level, ',');
    std::vector<bool> varies(first.size());
    for (const Plate& plate : plates)
        for (std::size_t i = 0; const std::string& part : split(plate.level, ','))
            if (i++ < first.size() && part != first[i - 1])
                varies[i - 1] = true;
    for (Plate& plate : first.size() > 1 ? std::span{plates} : std::span<Plate>{}) {
        std::vector<std::string> parts = split(plate.level, ',');
        for (std::size_t i = std::min(parts.size(), first.size()); i-- > 0;)
            if (!varies[i])
                parts.erase(parts.begin() + std::ptrdiff_t(i));
        plate.level = join(parts, ",");
    }
}

std::vector<Plate> listPlates(const std::string& path, const std::string& variable, const ReadOptions& options) {
    Plate common{path, plainPath(path)};
    Dataset dataset = openRaster(common.dataset, path);
    checkLength(path, *dataset);
    if (const std::string chosen = datasetFor(*dataset, path, variable); !chosen.empty())
        dataset = openRaster(common.dataset = chosen, path);
    if (dataset->GetRasterCount() == 0 || GDALDataTypeIsComplex(dataset->GetRasterBand(1)->GetRasterDataType()))
        throw IoError{path, "it has no band of real numbers", "convert it with gdal_translate"};
    stampFile(*dataset, options, common);
    if (dataset->GetDriverName() == std::string_view{"netCDF"} && !isAbi(*dataset)) {
        const NetCdf file{path};
        if (file.hasRowsOfLatitude(itemOf(*dataset->GetRasterBand(1), "NETCDF_VARNAME")))
            throw IoError{path, "it has longitude before latitude, which GDAL would take the other way round",
                          "swap them, as with ncpdq -a lat,lon"};
        const std::optional<Time> own = file.onlyTime();
        common.time = own ? own : common.time;
    }
    placePlate(*dataset, options.crs, common);
    common.calibration.factor = options.scale;
    for (const std::string& marker : options.missing)
        if (const auto number = parseNumber(trimmed(marker)); number && std::abs(*number) <= largestValue)
            common.calibration.missing.push_back(float(*number));

    std::vector<Plate> plates;
    for (GDALRasterBand* band : dataset->GetBands())
        if (band->GetColorInterpretation() != GCI_AlphaBand || band->GetBand() == 1) {
            Plate& plate = plates.emplace_back(plateOf(*dataset, *band, common));
            plate.unit = options.unit.value_or(options.scale == 1 ? plate.unit : "");
            plate.time = options.time == "none" ? std::nullopt : plate.time;
        }
    shortenLevels(plates);
    return plates;
}

} // namespace

bool isImageFile(const std::string& path) {
    if (std::error_code absent; !fs::is_regular_file(path, absent))
        return false;
    const std::string suffix = lowerCase(fs::path{path}.extension().string()), start = firstBytesOf(path);
    if (isAmong(" .tif .tiff .nc .nc4 .grib .grib2 .grb .grb2 .jp2 .h5 .hdf .vrt ", suffix) || start == "GRIB")
        return true;
    // GDAL would take some tables for grids, and opening it costs time.
    if (isAmong(" .csv .tsv .txt .dat .log .gz .zip .xlsx .ods .json .jsonl .ndjson .geojson .shp .fgb .kml .gpx .xyz "
                ".toml .md .xml .hdr .prj .ovr .msk ",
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

std::vector<Plate> platesIn(const std::string& path, const std::string& variable, const ReadOptions& options) {
    std::vector<Plate> plates;
    onGdalThread([&] { plates = listPlates(path, variable, options); });
    return plates;
}

std::vector<std::string> variablesIn(const std::string& path) {
    std::vector<std::string> names;
    onGdalThread([&] { names = variablesOf(*openRaster(plainPath(path), path)).rasters; });
    return names;
}

bool hasHoles(const Plate& plate) {
    int coverage = 0;
    onGdalThread([&] {
        const Dataset dataset = openRaster(plate.dataset, plate.file);
        if (GDALRasterBand* band = dataset->GetRasterBand(plate.band))
            coverage =
                band->GetDataCoverageStatus(0, 0, band->GetXSize(), band->GetYSize(), GDAL_DATA_COVERAGE_STATUS_EMPTY);
    });
    return (coverage & GDAL_DATA_COVERAGE_STATUS_EMPTY) != 0;
}

} // namespace isofield
