#pragma once

#include "engine/sources/feed.h"

namespace isofield {

/// Streams what `isofield simulate` writes. Of the options, a demo takes only the zone to show and the sensors to
/// exclude.
[[nodiscard]] std::shared_ptr<const Feed> openDemo(const std::string& scenario, const ReadOptions& options);

} // namespace isofield
