#pragma once

#include "engine/alerts/incident_judge.h"
#include "engine/base/errors.h"

namespace isofield {

/// Applies one rule to the frames of one layer, and keeps two promises: every reading that passes is part of an open
/// alert, and no alert clears until each place that passed has been measured clear. One thread at a time.
class RuleEvaluator {
public:
    struct Options {
        double minAreaKm2 = 0;
        /// The map, if no one chose its extent. Readings beyond a layer that covers it raise alerts too.
        std::optional<Grid> fittedMap{};
        bool withOutlines = false;
    };

    struct Outcome {
        /// For each alert that the frame says something about.
        std::vector<AlertReport> reports{};
        /// The positions of the alerts' readings that lie off the map, on its plane.
        Polyline offMap{};
    };

    /// Frames must have every cell and their sensors. `state` is what an earlier evaluator left.
    RuleEvaluator(Rule rule, std::vector<Zone> zones, Options options, RuleState state = {});

    void setOptions(Options options) { m_options = std::move(options); }
    /// New alerts are numbered on from `lastId`. A frame that ends no later than an earlier one changes nothing, and a
    /// preview can only raise and worsen. Throws UsageError if the rule does not suit the frame.
    [[nodiscard]] Outcome observe(const Frame& frame, AlertId& lastId, const NoticeSink& notice);
    /// Forgets an alert that an operator has closed. If its places pass again, that is a new alert.
    void forget(AlertId id);
    /// For a feed whose clock has gone back: frames of any time count again.
    void rewind();

    [[nodiscard]] const Rule& rule() const { return m_rule; }
    [[nodiscard]] const RuleState& state() const { return m_state; }

private:
    struct Sensors {
        /// The names that the series' ids are of.
        std::shared_ptr<const SensorNames> names;
        WindowSeries series;
    };

    void moveToGrid(const Grid& grid, const NoticeSink& notice);
    void moveToPlane(const Crs& plane);
    [[nodiscard]] std::vector<SensorWindow> windowsOf(const Frame& frame, const Condition& raising = {},
                                                      const Condition& holding = {});
    void breakHolds(const RuleFrame& view, bool isFirst);
    [[nodiscard]] bool isExtentChosen() const;
    void closeFrame(const RuleFrame& view);

    Rule m_rule;
    ZoneMap m_zones;
    Options m_options;
    RuleState m_state;
    std::optional<Ground> m_ground;
    std::optional<Projection> m_toLayer;      // set if the layer has another plane than its readings
    std::map<std::string, Sensors> m_sensors; // by the labels of their fields
    std::optional<std::size_t> m_nextNumber;
    bool m_hasWarned = false;
    bool m_hasWarnedOfReach = false;
};

} // namespace isofield
