#pragma once

#include "engine/server/catalogue.h"
#include "engine/server/limits.h"

// What a client's query must pass before it runs. Each check comes before the work that it guards against.
namespace isofield {

/// PROJ opens the files that a PROJ string or WKT names, so a client may give only a code, a parameter or the CRS of a
/// stream. Throws QueryError.
void checkCrsNames(const Query& query, const Catalogue& catalogue);

/// Throws Refusal, or UsageError for a filter that cannot work on its stream.
void checkWindows(const Plan& plan, const Catalogue& catalogue, const ServerLimits& limits);

/// For each cut of a plan, the cells that it reads of each scan; none for readings. Throws Refusal if the plan needs
/// more cells or history than the limits allow, or UsageError if it cannot work.
[[nodiscard]] std::vector<CellBox> cellsReadBy(const Plan& plan, const std::optional<ServerLimits>& limits);

} // namespace isofield
