#pragma once

#include <string>
#include <string_view>

// Binary files, written from a few lines of text. A change to the text gives another well-formed file, so the fuzzer
// reaches what isofield makes of the contents, and does not stop at a library's checksum. Each returns `path`.
namespace isofield {

/// A line `>NAME` starts a file, which holds the lines up to the next such line.
std::string writeDescribedZip(std::string_view text, const std::string& path);

/// A workbook whose only sheet, styles and strings are all this XML.
std::string writeDescribedWorkbook(std::string_view xml, const std::string& path);

/// A compound file whose workbook is these records.
std::string writeDescribedXls(std::string_view records, const std::string& path);

/// A line `>NAME;DIMENSION=SIZE,...;VALUE,...` starts a variable, whose values repeat until it is full. A line
/// `NAME=VALUE` is an attribute of the last variable, or else of the file.
std::string writeDescribedNetCdf(std::string_view text, const std::string& path);

/// A small GeoTIFF with each line `NAME=VALUE` as an item of metadata, which is how GDAL shows ODIM's attributes.
std::string writeDescribedRaster(std::string_view text, const std::string& path);

} // namespace isofield
