#pragma once

#include "engine/alerts/grouping.h"
#include "engine/alerts/incident_report.h"

namespace isofield {

/// How an alert stands after a frame. The alert has only what the frame says: no extent if nothing was seen.
struct AlertReport {
    Alert alert;
    /// The alert has changed in a way that people must be told of.
    bool isNews = false;
};

/// Decides, for the hazards of one frame, which alerts are raised, worsen, merge, lose their data and clear.
class IncidentJudge {
public:
    struct Options {
        /// Each alert that is news gets its outline.
        bool withOutlines = false;
    };

    /// The references must outlive the judge. New alerts are numbered on from `lastId`.
    IncidentJudge(const RuleFrame& view, RuleState& state, const Reviews& reviews, AlertId& lastId, Options options)
        : m_view{view}, m_state{state}, m_review{view, state}, m_reviews{reviews}, m_lastId{lastId},
          m_options{options} {}

    /// An incident that has ended stays in the rule's state, with the state `Cleared` or `Merged`.
    void judge(Hazard hazard);

    std::vector<AlertReport> reports;
    /// The positions of the readings that are part of an alert, and lie off the map.
    Polyline offMap;

private:
    /// What the frame shows of one incident.
    struct Evidence : HazardState {
        /// Some cell or reading passes, and enough of it to raise an alert.
        bool raises = false;
        /// The sightings that went into the cells, where no reading is part of the hazard by itself.
        std::vector<std::size_t> causes{};
        ExceedanceReview::Findings findings{};

        [[nodiscard]] bool isSeen() const { return !cells.empty() || !sightings.empty(); }
    };

    void splitPreview(Hazard& hazard);
    void judgeAs(Incident& incident, const Hazard& hazard);
    [[nodiscard]] Evidence evidenceOf(const Incident& incident, const Hazard& hazard) const;
    [[nodiscard]] bool hasLasted(Incident& incident, const Evidence& evidence) const;
    void remember(Incident& incident, const Hazard& hazard, const Evidence& evidence, bool isNew);
    void reportSeen(Incident& incident, const Evidence& evidence, bool isNew);
    void reportUnseen(Incident& incident, bool endsByEdit);
    [[nodiscard]] AlertChange changeLevel(Incident& incident, float peak) const;
    [[nodiscard]] const Level* levelAt(float value) const;
    [[nodiscard]] Alert alertOf(const Incident& incident) const;

    const RuleFrame& m_view;
    RuleState& m_state;
    ExceedanceReview m_review;
    const Reviews& m_reviews;
    AlertId& m_lastId;
    Options m_options;
};

} // namespace isofield
