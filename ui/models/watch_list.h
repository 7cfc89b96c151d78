#pragma once

#include "engine/model/alert.h"
#include "engine/model/project.h"
#include "engine/model/scene.h"

namespace isofield {

/// What a session looks out for, and where.
struct WatchList {
    /// Reads the files that the settings name. A live feed always gets a journal: unless one is named, that
    /// of its sources, in the user's own folder of data. Throws an Error.
    [[nodiscard]] static WatchList of(const Project& job, bool live);

    AlertOptions alerts;
    /// In lon/lat.
    std::vector<Town> places;
    std::vector<Zone> zones;
};

} // namespace isofield
