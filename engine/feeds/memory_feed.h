#pragma once

#include "engine/feeds/feed.h"

namespace isofield {

/// A feed of these readings, in any order; there may be none. It fills in the times and the count of `info`.
/// `names` must outlive it.
[[nodiscard]] std::shared_ptr<const Feed> feedOf(ReadingBatch readings, FeedInfo info, const SensorNames& names);

} // namespace isofield
