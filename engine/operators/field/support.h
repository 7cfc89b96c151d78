#pragma once

#include "engine/base/thread_pool.h"
#include "engine/model/frame.h"

namespace isofield {

/// How well each cell of a field is observed. Both rasters have no data where no reading is within the radius.
struct Support {
    /// The distance to the reading that is nearest in space. Among equally near readings, the newest counts.
    Raster metres;
    /// The age of the nearest reading at the end of the window.
    Raster seconds;
};

/// Computes the support of a frame that has a `Provenance` and its readings. Throws UsageError for over 16 million
/// readings, or Cancelled.
[[nodiscard]] Support supportOf(const Frame& frame, const Workers& workers);

} // namespace isofield
