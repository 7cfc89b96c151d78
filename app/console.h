#pragma once

#include "engine/core/errors.h"
#include "engine/feeds/feed.h"
#include "engine/fit/planner.h"

namespace isofield {

/// To stdout, at once. Throws IoError.
void printOutput(std::string_view text);

// To stderr, a line each.
void printNotice(const Notice& notice);
void printError(const std::string& text);
/// The plan's warnings, and what was fitted as options to paste.
void printFit(const FittedPlan& fitted);
/// Says so if the scene is simulated.
void printOrigin(const Scene& scene);

} // namespace isofield
