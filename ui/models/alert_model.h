#pragma once

#include "engine/pipeline/alerting/alert_manager.h"

#include <QAbstractTableModel>

namespace isofield {

class Gazetteer;
class Session;

/// The alerts that are up, or that no one has acknowledged, the most pressing first. GUI thread only.
class AlertModel final : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { State, Level, RuleName, Place, Since, Detail, ColumnCount };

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
    /// Where the alert passes in the latest frame or, if that is not known, where it did when it was last raised.
    [[nodiscard]] std::optional<Alert::Extent> extentOf(const Alert& alert) const;
    /// One line, for a banner.
    [[nodiscard]] QString summaryOf(const Alert& alert) const;
    void refresh();

private:
    void followFrames();
    [[nodiscard]] const RuleEvaluator::Standing* standingOf(const Alert& alert) const;
    [[nodiscard]] QString placeOf(const Alert& alert, bool brief) const;
    [[nodiscard]] QString detailOf(const Alert& alert) const;
    [[nodiscard]] QString textOf(const Alert& alert, Column column) const;

    Session& m_session;
    Gazetteer* m_gazetteer;
    std::vector<Town> m_places;
    std::vector<Alert> m_alerts;
    std::map<AlertId, RuleEvaluator::Standing> m_standings;
};

} // namespace isofield
