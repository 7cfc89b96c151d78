// The part of Session that keeps its alerts.

#include "engine/pipeline/alerting/alerting.h"
#include "ui/models/job.h"

namespace isofield {

void Session::setRules(std::vector<Rule> rules) {
    goLive();
    m_wantedRules = std::move(rules);
    replan();
}

std::shared_ptr<AlertManager> Session::alertManager() const {
    return m_waiting ? m_waiting->alertManager.load() : m_job ? m_job->alertManager.load() : nullptr;
}

bool Session::isOnWatch() const {
    return m_liveStatus && !m_liveStatus->ended && alertManager() && (m_waiting || !m_watchList.alerts.rules.empty());
}

void Session::setRehearsing(bool rehearsing) {
    m_job->isRehearsing = rehearsing && !isLive();
}

void Session::actOnAlerts(const std::function<void(AlertManager&)>& act) {
    if (const auto own = alertManager())
        act(*own);
    Q_EMIT alertsChanged();
}

AlertManager::Listener Session::alertListener() {
    // A burst of changes is listed once.
    const auto pending = std::make_shared<std::atomic<bool>>(false);
    return {[this, pending](const Alert& alert) {
                m_background.deliver([this, alert] { Q_EMIT alertChanged(alert); }, m_alive.get_token());
                if (!pending->exchange(true))
                    m_background.deliver(
                        [this, pending] {
                            *pending = false;
                            Q_EMIT alertsChanged();
                        },
                        m_alive.get_token());
            },
            [this](const Notice& notice) {
                m_background.deliver([this, notice] { Q_EMIT noticed(notice); }, m_alive.get_token());
            }};
}

void Session::watchAlerts(const Prepared& prepared) {
    m_rules = prepared.rules;
    m_watchList = prepared.watchList;
    try {
        if (const auto own = m_job->alertManager.load()) {
            own->setFittedMap(fittedMapOf(m_planned));
            own->watch(m_watchList.alerts.rules, layersOf(plan()), m_watchList.alerts.minAreaKm2);
        }
    } catch (const Error&) { // a file has changed since it was checked
        Q_EMIT failed(std::current_exception());
    }
}

} // namespace isofield
