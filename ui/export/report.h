#pragma once

#include "ui/export/situation.h"

namespace isofield {

/// A PDF of one A4 page. Rows that do not fit are counted.
[[nodiscard]] QByteArray situationReport(const Situation& situation);

} // namespace isofield
