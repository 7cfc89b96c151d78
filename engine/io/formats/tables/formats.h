#pragma once

#include "engine/base/text_file.h"
#include "engine/io/formats/tables/table.h"

namespace isofield {

// The formats behind `openTable`, a file each.

/// Text with delimiters, or with columns aligned by spaces.
[[nodiscard]] std::unique_ptr<Table> openDelimited(const std::string& path, TextFile file, const ReadOptions& options);
/// `text` is the file's first lines, and `more` says whether others follow.
[[nodiscard]] std::unique_ptr<Table> openAligned(const std::string& path, TextFile file, std::string text, bool more,
                                                 std::size_t headerLine);
[[nodiscard]] std::unique_ptr<Table> openJson(const std::string& path, TextFile file, const ReadOptions& options);
[[nodiscard]] std::unique_ptr<Table> openBGeigie(const std::string& path, TextFile file);
/// A workbook, or a layer of points, through GDAL. `gdalName` may wrap the path in a decompressor.
[[nodiscard]] std::unique_ptr<Table> openLayer(const std::string& path, const std::string& gdalName,
                                               const ReadOptions& options);

/// ", UTF-16LE, gzip", or as much of that as applies.
[[nodiscard]] std::string describeBytes(const TextFile& file);

} // namespace isofield
