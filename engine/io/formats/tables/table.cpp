#include "engine/io/formats/tables/table.h"

#include "engine/base/text.h"
#include "engine/io/formats/tables/file_tables.h"
#include "engine/io/formats/tables/text_format.h"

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
    if (recogniseFormat(file.start(), false) == &jsonFormat && looksLikeGeoJson(file.start()) &&
        file.stream().encoding().empty() && std::filesystem::is_regular_file(path, ignored))
        return openLayer(path, (file.stream().isCompressed() ? "/vsigzip/" : "") + absolute, options);
    return openText(path, std::move(file), options);
}

} // namespace isofield
