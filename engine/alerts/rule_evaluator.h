#pragma once

#include "engine/alerts/station_log.h"
#include "engine/base/errors.h"
#include "engine/geo/ground.h"

namespace isofield {

/// Applies one rule to the frames of one layer. One thread at a time.
///
/// An alert clears only on evidence: each cell that passed has been seen past the clearing level, and each fixed
/// station that passed within a radius of those cells has reported again. Otherwise it has no data, and stays up.
class RuleEvaluator {
public:
    /// How a raised alert stands in the latest frame. No journal keeps this.
    struct Standing {
        /// The extent of the alert's cells that pass or, if none does, of those that are not yet back to the clearing
        /// level.
        Alert::Extent extent;
        bool passes = true;
        Condition condition;
        /// What the alert's values measure.
        std::string quantity;
        /// The alert whose region this one has merged into, if any.
        AlertId host = AlertId::None;
    };

    /// Frames must have every cell and their sensors. `evidence` is what an earlier evaluator left.
    RuleEvaluator(Rule rule, std::vector<Zone> zones, double minAreaKm2, Evidence evidence = {});

    /// The alerts that change, with new ones numbered on from `lastId`. A frame that ends no later than an earlier one
    /// changes nothing, and a preview can only raise. Throws UsageError if the rule does not suit the frame.
    [[nodiscard]] std::vector<Alert> observe(const Frame& frame, AlertId& lastId, const NoticeSink& notice);
    /// Forgets an alert that an operator has closed. If its cells pass again, that is a new alert.
    void forget(AlertId id);
    /// For a feed whose clock has gone back: frames of any time count again.
    void rewind();

    [[nodiscard]] const Rule& rule() const { return m_rule; }
    [[nodiscard]] const Evidence& evidence() const { return m_evidence; }
    [[nodiscard]] const std::map<AlertId, Standing>& standings() const { return m_standings; }

private:
    class FrameEvaluation;

    void moveTo(const Grid& grid, const NoticeSink& notice);

    Rule m_rule;
    std::vector<Zone> m_zones;
    double m_minAreaKm2;
    Evidence m_evidence;
    std::optional<Ground> m_ground;
    std::vector<std::vector<std::uint32_t>> m_zoneCells; // for each zone, on that grid
    StationLog m_stations;
    std::map<AlertId, Standing> m_standings;
    /// Whole frames that end before these times are older than a preview in which the alert passed.
    std::map<AlertId, Time> m_previewed;
    std::optional<std::size_t> m_nextNumber;
    bool m_hasWarned = false;
    bool m_hasWarnedOfReach = false;
};

/// What must go on holding for an alert to stay up. Throws UsageError if the clearing level does not suit the
/// threshold.
[[nodiscard]] Condition holdingCondition(const Rule& rule, const Condition& raising);

} // namespace isofield
