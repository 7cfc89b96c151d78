#pragma once

#include "engine/model/read_options.h"

namespace isofield {

/// Rewrites a date as people write it, with or without a time and a zone, for `parseTime`: "4/5/11 2:11 PM",
/// "Tue, 15 Mar 2011 09:00:00 GMT", "15-Mar-11", "2011年3月15日 9時". Nullopt if it has no such form.
///
/// `order` counts only where the text leaves it open. Two-digit years from 69 on are 19xx. The date need not exist.
[[nodiscard]] std::optional<std::string> isoTextOf(std::string_view text, DateOrder order);

} // namespace isofield
