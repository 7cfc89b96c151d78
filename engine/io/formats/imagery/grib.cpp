#include "engine/io/formats/imagery/grib.h"

#include "engine/base/text.h"
#include "engine/io/formats/imagery/metadata.h"
#include "engine/io/formats/rows/publishers.h"

#include <climits>
#include <fstream>
#include <map>
#include <set>

namespace isofield {
namespace {

std::optional<Time> timeIn(GDALRasterBand& band, const std::string& key) {
    const std::string seconds{trimmed(itemOf(band, key))};
    return parseTime(seconds.substr(0, seconds.find(' ')));
}

/// For each message of a file of edition 1, its centre, table and parameter as "98_210_73" if GDAL lacks that table,
/// and otherwise nothing. GDAL would name the parameter by the WMO's table, and so take PM2.5 for low clouds.
std::vector<std::string> localParametersIn(const std::string& path) {
    constexpr int firstLocal = 128, ecmwf = 98;
    constexpr std::array ecmwfTables{128, 129, 130, 131, 140, 150, 160, 170, 180}; // those that GDAL 3.6 has whole
    std::vector<std::string> parameters;
    std::ifstream file{path, std::ios::binary};
    for (std::string start(17, '\0'); file.ignore(INT_MAX, 'G') && file.read(start.data() + 1, 16);) {
        const auto byte = [&](std::size_t at) { return int(std::uint8_t(start[at])); };
        if (start.substr(1, 3) != "RIB" || byte(7) != 1) {
            file.seekg(-16, std::ios::cur);
            continue;
        }
        const int table = byte(11), centre = byte(12);
        // Other centres keep the WMO's meanings for the lower half of a local table.
        const bool isKnown =
            table < firstLocal || (centre == ecmwf ? std::count(ecmwfTables.begin(), ecmwfTables.end(), table) > 0
                                                   : byte(16) < firstLocal || (centre >= 7 && centre <= 9));
        parameters.push_back(
            isKnown ? "" : std::to_string(centre) + "_" + std::to_string(table) + "_" + std::to_string(byte(16)));
        file.seekg(std::max((byte(4) << 16 | byte(5) << 8 | byte(6)) - 17, 0), std::ios::cur);
    }
    return parameters;
}

void nameLocalParameters(GDALDataset& dataset, std::vector<RasterBandRef>& bandRefs) {
    if (!itemOf(*dataset.GetRasterBand(1), "GRIB_PDS_PDTN").empty())
        return;
    const std::vector<std::string> parameters = localParametersIn(bandRefs[0].file);
    for (std::size_t i = 0; parameters.size() == bandRefs.size() && i < parameters.size(); ++i)
        if (!parameters[i].empty()) {
            const CodedName known = nameForCode("grib1", parameters[i]);
            bandRefs[i].name = known.name == parameters[i] ? "var_" + known.name : known.name;
            bandRefs[i].unit = known.unit;
        }
}

/// GDAL labels some of ECMWF's kelvins °C. Small numbers of kelvins are differences, and stay.
void bringToCelsius(GDALDataset& dataset, std::vector<RasterBandRef>& bandRefs) {
    constexpr double hottestCelsius = 100;
    std::map<std::string, bool> isAbsolute;
    for (RasterBandRef& bandRef : bandRefs) {
        if (bandRef.unit != "C" && bandRef.unit != "K")
            continue;
        const auto [known, isNew] = isAbsolute.try_emplace(bandRef.name, bandRef.unit == "K");
        if (std::array<double, 2> range{};
            isNew && dataset.GetRasterBand(bandRef.band)->ComputeRasterMinMax(FALSE, range.data()) == CE_None)
            known->second = range[1] > hottestCelsius;
        bandRef.calibration.offset -= known->second ? 273.15 : 0;
        bandRef.unit = known->second || bandRef.unit == "C" ? "°C" : "K";
    }
}

} // namespace

void describeMessage(GDALRasterBand& band, RasterBandRef& bandRef) {
    bandRef.name = itemOf(band, "GRIB_ELEMENT");
    bandRef.level = itemOf(band, "GRIB_SHORT_NAME");
    const std::string unit = itemOf(band, "GRIB_UNIT");
    bandRef.unit = unit.size() < 2 || unit == "[-]" ? "" : unit.substr(1, unit.size() - 2);
    if (const auto time = timeIn(band, "GRIB_VALID_TIME"))
        bandRef.time = time;
    // The WMO's templates 4.40 to 4.48 are of a gas or an aerosol, and 4.1, 4.11, 4.41 and 4.43 of an ensemble's
    // member.
    const double kind = parseNumber(itemOf(band, "GRIB_PDS_PDTN")).value_or(-1);
    std::vector<std::string> terms = split(itemOf(band, "GRIB_PDS_TEMPLATE_ASSEMBLED_VALUES"), ' ');
    terms.resize(std::max<std::size_t>(terms.size(), 18));
    if (kind >= 40 && kind <= 48)
        bandRef.name += "_" + nameForCode("constituents", terms[2]).name;
    bandRef.member = kind == 1 || kind == 11 ? terms[16] : kind == 41 || kind == 43 ? terms[17] : "";
}

void settleMessages(GDALDataset& dataset, std::vector<RasterBandRef>& bandRefs) {
    nameLocalParameters(dataset, bandRefs);
    bringToCelsius(dataset, bandRefs);
    const auto keyOf = [](const RasterBandRef& each) { return std::tuple{each.name, each.level, each.time}; };
    const auto runOf = [&](const RasterBandRef& each) {
        return timeIn(*dataset.GetRasterBand(each.band), "GRIB_REF_TIME");
    };
    std::map<decltype(keyOf(bandRefs[0])), std::optional<Time>> latestRun;
    for (const RasterBandRef& each : bandRefs)
        latestRun[keyOf(each)] = std::max(latestRun[keyOf(each)], runOf(each));
    std::erase_if(bandRefs, [&](const RasterBandRef& each) { return runOf(each) != latestRun.at(keyOf(each)); });

    // Messages that nothing else tells apart are members too, by their places.
    std::map<decltype(keyOf(bandRefs[0])), std::vector<RasterBandRef*>> alike;
    for (RasterBandRef& each : bandRefs)
        alike[keyOf(each)].push_back(&each);
    for (const auto& [key, same] : alike) {
        std::set<std::string> members;
        for (const RasterBandRef* each : same)
            members.insert(each->member);
        for (std::size_t i = 0; members.size() < same.size() && i < same.size(); ++i)
            same[i]->member = std::to_string(i + 1);
    }
}

} // namespace isofield
