#pragma once

#include "engine/geo/grid.h"
#include "engine/geo/transforms.h"
#include "engine/model/method.h"
#include "engine/model/over_time.h"
#include "engine/model/place.h"
#include "engine/model/read_options.h"
#include "engine/model/scan.h"

namespace isofield {

/// What flows along an edge of a plan. A value is one number, point or other answer for each window.
enum class Flow { Readings, Windows, Raster, Value };

/// The stream of a command's SOURCE.
inline constexpr const char* defaultStream = "sensors";

// Each comment says what the operator takes, and what it gives.

/// Nothing to readings.
struct ReadSensors {
    std::vector<std::string> sources;
    ReadOptions options;
    std::string stream = defaultStream;

    friend bool operator==(const ReadSensors&, const ReadSensors&) = default;
};

/// Nothing to a raster.
struct ReadImage {
    std::string stream;
    ImageSchema schema;
    friend bool operator==(const ReadImage&, const ReadImage&) = default;
};

/// Readings to those for which a formula is true.
struct FilterReadings {
    Formula where;

    friend bool operator==(const FilterReadings&, const FilterReadings&) = default;
};

/// Readings to windows.
struct CutWindows {
    WindowShape shape;
    /// Only the readings for which it is true count. The others are there for other queries.
    std::optional<Formula> counting{};

    friend bool operator==(const CutWindows&, const CutWindows&) = default;
};

/// A continuous field at the instant of its method's centre.
struct FieldSpec {
    std::string interpolator = "ST-IDW";
    Formula value{};
    ValueType type = ValueType::Float;

    friend bool operator==(const FieldSpec&, const FieldSpec&) = default;
};

/// Windows to a raster: a field at the centres of cells.
struct Interpolate {
    Grid grid;
    IdwMethod method;
    FieldSpec field{};
    /// No other cells are needed.
    std::optional<Place> only{};

    friend bool operator==(const Interpolate&, const Interpolate&) = default;
};

/// Windows to a raster: the readings in each cell.
struct BinReadings {
    Grid grid;
    FieldSpec field;
    Binning binning = Binning::Mean;
    friend bool operator==(const BinReadings&, const BinReadings&) = default;
};

/// Windows and a point to a value: a field at that point. Of the grid, only its plane counts.
struct InterpolateAt {
    Grid grid;
    IdwMethod method;
    FieldSpec field;

    friend bool operator==(const InterpolateAt&, const InterpolateAt&) = default;
};

/// Windows to a value: a sensor's trajectory, or its place at one instant. Of the grid, only its plane counts.
struct FollowSensor {
    Grid grid;
    std::string sensor;
    std::optional<Centre> at;

    friend bool operator==(const FollowSensor&, const FollowSensor&) = default;
};

/// Nothing to a value: a number, or a point in lon/lat.
struct Constant {
    std::variant<float, Point> value;

    friend bool operator==(const Constant&, const Constant&) = default;
};

/// One or two rasters or values to the same, cell by cell.
struct Combine {
    Op op;

    friend bool operator==(const Combine&, const Combine&) = default;
};

/// A raster or a value of strings to whether it is one of these.
struct MatchClasses {
    std::vector<std::string> classes;

    friend bool operator==(const MatchClasses&, const MatchClasses&) = default;
};

/// A raster or a value to the same, over its latest frames.
struct Accumulate {
    OverTime operation;

    friend bool operator==(const Accumulate&, const Accumulate&) = default;
};

/// A raster to the same on another grid, by nearest cell.
struct Resample {
    Grid grid;

    friend bool operator==(const Resample&, const Resample&) = default;
};

/// Two rasters to the first on the grid of the second, by nearest cell.
struct Conform {
    friend bool operator==(const Conform&, const Conform&) = default;
};

/// A raster to the same on the grid that follows from a transform.
struct Transform {
    SpatialTransform transform;
    friend bool operator==(const Transform&, const Transform&) = default;
};

/// A raster to the same with each frame's values spread from 0 to 1.
struct Stretch {
    Contrast contrast = Contrast::Linear;
    friend bool operator==(const Stretch&, const Stretch&) = default;
};

/// A raster to the cells of a place, cropped to them.
struct Restrict {
    Place place;

    friend bool operator==(const Restrict&, const Restrict&) = default;
};

/// A raster or a value to the frames that end at certain times. There is no frame at any other.
struct KeepTimes {
    /// Both ends count.
    std::vector<std::pair<Time, Time>> spans;
    /// If set, the spans are times of day in this zone, on the day of the Unix epoch.
    std::optional<std::string> dailyIn{};

    friend bool operator==(const KeepTimes&, const KeepTimes&) = default;
};

/// A raster, and perhaps a raster of truths, to the values that pass both that and the condition.
struct ApplyPredicate {
    Condition condition{};
    Algorithm algorithm = Algorithm::Auto;
    int tileSide = 4;
    /// What the truths stand for.
    std::string text{};
    /// That bounds the subject only from above.
    bool textSeeksLows = false;

    friend bool operator==(const ApplyPredicate&, const ApplyPredicate&) = default;
};

/// A raster and a point to a value: that of the cell there or, from a predicate, the region there.
struct PickCell {
    bool region = false;

    friend bool operator==(const PickCell&, const PickCell&) = default;
};

/// Values to a value: a time series of them, at these instants of their window.
struct CollectSeries {
    std::vector<Centre> instants;

    friend bool operator==(const CollectSeries&, const CollectSeries&) = default;
};

using Operator =
    std::variant<ReadSensors, FilterReadings, CutWindows, Interpolate, InterpolateAt, FollowSensor, Constant, Combine,
                 MatchClasses, Accumulate, Resample, Restrict, KeepTimes, ApplyPredicate, PickCell, CollectSeries,
                 ReadImage, BinReadings, Conform, Transform, Stretch>;

} // namespace isofield
