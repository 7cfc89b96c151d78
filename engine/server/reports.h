#pragma once

#include "engine/output/json.h"
#include "engine/server/hub.h"

// What the server says of itself. docs/server.md lists the keys.
namespace isofield {

[[nodiscard]] std::string streamsReport(const Hub& hub);
[[nodiscard]] JsonObject queryReport(const Registration& registration);
/// The part of a query's report that is of one frame, and does not change.
[[nodiscard]] std::string layerReport(const Edition& edition);

struct Health {
    bool isWell = false;
    std::string json;
};
[[nodiscard]] Health healthOf(const Hub& hub);

/// In the text format of Prometheus.
[[nodiscard]] std::string metricsOf(Hub& hub);

/// Natural Earth within a box of lon/lat, with the detail that a screen can show of it.
[[nodiscard]] std::string basemapReport(const Box& area);

} // namespace isofield
