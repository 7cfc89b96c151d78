// The part of Session that keeps what a project says of its looks.

#include "engine/base/text.h"
#include "ui/models/job.h"

namespace isofield {

void Session::takeView(const ProjectView& view) {
    m_layers.restore(view.layers);
    m_presentation = view.presentation.value_or(m_job->presentation);
    m_looping = view.loops;
    if (!view.timezone.empty())
        m_zoneName = view.timezone;
    if (!m_zoneName.empty())
        m_scene.zone = TimeZone::named(m_zoneName).value_or(m_scene.zone);
}

const ProjectView& Session::firstView() const {
    return m_job->view;
}

Project Session::project() const {
    Project job{m_spec, m_present.prepared->options, m_rules};
    if (m_job->spec.queries.empty() && m_spec.queries == m_job->firstQueries) // they only stand for the sources
        job.spec.queries.clear();
    ProjectView& view = job.view;
    if (!isLive() && !m_atEnd)
        view.time = m_now;
    if (!isLive() && m_speed != usualSpeed())
        view.speed = m_speed;
    view.loops = m_looping;
    view.timezone = m_zoneName;
    view.layers = m_layers.views();
    if (m_presentation != m_job->presentation)
        view.presentation = m_presentation;
    return job;
}

void Session::setPresentation(Presentation presentation) {
    m_presentation = std::move(presentation);
    Q_EMIT presentationChanged();
}

void Session::setZone(const std::string& name) {
    const auto zone = name.empty() ? TimeZone{} : TimeZone::named(name);
    if (!zone)
        throw UsageError{"", "there is no time zone " + inQuotes(name), "give one such as Asia/Tokyo, UTC or +09:00"};
    m_zoneName = name;
    if (!isOpen())
        return;
    m_scene.zone = name.empty() ? feed().scene.zone : *zone;
    Q_EMIT alertsChanged();
    Q_EMIT liveChanged();
    Q_EMIT presentationChanged();
    Q_EMIT drawingChanged();
}

} // namespace isofield
