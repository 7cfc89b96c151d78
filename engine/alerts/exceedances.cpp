#include "engine/alerts/exceedances.h"

#include "engine/alerts/sightings.h"

namespace isofield {

ExceedanceReview::Findings ExceedanceReview::review(Incident& incident) const {
    const Frame& frame = m_view.frame;
    Findings findings;
    std::vector<Exceedance> kept;
    for (Exceedance& each : incident.exceedances) {
        const SensorWindow* field = m_view.fieldCalled(each.field);
        const bool comesAgain =
            each.isProvisional && each.time <= frame.end && (!frame.preview || each.time > frame.start);
        const bool isOver = !frame.preview && each.endsAt && *each.endsAt <= m_state.seenUntil;
        if (comesAgain || (!field && !frame.preview))
            continue;
        if ((!field || follow(each, *field, findings)) && !(isOver && each.endsAt))
            kept.push_back(std::move(each));
    }
    incident.exceedances = std::move(kept);
    for (std::vector<std::size_t>* list : {&findings.followed, &findings.unbroken}) {
        std::sort(list->begin(), list->end());
        list->erase(std::unique(list->begin(), list->end()), list->end());
    }
    return findings;
}

bool ExceedanceReview::follow(Exceedance& exceedance, const SensorWindow& field, Findings& findings) const {
    const Frame& frame = m_view.frame;
    const bool judgesValues = m_view.isDirect && !exceedance.isIndirect;
    const bool wasPassing = !exceedance.endsAt && m_view.raising.passes(exceedance.value);
    // Between the windows of a slower stream, its readings stand as they were, so none has been lost.
    const Time after = exceedance.time - Duration{!judgesValues && field.inputs().end < frame.end};
    const SensorWindow::Entry* holds = nullptr;
    std::vector<const SensorWindow::Entry*> clear;
    field.forEachMeasurementOf(exceedance, [&](const SensorWindow::Entry& entry) {
        if (!judgesValues || !m_view.holding.passes(entry.value)) {
            clear.push_back(&entry);
            return;
        }
        findings.followed.push_back(field.sightingOf(entry));
        if (wasPassing)
            findings.unbroken.push_back(field.sightingOf(entry));
        if (!holds ||
            std::pair{entry.time, m_view.sign * entry.value} > std::pair{holds->time, m_view.sign * holds->value})
            holds = &entry;
    });

    if (const SensorSeries* own = field.seriesOf(exceedance.sensor))
        if (const SensorWindow::Entry& latest = own->entries().back();
            !latest.isDoubtful && (latest.mobility == Mobility::Moving ||
                                   (latest.mobility == Mobility::Fixed && exceedance.mobility == Mobility::Unknown)))
            exceedance.mobility = latest.mobility;
    if (holds && holds->time > exceedance.time) {
        // The later reading leaves an exceedance of its own in this one's place.
        if (!frame.preview && (exceedance.isDoubtful || exceedance.mobility == Mobility::Unknown) && !exceedance.endsAt)
            return false;
        exceedance.hasRelapsed = exceedance.hasRelapsed || exceedance.endsAt;
        exceedance.endsAt.reset();
        exceedance.time = holds->time;
        exceedance.value = holds->value;
    }
    if (frame.preview || exceedance.endsAt)
        return true;
    const SensorWindow::Entry* first = nullptr;
    for (const SensorWindow::Entry* entry : clear)
        if (entry->time > (judgesValues ? exceedance.time : after) && (!first || entry->time < first->time))
            first = entry;
    if (!first && judgesValues && !m_view.holding.passes(exceedance.value)) {
        findings.endsByEdit = true;
        return false;
    }
    if (first && judgesValues) {
        findings.endsByEdit = findings.endsByEdit || (m_state.holding.isSet() && m_state.holding.passes(first->value));
        noteClear(exceedance, first->time);
    }
    return !first || judgesValues;
}

void ExceedanceReview::noteClear(Exceedance& exceedance, Time time) const {
    const Frame& frame = m_view.frame;
    // The time to the clean reading is the station's interval, unless the station was silent meanwhile.
    const Duration interval =
        std::clamp(time - exceedance.time, frame.slide, std::max(frame.slide, frame.end - frame.start));
    const bool isStation = exceedance.mobility != Mobility::Moving && !exceedance.sensor.empty();
    exceedance.endsAt = time + m_view.rule.settle.value_or(
                                   isStation && exceedance.hasRelapsed ? (settlingReports - 1) * interval : Duration{});
    if (isStation)
        m_state.relapseUntil[exceedance.sensor] = *exceedance.endsAt + relapseReports * interval;
}

void ExceedanceReview::attach(Incident& incident, const std::vector<std::size_t>& sightings, bool isIndirect,
                              bool isProvisional) const {
    if (sightings.empty())
        return;
    // A station has one exceedance at its place, and so has each square that moving sensors have reported from.
    using Key = std::tuple<std::string, std::string, Square>;
    const auto keyOf = [&](const Exceedance& each) {
        const bool moves = each.mobility == Mobility::Moving;
        return Key{each.field, moves ? "" : each.sensor,
                   Square::holding(each.position, moves ? m_view.fields[0].placeSide() : 1)};
    };
    std::map<Key, std::size_t> places;
    for (std::size_t i = 0; i < incident.exceedances.size(); ++i)
        places[keyOf(incident.exceedances[i])] = i;

    for (const std::size_t i : sightings) {
        const SensorWindow& field = m_view.fields[m_view.sightings[i].field];
        Exceedance added = exceedanceOf(m_view.sightings[i], field);
        added.isIndirect = isIndirect;
        added.isProvisional = isProvisional;
        // For a preview, the same reading will do once the whole window has it.
        added.time -= Duration{isIndirect && m_view.frame.preview};
        const auto [place, isNew] = places.try_emplace(keyOf(added), incident.exceedances.size());
        if (isNew) {
            const auto relapse = m_state.relapseUntil.find(added.sensor);
            added.hasRelapsed = relapse != m_state.relapseUntil.end() && added.time <= relapse->second;
            incident.exceedances.push_back(std::move(added));
        } else if (Exceedance& old = incident.exceedances[place->second];
                   added.time > old.time || (old.isIndirect && !isIndirect)) {
            added.hasRelapsed = old.hasRelapsed;
            added.isProvisional = old.isProvisional;
            old = std::move(added);
        } else {
            continue;
        }
        // A spike may have ended within its window.
        if (Findings ignored; !isIndirect)
            follow(incident.exceedances[place->second], field, ignored);
    }
}

} // namespace isofield
