#pragma once

#include "engine/sources/feed.h"

namespace isofield {

/// Throws UsageError if the recording is one of the sources, whose readings it would then hold twice.
void checkRecordingPath(const std::string& path, const std::vector<std::string>& sources);

/// Adds all readings of a feed that ends to a recording. A full disk is only warned of. Throws IoError or Cancelled.
void recordFeed(const Feed& feed, const ReadOptions& options, const std::string& path,
                const std::map<std::string, std::string>& settings, const Workers& workers, const NoticeSink& notice);

} // namespace isofield
