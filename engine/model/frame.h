#pragma once

#include "engine/geo/raster.h"
#include "engine/model/method.h"
#include "engine/model/reading.h"
#include "engine/model/region.h"
#include "engine/model/trace.h"

#include "engine/model/answer.h"
#include "engine/model/scene.h"
#include "engine/model/sensor_names.h"
#include <memory>
#include <string>
#include <vector>

namespace isofield {

/// Wall time in milliseconds.
struct FrameTiming {
    double index = 0;
    double field = 0;
    double regions = 0;
};

/// How the first field behind a frame was interpolated.
struct Provenance {
    std::string interpolator;
    IdwMethod method;
    std::string stream;
    /// What its readings' values are of.
    std::string measurand;
    /// Of its window.
    Time start;
    Time end;
    /// The frame's cells are its values, where they have any.
    bool direct = false;
    /// Of its readings' sensors. It may be null.
    std::shared_ptr<const SensorNames> names{};
    /// If there are any, each reading's value is a place in this list.
    std::vector<std::string> classes{};
    /// It is of the readings' own value, as that stands.
    bool isOfValue = true;
};

/// The readings of a field behind a frame, other than its basis, on the plane of its map.
struct FieldInputs {
    /// Its stream and what it is of; empty for the first field.
    std::string label;
    double radiusMetres = 0;
    /// It is of a slower stream, whose window has ended before the frame's.
    bool isHeld = false;
    /// It may be null.
    std::shared_ptr<const SensorNames> names{};
    std::vector<Reading> readings{};
    std::size_t sensors = 0;
};

/// All that is known of one window. The engine publishes it as const; the window and the writers only read it.
struct Frame {
    /// Counts from 0. A window that is evaluated again with new settings keeps its number.
    std::size_t number = 0;
    /// Which of a player's plans, and which of that plan's queries, it is of.
    std::size_t plan = 0;
    std::size_t query = 0;
    /// The selected column's; empty in a plan that options made.
    std::string name;
    Time start{};
    Time end{};
    /// From its end to the next one's, at most. Zero if there is no telling, as for windows of rows.
    Duration slide{};
    /// The window is still open. It has the number of the next frame.
    bool preview = false;
    /// A seek has led to it, and so it raises no alert.
    bool sought = false;
    std::string unit;
    /// What a colour scale should span, as far as the feed knows by now.
    ValueRange range;
    bool simulated = false;

    /// The window's readings, before the repeats rule.
    std::size_t samples = 0;
    /// Those of them that lie farther than the radius from the grid.
    std::size_t offGrid = 0;
    /// The readings behind the field, on the grid's plane. Empty unless the plan needs sensors.
    std::vector<Reading> readings;
    /// Those of a live feed that lie outside the grid, once any is off it. Likewise empty unless the plan needs
    /// sensors.
    std::vector<Reading> outside;
    /// The distinct ids of `readings`; each reading without an id counts as one.
    std::size_t sensorsReporting = 0;
    /// How many fixed stations the feed knows, and those without a reading in the window, on the grid's plane.
    std::size_t stationsKnown = 0;
    std::vector<Station> silentStations;
    /// Empty unless the plan needs sensors.
    std::vector<FieldInputs> fieldInputs;

    /// Each cell has a value, has no data, or was skipped by the predicate.
    Raster field;
    /// If there are any, each value is a place in this list.
    std::vector<std::string> classes;
    /// Each value is a colour: 65,536 times its red, plus 256 times its green, plus its blue.
    bool isColour = false;
    /// Set for an image, which has a grid of its own: the grid of the map that it belongs under.
    std::optional<Grid> map;
    /// The scan is under way. The field has the rows that have come, and no predicate has been applied.
    bool arriving = false;
    /// False for a query that selects no raster. Its field is then empty or, for a display, no data.
    bool hasRaster = true;
    /// The query's columns that are no rasters, in the first of its frames.
    std::vector<NamedAnswer> values;
    std::optional<Provenance> provenance;
    std::size_t interpolatedCells = 0;

    Condition condition;
    /// Stands for a predicate that is more than thresholds.
    std::string predicateText;
    /// That bounds the field's values only from above.
    bool textSeeksLows = false;
    CellMask passing;
    std::size_t passingCells = 0;
    /// In the order of their first cells, row by row.
    std::vector<Region> regions;
    std::vector<RegionEvent> events;
    /// Earlier regions that have lost their sensors, as they were last seen.
    std::vector<Region> unobserved;

    /// Set if the plan needs it and has a predicate.
    std::optional<Trace> trace;
    /// Each cell's value less the truth, as a share of the truth. Set if the plan needs it and the source is simulated.
    std::optional<Raster> error;

    FrameTiming ms;

    [[nodiscard]] bool hasPredicate() const { return condition.isSet() || !predicateText.empty(); }
    [[nodiscard]] bool seeksLows() const { return predicateText.empty() ? condition.seeksLows() : textSeeksLows; }
};

using FramePtr = std::shared_ptr<const Frame>;
/// The frames of several plans, or of several columns, for one moment.
using Frames = std::vector<FramePtr>;

} // namespace isofield
