#include "engine/io/formats/imagery/land_imagers.h"

#include "engine/base/text.h"
#include "engine/io/formats/imagery/metadata.h"

#include <filesystem>
#include <regex>

namespace isofield {

void scaleCounts(GDALDataset& dataset, GDALRasterBand& band, RasterBandRef& bandRef) {
    // Only its name says that a file is of Collection 2's Level 2, as a scene or a tile. A clip may add to the name.
    static const std::regex landsat{R"(L[CEOT]\d\d_(?:L2S[PR]|CU|AK|HI)_.*_02_(?:\w\w_)?(SR|ST)_B\d+)",
                                    std::regex::icase};
    Calibration& by = bandRef.calibration;
    if (by.scale != 1 || by.offset != 0)
        return;
    const std::string stem = std::filesystem::path{bandRef.file}.stem().string();
    const auto perUnit = parseNumber(itemOf(dataset, "BOA_QUANTIFICATION_VALUE"));
    if (std::smatch match; band.GetRasterDataType() != GDT_Byte && std::regex_search(stem, match, landsat)) {
        const bool isHeat = lowerCase(match.str(1)) == "st";
        by.scale = isHeat ? 0.00341802 : 0.0000275;
        by.offset = isHeat ? 149 : -0.2;
        bandRef.unit = isHeat ? "K" : "reflectance";
    } else if (perUnit > 0 && itemOf(band, "BANDNAME").starts_with('B')) {
        by.scale = 1 / *perUnit;
        by.offset = parseNumber(itemOf(band, "BOA_ADD_OFFSET")).value_or(0) / *perUnit;
        bandRef.unit = "reflectance";
    } else {
        return;
    }
    by.codes.push_back({0, NAN});
}

std::string landsatRoleOf(const std::string& name) {
    static const std::regex pattern{"L(?:(T0?[45]|E0?7)|[CO]0?[89]).*_B([1-5])"};
    std::smatch match;
    if (!std::regex_match(name, match, pattern))
        return {};
    return std::array{"", "blue", "green", "red", "nir", ""}.at(std::stoul(match.str(2)) - !match[1].matched);
}

} // namespace isofield
