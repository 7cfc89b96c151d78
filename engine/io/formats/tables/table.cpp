#include "engine/io/formats/tables/table.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/tables/compound_file.h"
#include "engine/io/formats/tables/file_tables.h"
#include "engine/io/formats/tables/text_format.h"
#include "engine/io/formats/tables/xml_reader.h"

#include <algorithm>
#include <fstream>

namespace isofield {
namespace {

constexpr std::string_view textSuffixes =
    " .csv .tsv .tab .txt .dat .prn .log .json .jsonl .ndjson .geojson .rdb .lp .eur .senml ";
constexpr std::string_view gdalSuffixes = " .xlsx .xlsm .xls .ods .gpkg .shp .fgb .kml .kmz .gpx .gml .geojsonl ";

bool hasSuffixIn(std::string_view suffixes, const std::filesystem::path& path) {
    return path.has_extension() && suffixes.find(" " + lowerCase(path.extension().string()) + " ") != suffixes.npos;
}

bool hasFileInZip(const std::string& path, const char* name) {
    const std::vector<std::string> files = filesInZip(path);
    return std::count(files.begin(), files.end(), path + "/" + name) > 0;
}

/// A workbook is often saved under a name that ends in .csv, and text under one that ends in .xls.
bool isForGdal(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) // a pipe can be read only once
        return zippedName(path) && hasSuffixIn(gdalSuffixes, path);
    std::string magic(16, '\0');
    std::ifstream{path, std::ios::binary}.read(magic.data(), std::streamsize(magic.size()));
    return magic.starts_with("PK\x03\x04") || isCompoundFile(path) || magic.starts_with("SQLite format 3") ||
           (hasSuffixIn(gdalSuffixes, path) && !hasSuffixIn(" .xls ", path));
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

bool isTextTable(const std::string& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent) && hasTableName(path) && !isForGdal(path) &&
           !hasSuffixIn(" .json .geojson ", path);
}

bool isArchiveOfFiles(const std::string& path) {
    return isZip(path) && !hasSuffixIn(" .kmz ", path) && !hasFileInZip(path, "[Content_Types].xml") &&
           !hasFileInZip(path, "xl/workbook.xml") && !hasFileInZip(path, "content.xml");
}

std::unique_ptr<Table> openTable(const std::string& path, const ReadOptions& options) {
    std::error_code ignored;
    const std::string absolute = zippedName(path).value_or(std::filesystem::absolute(path, ignored).string());
    if (isArchiveOfFiles(path)) {
        std::vector<std::string> tables = filesInZip(path);
        std::erase_if(tables, [](const std::string& each) {
            return !hasTableName(each) || each.find("/__MACOSX/") != std::string::npos;
        });
        if (tables.size() != 1)
            throw IoError{path, "the archive holds " + countOf(tables.size(), "table"),
                          tables.empty() ? "unpack it, and name the file" : "name one, as in " + tables[0]};
        return openTable(tables[0], options);
    }
    if (isZip(path) && hasFileInZip(path, "xl/workbook.xml"))
        return openSheet(path, openXlsx(path), options);
    if (isZip(path) && hasFileInZip(path, "content.xml"))
        XmlReader{path + "/content.xml"}.readToEnd({}); // GDAL stops at damage without a word
    if (isCompoundFile(path))
        return openSheet(path, openXls(path), options);
    if (zippedName(path) && hasSuffixIn(" .xls .xlsx .xlsm .ods ", path))
        throw IoError{path, "a workbook cannot be read within another archive", "unpack it first"};
    if (isStationSeries(path))
        return openStationSeries(path);
    if (isForGdal(path))
        return openLayer(path, absolute, options);
    TextFile file{path, options.encoding};
    if (recogniseFormat(file.start(), false) == &jsonFormat && looksLikeGeoJson(file.start()) &&
        file.stream().encoding().empty() && (std::filesystem::is_regular_file(path, ignored) || zippedName(path)))
        return openLayer(path, (file.stream().isCompressed() ? "/vsigzip/" : "") + absolute, options);
    return openText(path, std::move(file), options);
}

} // namespace isofield
