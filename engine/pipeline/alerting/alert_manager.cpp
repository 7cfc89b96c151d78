#include "engine/pipeline/alerting/alert_manager.h"

#include "engine/alerts/zones.h"
#include "engine/base/text.h"
#include "engine/io/formats/writers/alert_messages.h"

#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

/// This many alerts that are over and unacknowledged stay in the list, the latest first.
constexpr std::size_t mostListed = 10'000;

const AlertManager::Layer& layerFor(const Rule& rule, const std::vector<AlertManager::Layer>& layers) {
    const auto found = std::find_if(layers.begin(), layers.end(), [&](const AlertManager::Layer& layer) {
        return rule.layer.empty() ? (rule.condition.isSet() ? layer.hasNumbers : layer.condition.has_value())
                                  : lowerCase(layer.name) == lowerCase(rule.layer);
    });
    if (found == layers.end() && !rule.layer.empty()) {
        std::vector<std::string> names(layers.size());
        std::transform(layers.begin(), layers.end(), names.begin(),
                       [](const AlertManager::Layer& layer) { return inQuotes(layer.name); });
        throw UsageError{"the rule " + inQuotes(rule.name), "no raster is called " + inQuotes(rule.layer),
                         "choose from " + join(names)};
    }
    if (rule.condition.isSet() && !layers.empty() && (found == layers.end() || !found->hasNumbers))
        throw UsageError{"the rule " + inQuotes(rule.name), "it has a threshold, and its layer has no numbers",
                         "select the field itself, or leave the threshold to the query"};
    if (found == layers.end() || !(found->condition || rule.condition.isSet()))
        throw UsageError{"the rule " + inQuotes(rule.name), "it has no threshold",
                         "give --above or --below, or select a PREDICATE"};
    std::ignore = holdingCondition(rule, rule.condition.isSet() ? rule.condition : *found->condition);
    return *found;
}

std::vector<Target> targetsOf(const AlertOptions& options, const LinkOptions& link) {
    std::vector<Target> targets;
    for (const std::string& text : options.targets)
        if (Target target{text, link}; std::none_of(targets.begin(), targets.end(),
                                                    [&](const Target& other) { return other.key() == target.key(); }))
            targets.push_back(std::move(target));
    return targets;
}

} // namespace

AlertManager::AlertManager(const AlertOptions& options, const LinkOptions& link, bool exercise, Listener listener,
                           std::shared_ptr<const Clock> clock)
    : m_listener{std::move(listener)}, m_clock{std::move(clock)}, m_exercise{exercise || options.exercise},
      m_isKept{!options.journal.empty()}, m_targets{targetsOf(options, link)},
      m_journal{options.journal, Database::Access::Write} {
    if (m_isKept)
        m_lock.emplace(options.journal);
    m_token = m_journal.token();
    m_lastAlert = m_journal.lastAlert();
    m_lastEntry = m_journal.lastEntry();
    std::size_t standing = 0;
    for (const Alert& alert : m_journal.alerts(false)) {
        m_alerts[alert.id] = alert;
        if (alert.state == AlertState::Cleared) {
            ++m_over;
            continue;
        }
        if (alert.exercise != m_exercise)
            throw UsageError{options.journal,
                             alert.exercise ? "it has alerts of an exercise that are still up"
                                            : "it has real alerts that are still up, and this is an exercise",
                             "give another --journal"};
        ++standing;
        if (const auto change = m_journal.lastChangeOf(alert.id))
            m_lastChanges[alert.id] = *change;
    }
    if (standing > 0)
        m_listener.notice({Notice::Level::Note,
                           options.journal + ": " + countOf(standing, "alert") + " still up from an earlier run"});
    for (const Target& target : m_targets)
        m_senders.emplace_back([this, &target](const std::stop_token& stop) { deliver(target, stop); });
}

AlertManager::~AlertManager() {
    for (std::jthread& sender : m_senders)
        sender.request_stop();
}

std::vector<std::size_t> AlertManager::check(const std::vector<Rule>& rules, const std::vector<Layer>& layers) {
    std::vector<std::size_t> queries(rules.size());
    std::transform(rules.begin(), rules.end(), queries.begin(),
                   [&](const Rule& rule) { return layerFor(rule, layers).query; });
    return queries;
}

void AlertManager::watch(const std::vector<Rule>& rules, const std::vector<Layer>& layers, double minAreaKm2) {
    const std::lock_guard lock{m_mutex};
    std::vector<Watched> watched;
    for (const Rule& rule : rules) {
        const auto old = std::find_if(m_watched.begin(), m_watched.end(),
                                      [&](const Watched& each) { return each.watch.rule().name == rule.name; });
        if (old != m_watched.end() && old->watch.rule() == rule && minAreaKm2 == m_minAreaKm2) {
            watched.push_back({old->watch, layerFor(rule, layers)});
            continue;
        }
        Evidence evidence = old != m_watched.end() ? old->watch.evidence() : m_journal.evidenceOf(rule.name);
        std::erase_if(evidence.cases, [&](const Evidence::Case& each) { // an operator may have closed it meanwhile
            return each.id != AlertId::None &&
                   (!m_alerts.contains(each.id) || m_alerts.at(each.id).state == AlertState::Cleared);
        });
        watched.push_back({{rule, zonesOf(rule), minAreaKm2, std::move(evidence)}, layerFor(rule, layers)});
    }
    m_watched = std::move(watched);
    m_minAreaKm2 = minAreaKm2;
}

void AlertManager::record(Alert alert, const std::string& what) {
    const auto old = m_alerts.find(alert.id);
    const bool changes = old == m_alerts.end() || old->second.state != alert.state;
    if (old == m_alerts.end()) {
        alert.exercise = m_exercise;
    } else if (changes) {
        const Alert& before = old->second;
        alert.raised = before.raised;
        alert.exercise = before.exercise;
        alert.shelvedUntil = before.shelvedUntil;
        alert.extent = alert.extent ? alert.extent : before.extent;
        // Losing the data is news, and so is getting it back.
        alert.acknowledged = alert.acknowledged || (before.acknowledged && alert.state == AlertState::Cleared);
    }
    Journal::Entry& entry = m_unsaved.emplace_back(Journal::Entry{++m_lastEntry, alert, what, m_clock->utc()});
    const auto idOf = [&](std::int64_t number) { return m_token + "-" + std::to_string(number); };
    if (changes) {
        const auto last = m_lastChanges.find(alert.id);
        const auto earlier = last == m_lastChanges.end()
                                 ? std::nullopt
                                 : std::optional{MessageStamp{idOf(last->second.first), last->second.second}};
        for (const Target& target : m_targets)
            entry.messages[target.key()] = target.takesCap()
                                               ? capMessage(alert, {idOf(entry.number), entry.written}, earlier)
                                               : alertObject(alert).text("message_id", idOf(entry.number)).done();
        m_lastChanges[alert.id] = {entry.number, entry.written};
    }
    if (alert.state == AlertState::Cleared)
        m_lastChanges.erase(alert.id);
    m_over -= old != m_alerts.end() && old->second.state == AlertState::Cleared;
    m_over += alert.state == AlertState::Cleared && alert.isListed();
    m_alerts[alert.id] = alert;
    if (!alert.isListed())
        m_alerts.erase(alert.id);
    if (m_over > mostListed) // the oldest tenth go at once
        std::erase_if(m_alerts, [&](const auto& each) {
            const bool goes = each.second.state == AlertState::Cleared && m_over > mostListed / 10 * 9;
            m_over -= goes;
            return goes;
        });
}

/// A journal that cannot be written must not silence the alerts. What it lacks is written once it can be.
void AlertManager::save() {
    std::map<std::string, const Evidence*> evidence;
    for (const Watched& each : m_isKept ? std::span{m_watched} : std::span<Watched>{})
        evidence[each.watch.rule().name] = &each.watch.evidence();
    const std::vector<Journal::Entry> news{m_unsaved.begin() + std::ptrdiff_t(m_told), m_unsaved.end()};
    try {
        m_journal.write(m_unsaved, evidence);
        m_unsaved.clear();
        m_isFailing = false;
        m_changed.notify_all();
    } catch (const IoError& error) {
        if (!std::exchange(m_isFailing, true))
            m_listener.notice(
                {Notice::Level::Warning,
                 "alerts are neither kept nor sent until the journal can be written: " + std::string{error.what()}});
    }
    m_told = m_unsaved.size();
    for (const Journal::Entry& entry : news)
        if (entry.what != "acknowledged" && entry.what != "shelved")
            m_listener.changed(entry.alert);
}

void AlertManager::observe(const Frames& frames) {
    const std::lock_guard lock{m_mutex};
    bool matters = false;
    std::optional<bool> isBehind;
    for (Watched& each : m_watched)
        for (const FramePtr& frame : frames) {
            if (frame->plan != 0 || frame->query != each.layer.query || frame->name != each.layer.name ||
                !frame->hasRaster || frame->sought)
                continue;
            const Evidence& evidence = each.watch.evidence();
            isBehind = isBehind == true || frame->end < evidence.seenUntil;
            const bool hadCases = !evidence.cases.empty(), isNew = !frame->preview && frame->end >= evidence.seenUntil;
            for (Alert& alert : each.watch.observe(*frame, m_lastAlert, m_listener.notice)) {
                const std::string what = alertStateNames.at(std::size_t(alert.state));
                record(std::move(alert), what);
            }
            if (frame->end >= evidence.seenUntil)
                lookBeyond(*frame, each.watch.rule());
            matters = matters || (m_isKept && isNew && (hadCases || !evidence.cases.empty()));
        }
    if (isBehind && std::exchange(m_isBehind, isBehind) != isBehind)
        m_behindSince = m_clock->now();
    if (matters || !m_unsaved.empty())
        save();
}

void AlertManager::applyQueuedCommands() {
    const std::lock_guard lock{m_mutex};
    try {
        for (const auto& [id, what] : m_isKept && !m_isFailing && !m_watched.empty() ? m_journal.applyQueuedCommands()
                                                                                     : std::vector<Journal::Order>{})
            what == "close" ? close(id) : acknowledge(id);
    } catch (const IoError&) { // they stay for the next look
    }
}

void AlertManager::acknowledge(AlertId id) {
    const std::lock_guard lock{m_mutex};
    if (const auto found = m_alerts.find(id); found != m_alerts.end() && !found->second.acknowledged) {
        Alert alert = found->second;
        alert.acknowledged = true;
        record(alert, "acknowledged");
        save();
    }
}

void AlertManager::shelve(AlertId id, Duration duration) {
    const std::lock_guard lock{m_mutex};
    if (const auto found = m_alerts.find(id); found != m_alerts.end()) {
        Alert alert = found->second;
        alert.shelvedUntil = m_clock->utc() + duration;
        record(alert, "shelved");
        save();
    }
}

bool AlertManager::isOrphan(const Alert& alert) const {
    return alert.extent ? std::none_of(m_watched.begin(), m_watched.end(),
                                       [&](const Watched& each) { return each.watch.rule().name == alert.rule; })
                        : std::count(m_sources.begin(), m_sources.end(), alert.zone) == 0;
}

bool AlertManager::canClose(const Alert& alert) const {
    const std::lock_guard lock{m_mutex};
    return alert.state == AlertState::NoData || (alert.state == AlertState::Raised && isOrphan(alert));
}

void AlertManager::close(AlertId id) {
    const std::lock_guard lock{m_mutex};
    const auto found = m_alerts.find(id);
    if (found == m_alerts.end() || !canClose(found->second)) {
        m_listener.notice(
            {Notice::Level::Warning, "alert " + std::to_string(std::int64_t(id)) +
                                         " is not closed, since only one without data, or whose rule is gone, can be"});
        return;
    }
    Alert alert = found->second;
    alert.state = AlertState::Cleared;
    alert.reason = "closed by an operator";
    alert.acknowledged = true;
    for (Watched& each : m_watched) {
        each.watch.forget(id);
        if (!alert.extent && alert.rule == behindRule) {
            each.watch.rewind();
            m_isBehind.reset();
        }
        if (each.watch.rule().name == alert.rule)
            alert.time = std::max(alert.time, each.watch.evidence().seenUntil);
    }
    record(alert, "closed");
    save();
}

std::vector<Alert> AlertManager::listed() const {
    const std::lock_guard lock{m_mutex};
    std::vector<Alert> all(m_alerts.size());
    std::transform(m_alerts.begin(), m_alerts.end(), all.begin(), [](const auto& each) { return each.second; });
    return all;
}

std::map<AlertId, RuleEvaluator::Standing> AlertManager::standings() const {
    const std::lock_guard lock{m_mutex};
    std::map<AlertId, RuleEvaluator::Standing> all;
    for (const Watched& each : m_watched)
        all.insert(each.watch.standings().begin(), each.watch.standings().end());
    return all;
}

void AlertManager::deliver(const Target& target, const std::stop_token& stop) {
    std::unique_lock lock{m_mutex};
    for (Duration pause{}; !stop.stop_requested();) {
        try {
            std::optional<Journal::Message> message;
            if (!m_changed.wait(lock, stop, [&] { return (message = m_journal.nextFor(target.key())).has_value(); }))
                return;
            lock.unlock();
            target.send(m_token + "-" + std::to_string(message->number), message->body, stop);
            lock.lock();
            m_journal.markDelivered(target.key(), message->number);
            m_changed.notify_all();
            if (std::exchange(pause, {}) > Duration{})
                m_listener.notice({Notice::Level::Note, target.name() + " takes alerts again"});
        } catch (const std::exception& error) {
            if (!lock)
                lock.lock();
            const auto* known = dynamic_cast<const Error*>(&error);
            if (pause == Duration{} && !stop.stop_requested())
                m_listener.notice(
                    {Notice::Level::Warning, "cannot send an alert to " + target.name() +
                                                 ", and will try again: " + (known ? known->cause() : error.what())});
            pause = std::clamp<Duration>(2 * pause, 250ms, 30s);
            m_changed.wait_for(lock, stop, pause, [] { return false; });
        }
    }
}

void AlertManager::finish(Duration patience) {
    std::unique_lock lock{m_mutex};
    const auto isDone = [&] {
        return std::none_of(m_targets.begin(), m_targets.end(),
                            [&](const Target& target) { return m_journal.nextFor(target.key()); });
    };
    // For as long as messages keep going out.
    for (std::int64_t left = INT64_MAX; !isDone() && m_journal.undelivered() < left;) {
        left = m_journal.undelivered();
        m_changed.wait_for(lock, patience, [&] { return m_journal.undelivered() < left; });
    }
    if (const std::int64_t left = m_journal.undelivered(); left > 0)
        m_listener.notice(
            {Notice::Level::Warning, countOf(std::uint64_t(left), "message") + " could not be sent; " +
                                         (m_isKept ? "the next run with this journal and the same --notify sends them"
                                                   : "give --journal to keep such ones")});
}

} // namespace isofield
