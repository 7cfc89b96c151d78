#pragma once

#include <string>

namespace isofield {

class Session;

/// A row of figures for each of the maps that are side by side, in the window that they show.
[[nodiscard]] std::string comparisonCsv(const Session& session);

} // namespace isofield
