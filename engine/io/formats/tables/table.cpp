#include "engine/io/formats/tables/table.h"

#include "engine/base/text.h"
#include "engine/io/formats/tables/bgeigie.h"
#include "engine/io/formats/tables/formats.h"
#include "engine/io/formats/tables/json_splitter.h"

#include <algorithm>
#include <fstream>

namespace isofield {
namespace {

constexpr std::string_view textSuffixes = " .csv .tsv .tab .txt .dat .prn .log .json .jsonl .ndjson .geojson ";
constexpr std::string_view gdalSuffixes = " .xlsx .xlsm .xls .ods .gpkg .shp .fgb .kml .kmz .gpx .gml .geojsonl ";

bool hasSuffixIn(std::string_view suffixes, const std::filesystem::path& path) {
    return path.has_extension() && suffixes.find(" " + lowerCase(path.extension().string()) + " ") != suffixes.npos;
}

/// A workbook is often saved under a name that ends in .csv, and text under one that ends in .xls.
bool isForGdal(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) // a pipe can be read only once
        return false;
    std::string magic(16, '\0');
    std::ifstream{path, std::ios::binary}.read(magic.data(), std::streamsize(magic.size()));
    return magic.starts_with("PK\x03\x04") || magic.starts_with("\xD0\xCF\x11\xE0") ||
           magic.starts_with("SQLite format 3") || (hasSuffixIn(gdalSuffixes, path) && !hasSuffixIn(" .xls ", path));
}

/// A title in square brackets is none.
bool looksLikeJson(std::string_view text) {
    while (isRemark(text) && text.find('\n') != text.npos)
        text.remove_prefix(text.find('\n') + 1);
    const std::size_t first = text.find_first_not_of(" \t\r\n[\x1E");
    return first != text.npos && (text[first] == '{' || (text[first] == ']' && text.size() < 16));
}

bool looksLikeGeoJson(std::string_view text) {
    return text.find("\"FeatureCollection\"") != text.npos ||
           (text.find("\"Feature\"") != text.npos && text.find("\"geometry\"") != text.npos);
}

} // namespace

bool isBlank(Fields fields) {
    return std::all_of(fields.begin(), fields.end(), [](std::string_view field) { return field.empty(); });
}

bool TableHead::sample(const Record& record) {
    const auto hasRoom = [&] { return rows.size() * header.size() < sampledCells; };
    if (hasRoom() && record.flaw.empty() && !isBlank(record.fields) &&
        record.fields.size() >= std::min<std::size_t>(header.size(), 2))
        rows.emplace_back(record.fields.begin(), record.fields.end()).resize(header.size());
    return hasRoom();
}

std::string describeBytes(const TextFile& file) {
    return (file.encoding().empty() ? "" : ", " + file.encoding()) + (file.isCompressed() ? ", gzip" : "");
}

bool hasTableName(const std::string& path) {
    std::filesystem::path name{path};
    if (hasSuffixIn(" .gz ", name))
        name.replace_extension();
    return hasSuffixIn(textSuffixes, name) || hasSuffixIn(gdalSuffixes, name);
}

std::unique_ptr<Table> openTable(const std::string& path, const ReadOptions& options) {
    std::error_code ignored;
    const std::string absolute = std::filesystem::absolute(path, ignored).string();
    if (isForGdal(path))
        return openLayer(path, absolute, options);
    TextFile file{path, options.encoding};
    if (looksLikeJson(file.start())) {
        if (looksLikeGeoJson(file.start()) && file.encoding().empty() &&
            std::filesystem::is_regular_file(path, ignored))
            return openLayer(path, (file.isCompressed() ? "/vsigzip/" : "") + absolute, options);
        return openJson(path, std::move(file), options);
    }
    if (looksLikeBGeigieLog(file.start()))
        return openBGeigie(path, std::move(file));
    return openDelimited(path, std::move(file), options);
}

} // namespace isofield
