#pragma once

#include "engine/base/text_file.h"
#include "engine/io/formats/tables/table.h"

namespace isofield {

// The kinds of Table behind `openTable`.

/// A file in any format of text_format.h.
[[nodiscard]] std::unique_ptr<Table> openText(const std::string& path, TextFile file, const ReadOptions& options);
/// Splits delimited text into pieces that threads can parse at once. `text` has the file's first lines, and its rows
/// start after `above`. `more` says whether the file goes on.
[[nodiscard]] std::unique_ptr<Table> openInPieces(TableHead head, TextFile file, std::string text, LineRange above,
                                                  bool more);
/// A workbook, or a layer of points, through GDAL. `gdalName` may wrap the path in a decompressor.
[[nodiscard]] std::unique_ptr<Table> openLayer(const std::string& path, const std::string& gdalName,
                                               const ReadOptions& options);

} // namespace isofield
