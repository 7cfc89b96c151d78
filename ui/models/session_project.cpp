// The part of Session that keeps what a project says of its looks.

#include "engine/core/text.h"
#include "ui/models/job.h"

namespace isofield {

void Session::takeView(const ProjectView& view) {
    m_layers.restore(view.layers);
    m_story = view.story.value_or(m_job->story);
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
    Project job{m_inquiry, m_present.prepared->options, m_rules};
    if (m_job->inquiry.queries.empty() && m_inquiry.queries == m_job->firstQueries) // they only stand for the sources
        job.inquiry.queries.clear();
    ProjectView& view = job.view;
    if (!isLive() && !m_atEnd)
        view.time = m_now;
    if (!isLive() && m_speed != usualSpeed())
        view.speed = m_speed;
    view.loops = m_looping;
    view.timezone = m_zoneName;
    view.layers = m_layers.views();
    if (m_story != m_job->story)
        view.story = m_story;
    return job;
}

void Session::setStory(Story story) {
    m_story = std::move(story);
    Q_EMIT storyChanged();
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
    Q_EMIT storyChanged();
    Q_EMIT drawingChanged();
}

} // namespace isofield
