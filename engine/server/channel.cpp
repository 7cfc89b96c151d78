#include "engine/server/channel.h"

#include "engine/core/text.h"
#include "engine/output/alert_messages.h"

#include <utility>

namespace isofield {
namespace {

constexpr std::size_t pinsKept = 3;

std::string messageLine(const char* type, const std::string& message) {
    return JsonObject{}.text("type", type).text("message", message).done();
}

} // namespace

void Channel::say(const std::string& line) {
    m_events.push_back(std::make_shared<const std::string>("id: " + m_name + "-" + std::to_string(++m_eventCount) +
                                                           "\ndata: " + line + "\n\n"));
    m_eventBytes += m_events.back()->size();
    while (m_events.size() > eventsKept || (m_events.size() > 1 && m_eventBytes > eventBytesKept)) {
        m_eventBytes -= m_events.front()->size();
        m_events.pop_front();
    }
    m_changed.notify_all();
}

void Channel::publish(const Frames& frames, double seconds) {
    std::vector<EditionPtr> editions;
    editions.reserve(frames.size());
    for (const FramePtr& frame : frames)
        editions.push_back(std::make_shared<const Edition>(frame, randomName()));

    const std::lock_guard lock{m_mutex};
    if (m_status.state == State::Failed)
        return;
    m_status.seconds = seconds;
    for (const EditionPtr& edition : editions) {
        const Frame& frame = edition->frame();
        auto layer =
            std::find_if(m_layers.begin(), m_layers.end(), [&](const Layer& each) { return each.name == frame.name; });
        if (layer == m_layers.end())
            layer = m_layers.insert(layer, {frame.name});
        (frame.preview ? layer->preview : layer->whole) = edition;
        if (!frame.preview && layer->preview && layer->preview->frame().end <= frame.end)
            layer->preview = nullptr;
        m_status.state = State::Running;
        m_status.frames += !frame.preview;
        m_meters.frames += !frame.preview;
        say(edition->line());
    }
}

void Channel::announce(const Alert& alert) {
    const std::lock_guard lock{m_mutex};
    say(m_alerts[alert.id] = alertObject(alert).done());
    if (alert.state == AlertState::Cleared)
        m_alerts.erase(alert.id);
}

void Channel::warn(const std::string& text) {
    const std::lock_guard lock{m_mutex};
    say(messageLine("warning", text));
}

void Channel::restart(bool dropsAlerts) {
    const std::lock_guard lock{m_mutex};
    if (dropsAlerts)
        m_alerts.clear();
    say(JsonObject{}.text("type", "restart").done());
}

void Channel::end() {
    const std::lock_guard lock{m_mutex};
    m_status.state = std::max(m_status.state, State::Ended);
    m_changed.notify_all();
}

void Channel::fail(const std::string& error) {
    const std::lock_guard lock{m_mutex};
    if (std::exchange(m_status.state, State::Failed) == State::Failed)
        return;
    m_status.error = error;
    m_layers.clear();
    m_pinned.clear();
    say(messageLine("error", error));
}

void Channel::setFreshness(bool stale, Duration lag) {
    const std::lock_guard lock{m_mutex};
    m_status.stale = stale;
    m_status.lag = lag;
}

Channel::Status Channel::status() const {
    const std::lock_guard lock{m_mutex};
    return m_status;
}

std::vector<EditionPtr> Channel::newest(bool orPreviews) const {
    const std::lock_guard lock{m_mutex};
    std::vector<EditionPtr> editions;
    for (const Layer& layer : m_layers)
        if (const EditionPtr& edition = orPreviews && layer.preview ? layer.preview : layer.whole)
            editions.push_back(edition);
    return editions;
}

void Channel::pin(const std::vector<EditionPtr>& editions) {
    const std::lock_guard lock{m_mutex};
    if (m_status.state != State::Failed && std::count(m_pinned.begin(), m_pinned.end(), editions) == 0)
        m_pinned.push_back(editions);
    if (m_pinned.size() > pinsKept)
        m_pinned.pop_front();
}

EditionPtr Channel::tagged(const std::string& tag) const {
    const std::lock_guard lock{m_mutex};
    std::vector<EditionPtr> all;
    for (const Layer& layer : m_layers)
        all.insert(all.end(), {layer.whole, layer.preview});
    for (const std::vector<EditionPtr>& editions : m_pinned)
        all.insert(all.end(), editions.begin(), editions.end());
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const EditionPtr& each) { return each && each->tag() == tag; });
    return found == all.end() ? nullptr : *found;
}

Channel::Cursor Channel::cursorAfter(const std::string& eventId) const {
    const std::string count = eventId == "0"                      ? eventId
                              : eventId.starts_with(m_name + "-") ? eventId.substr(m_name.size() + 1)
                                                                  : "";
    const std::lock_guard lock{m_mutex};
    return isAllDigits(count) && count.size() < 19 && std::stoull(count) <= m_eventCount
               ? Cursor{std::stoull(count), false}
               : Cursor{};
}

/// All that a client needs who has seen no earlier event.
std::vector<std::string> Channel::presentLines() const {
    std::vector<std::string> lines;
    for (const Layer& layer : m_layers)
        for (const EditionPtr& edition : {layer.whole, layer.preview})
            if (edition)
                lines.push_back(edition->line());
    for (const auto& [id, line] : m_alerts)
        lines.push_back(line);
    if (m_status.state == State::Failed)
        lines.push_back(messageLine("error", m_status.error));
    return lines;
}

std::optional<std::string> Channel::read(Cursor& cursor, Duration patience, const std::stop_token& stop) const {
    std::unique_lock lock{m_mutex};
    const auto hasNews = [&] { return cursor.needsPresent || cursor.next < m_eventCount; };
    m_changed.wait_for(lock, stop, patience, [&] { return hasNews() || m_status.state >= State::Ended; });
    if (stop.stop_requested() || (!hasNews() && m_status.state >= State::Ended))
        return std::nullopt;

    std::string text;
    const std::uint64_t unread = m_eventCount - std::exchange(cursor.next, m_eventCount);
    if (std::exchange(cursor.needsPresent, false)) {
        for (const std::string& line : presentLines())
            text.append("data: ").append(line).append("\n\n");
    } else if (unread > m_events.size()) {
        m_meters.skippedEvents += unread;
        cursor.needsPresent = true;
        text = "data: " + JsonObject{}.text("type", "skipped").count("events", unread).done() + "\n\n";
    } else {
        const std::vector<Bytes> events{m_events.end() - std::ptrdiff_t(unread), m_events.end()};
        lock.unlock();
        for (const Bytes& event : events)
            text += *event;
    }
    return text;
}

} // namespace isofield
