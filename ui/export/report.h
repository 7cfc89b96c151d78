#pragma once

#include "ui/export/situation.h"

namespace isofield {

/// The situation report as a PDF of one A4 page. Rows that do not fit are only counted.
[[nodiscard]] QByteArray situationReport(const Situation& situation);

} // namespace isofield
