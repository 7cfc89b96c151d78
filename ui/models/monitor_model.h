#pragma once

#include "ui/models/document.h"

namespace isofield {

/// The health of a document's live sources, and its alerts. The pipeline checks both on threads of its own, and this
/// model only looks at what it has found.
class MonitorModel final : public QObject {
    Q_OBJECT
public:
    explicit MonitorModel(const Document& document);

    /// Does nothing unless there has been a rule.
    void actOnAlerts(const std::function<void(AlertManager&)>& act);
    /// While rehearsing, the frames of a replay raise no alert.
    void setRehearsing(bool rehearsing);

    /// A live feed is waited for, and will then take the place of what is open.
    [[nodiscard]] bool isConnecting() const { return m_document.loader().waiting() != nullptr; }
    /// Of the live feeds that are open, or are about to be.
    [[nodiscard]] const std::optional<LiveStatus>& liveStatus() const { return m_liveStatus; }
    /// Set while all sources of an open stream are stale.
    [[nodiscard]] std::optional<Time> silentSince() const {
        return m_liveStatus && !isConnecting() ? m_liveStatus->silentSince : std::nullopt;
    }
    /// A rule watches a live feed.
    [[nodiscard]] bool isOnWatch() const;
    /// Null until there has been a rule, unless a live feed has a journal. Keep it no longer than one call takes.
    [[nodiscard]] std::shared_ptr<AlertManager> alertManager() const;
    /// The columns of files, and those that live rows have shown.
    [[nodiscard]] std::vector<std::string> columns() const;

Q_SIGNALS:
    void liveChanged();
    /// An alert's state has changed.
    void alertChanged(const isofield::Alert& alert);
    /// The list of alerts has changed in any way.
    void alertsChanged();

private:
    void refreshStatus();

    const Document& m_document;
    std::optional<LiveStatus> m_liveStatus;
    QTimer m_statusTimer;
    QTimer m_listTimer; // so that a burst of changes is listed once
};

} // namespace isofield
