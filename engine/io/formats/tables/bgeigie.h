#pragma once

#include "engine/io/formats/tables/stored_rows.h"

namespace isofield {

// The logs of Safecast's bGeigie counters: a line like a GPS receiver's for each reading.

[[nodiscard]] bool isBGeigieLine(std::string_view line);
[[nodiscard]] bool looksLikeBGeigieLog(std::string_view start);

/// The id, the time, lon/lat in degrees, the dose rate in µSv/h, and the counts a minute.
[[nodiscard]] TableHead bGeigieHead(const std::string& name);

/// Sets the fields or the flaw of a row that has its text. A void count leaves the value empty.
void splitBGeigie(StoredRows::Row& row);

} // namespace isofield
