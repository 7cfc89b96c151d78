#include "ui/models/monitor_model.h"

namespace isofield {

MonitorModel::MonitorModel(const Document& document) : m_document{document} {
    m_statusTimer.setInterval(250);
    connect(&m_statusTimer, &QTimer::timeout, this, &MonitorModel::refreshStatus);
    m_listTimer.setSingleShot(true);
    connect(&m_listTimer, &QTimer::timeout, this, &MonitorModel::alertsChanged);

    const auto refreshAll = [this] {
        refreshStatus();
        Q_EMIT alertsChanged();
    };
    connect(&document, &Document::ready, this, refreshAll);
    connect(&document, &Document::replanned, this, refreshAll);
    connect(&document, &Document::zoneChanged, this, refreshAll);
    connect(&document, &Document::rulesChanged, this, &MonitorModel::alertsChanged);
    connect(&document.loader(), &JobLoader::waitingChanged, this, refreshAll);
    connect(&document.loader(), &JobLoader::alertChanged, this, [this](const Alert& alert) {
        if (!m_listTimer.isActive())
            m_listTimer.start();
        Q_EMIT alertChanged(alert);
    });
}

void MonitorModel::refreshStatus() {
    const std::shared_ptr<OpenJob>& job = isConnecting() ? m_document.loader().waiting() : m_document.openJob();
    m_liveStatus = job ? job->pipeline->liveSources().status() : std::nullopt;
    m_liveStatus ? m_statusTimer.start() : m_statusTimer.stop();
    Q_EMIT liveChanged();
}

/// While another job connects, the alerts of an open live feed stay in view.
std::shared_ptr<AlertManager> MonitorModel::alertManager() const {
    std::shared_ptr<AlertManager> own = m_document.isOpen() ? m_document.openJob()->pipeline->alerts() : nullptr;
    return isConnecting() && !(own && m_document.isLive()) ? m_document.loader().waiting()->pipeline->alerts() : own;
}

bool MonitorModel::isOnWatch() const {
    return m_liveStatus && !m_liveStatus->ended && alertManager() &&
           (isConnecting() || !m_document.runningJob().alerts.rules.empty());
}

void MonitorModel::actOnAlerts(const std::function<void(AlertManager&)>& act) {
    if (const auto manager = alertManager())
        act(*manager);
    Q_EMIT alertsChanged();
}

void MonitorModel::setRehearsing(bool rehearsing) {
    if (m_document.isOpen())
        m_document.openJob()->pipeline->pauseRules(rehearsing);
}

std::vector<std::string> MonitorModel::columns() const {
    std::vector<std::string> names = m_document.job().columns;
    for (const SourceStatus& source : m_liveStatus ? std::span{m_liveStatus->sources} : std::span<const SourceStatus>{})
        names.insert(names.end(), source.columns.begin(), source.columns.end());
    return names;
}

} // namespace isofield
