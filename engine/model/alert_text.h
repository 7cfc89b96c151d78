#pragma once

#include "engine/model/alert.h"

namespace isofield {

/// One sentence that says how an alert stands, with its times in `zone`: "PM2.5 is 563 µg/m³ at Chico - East, above
/// Unhealthy (55.4) since 09:00 PST".
[[nodiscard]] std::string sentenceFor(const Alert& alert, const TimeZone& zone);

/// "3 min ahead of" or "1.5 h behind", rounded as people would say it.
[[nodiscard]] std::string describeOffset(Duration offset);

} // namespace isofield
