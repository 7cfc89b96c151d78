#pragma once

#include "engine/model/alert.h"

#include <QWidget>

class QLineEdit;
class QTableView;
class QToolButton;

namespace isofield {

class AlertModel;
class MapView;
class Session;

/// Lists the alerts, and lets an operator acknowledge, shelve and close them.
class AlertPanel final : public QWidget {
public:
    AlertPanel(Session& session, AlertModel& model, MapView& map);

private:
    [[nodiscard]] const Alert* chosen() const;
    /// The operator's name and note. The note is then emptied.
    [[nodiscard]] OperatorNote takeNote();
    void refresh();

    Session& m_session;
    AlertModel& m_model;
    QTableView* m_table;
    QLineEdit* m_name;
    QLineEdit* m_note;
    QToolButton* m_acknowledge;
    QToolButton* m_shelve;
    QToolButton* m_close;
    AlertId m_chosen = AlertId::None;
};

} // namespace isofield
