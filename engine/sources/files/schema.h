#pragma once

#include "engine/model/stream_schema.h"
#include "engine/sources/feed.h"

namespace isofield {

/// From the start of the first file. Throws an Error if that cannot be read as a table at all.
[[nodiscard]] StreamSchema schemaOf(const std::vector<std::string>& sources, const ReadOptions& options,
                                    const Workers& workers);

} // namespace isofield
