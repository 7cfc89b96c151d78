#pragma once

#include "engine/io/formats/writers/json.h"
#include "engine/model/frame.h"

// The lines that `isofield run` prints, without their line ends. docs/formats.md lists the keys.
namespace isofield {

[[nodiscard]] JsonObject regionObject(const Region& region);
/// With its age and its motion too.
[[nodiscard]] JsonObject trackedObject(const Region& region);
[[nodiscard]] std::string frameLine(const Frame& frame, bool withTiming);
[[nodiscard]] std::string summaryLine(const RowCounts& rows);

} // namespace isofield
