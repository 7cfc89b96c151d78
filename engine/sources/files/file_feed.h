#pragma once

#include "engine/sources/feed.h"

namespace isofield {

/// Parses files, folders and recordings once, on all threads, into one feed that is in order of time whatever the order
/// of their rows.
[[nodiscard]] std::shared_ptr<const Feed> openFiles(const std::vector<std::string>& sources, const ReadOptions& options,
                                                    const Workers& workers, const LoadListener& listener);

} // namespace isofield
