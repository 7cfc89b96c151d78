#pragma once

#include "engine/alerts/rule_frame.h"

namespace isofield {

/// Keeps the exceedances of incidents up to date with one frame. A preview ends none of them.
class ExceedanceReview {
public:
    /// A station that passes within this many reports of clearing must then give this many clean ones.
    static constexpr int relapseReports = 24;
    static constexpr int settlingReports = 6;

    /// Both must outlive the review.
    ExceedanceReview(const RuleFrame& view, RuleState& state) : m_view{view}, m_state{state} {}

    struct Findings {
        /// The sightings that carry on the incident's own exceedances, in rising order, and those among them whose
        /// place has passed without a break since the previous frame.
        std::vector<std::size_t> followed;
        std::vector<std::size_t> unbroken;
        /// Some place has ended only because the threshold has been changed.
        bool endsByEdit = false;
    };
    /// Applies the frame's readings to what the incident remembers.
    [[nodiscard]] Findings review(Incident& incident) const;
    /// Adds the sightings' exceedances to the incident.
    void attach(Incident& incident, const std::vector<std::size_t>& sightings, bool isIndirect,
                bool isProvisional) const;

private:
    /// False if the exceedance is to be dropped.
    bool follow(Exceedance& exceedance, const SensorWindow& field, Findings& findings) const;
    void noteClear(Exceedance& exceedance, Time time) const;

    const RuleFrame& m_view;
    RuleState& m_state;
};

} // namespace isofield
