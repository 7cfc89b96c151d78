#pragma once

#include "engine/base/thread_pool.h"
#include "engine/model/frame.h"

namespace isofield {

/// How well each cell of a field is observed. Both have no data where no reading is within the radius.
struct Support {
    /// To the reading that is nearest in space; of several, the newest.
    Raster metres;
    /// That reading's age at the end of the window.
    Raster seconds;
};

/// For a frame that has a basis and its readings. Throws UsageError for over 16 million readings, or Cancelled.
[[nodiscard]] Support supportOf(const Frame& frame, const Workers& workers);

} // namespace isofield
