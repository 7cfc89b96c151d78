#pragma once

#include "engine/sources/feed.h"

namespace isofield {

/// A feed of these readings, in any order; there may be none. It fills in the times and the count of `info`.
/// `names` must outlive it.
[[nodiscard]] std::shared_ptr<const Feed> feedOf(ReadingBatch readings, FeedInfo info, const SensorNames& names);

/// Calls its argument with each of any number of batches.
using BatchFiller = std::function<void(const std::function<void(ReadingBatch&)>&)>;

/// A feed of the batches that `fill` gives. Most of a long feed lies in a scratch file. Throws IoError.
[[nodiscard]] std::shared_ptr<const Feed> feedOf(const BatchFiller& fill, FeedInfo info, const SensorNames& names,
                                                 std::shared_ptr<const std::vector<Station>> stations);

} // namespace isofield
