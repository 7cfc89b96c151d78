#pragma once

#include "engine/pipeline/alerting/alert_manager.h"

#include <QAbstractTableModel>

namespace isofield {

class Session;

/// The alerts that are up, or that no one has acknowledged, the worst first. GUI thread only.
class AlertModel final : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { State, Level, RuleName, Place, Peak, Area, Since, Detail, ColumnCount };

    AlertModel(Session& session, QObject* parent);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : int(m_alerts.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : ColumnCount;
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    [[nodiscard]] const std::vector<Alert>& alerts() const { return m_alerts; }
    [[nodiscard]] bool isShelved(const Alert& alert) const;
    /// The alert is neither acknowledged nor shelved.
    [[nodiscard]] bool wantsAttention(const Alert& alert) const { return !alert.acknowledged && !isShelved(alert); }
    /// The time that the alerts are of, if the map shows an earlier one. Empty otherwise.
    [[nodiscard]] const QString& laterTime() const { return m_laterTime; }
    /// One line, for a banner.
    [[nodiscard]] QString summaryOf(const Alert& alert) const;
    void refresh();

private:
    void followFrames();
    void followPlayback();
    [[nodiscard]] std::vector<Alert> present() const;
    [[nodiscard]] QString detailOf(const Alert& alert) const;
    [[nodiscard]] QString textOf(const Alert& alert, Column column) const;

    Session& m_session;
    std::vector<Alert> m_alerts;
    Time m_playedUntil = dawnOfTime;
    QString m_laterTime;
};

} // namespace isofield
