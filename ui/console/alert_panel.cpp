#include "ui/console/alert_panel.h"

#include "engine/base/platform.h"
#include "ui/console/cards.h"
#include "ui/console/tables.h"
#include "ui/map/map_view.h"
#include "ui/models/alert_model.h"
#include "ui/models/palette.h"
#include "ui/models/session.h"
#include "ui/panels/labels.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace isofield {

AlertPanel::AlertPanel(Session& session, AlertModel& model, MapView& map)
    : m_session{session}, m_model{model}, m_table{tableOf(&model, "alerts", "Alerts", {})} {
    showAsCards(*m_table, 3, [&model](const QModelIndex& index) {
        const Alert& alert = model.alerts().at(std::size_t(index.row()));
        using enum AlertModel::Column;
        return Card{index.data(Qt::ForegroundRole).value<QColor>(),
                    dotted({cellBeside(index, State), cellBeside(index, Level)}),
                    cellBeside(index, Peak),
                    {cellBeside(index, Place),
                     dotted({(alert.state == AlertState::Cleared ? "at " : "since ") + cellBeside(index, Since),
                             cellBeside(index, RuleName)}),
                     dotted({cellBeside(index, Area), cellBeside(index, Detail)})},
                    model.wantsAttention(alert)};
    });
    QLabel* note = plainLabel<WrappedLabel>("alertNote", "hint");
    auto *fields = new QHBoxLayout, *buttons = new QHBoxLayout;
    auto* layout = new QVBoxLayout{this};
    layout->setContentsMargins(12, 6, 12, 8);
    layout->setSpacing(4);
    layout->addWidget(note);
    layout->addWidget(m_table, 1);
    layout->addLayout(fields);
    layout->addLayout(buttons);
    const auto field = [&](const char* name, const QString& hint, int stretch) {
        auto* made = new QLineEdit;
        made->setObjectName(name);
        made->setPlaceholderText(hint);
        made->setAccessibleName(hint);
        made->setToolTip("The log keeps this with the next acknowledgement, shelving or closing");
        fields->addWidget(made, stretch);
        return made;
    };
    m_name = field("operatorName", "Your name", 1);
    m_name->setText(QString::fromStdString(userName()));
    m_note = field("operatorNote", "Why, for the log", 2);
    const auto button = [&](const char* name, const QString& text, const QString& tip) {
        QToolButton* made = framedButton(name, text, tip);
        made->setSizePolicy(QSizePolicy::Minimum, QSizePolicy::Fixed);
        buttons->addWidget(made);
        return made;
    };
    m_acknowledge = button("acknowledge", "Acknowledge", "Mark the alert as seen. It stays listed until it clears.");
    m_shelve = button("shelve", "Shelve…", "Keep the alert out of the banner for a while");
    m_close =
        button("closeAlert", "Close", "Clear an alert that has no data. The journal notes that an operator closed it.");
    QToolButton* all = button("acknowledgeAll", "All seen", "Acknowledge all alerts (Ctrl+Shift+A)");
    all->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_A);

    auto* menu = new QMenu{m_shelve};
    for (const auto& [text, minutes] :
         {std::pair{"For 15 minutes", 15}, {"For an hour", 60}, {"For 8 hours", 480}, {"No longer", 0}})
        menu->addAction(text, this, [this, span = std::chrono::minutes{minutes}] {
            m_session.monitor.actOnAlerts(
                [&](AlertManager& alertManager) { alertManager.shelve(m_chosen, span, takeNote()); });
        });
    m_shelve->setMenu(menu);
    m_shelve->setPopupMode(QToolButton::InstantPopup);
    connect(m_acknowledge, &QToolButton::clicked, this, [this] {
        m_session.monitor.actOnAlerts(
            [&](AlertManager& alertManager) { alertManager.acknowledge(m_chosen, takeNote()); });
    });
    connect(m_close, &QToolButton::clicked, this, [this] {
        m_session.monitor.actOnAlerts([&](AlertManager& alertManager) { alertManager.close(m_chosen, takeNote()); });
    });
    connect(all, &QToolButton::clicked, this, [this] {
        m_session.monitor.actOnAlerts([&](AlertManager& alertManager) { // only the alerts on show
            const OperatorNote by = takeNote();
            for (const Alert& alert : m_model.alerts())
                if (!alert.acknowledged)
                    alertManager.acknowledge(alert.id, by);
        });
    });

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        m_chosen = index.isValid() ? m_model.alerts()[std::size_t(index.row())].id : m_chosen;
        refresh();
    });
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(m_table, signal, this, [this, &map] {
            const Alert* alert = chosen();
            if (!alert || !alert->extent || alert->extent->bounds.empty())
                return;
            const Grid& grid = m_session.document.plan().grid();
            map.zoomTo(Projection{Crs{}, grid.crs}
                           .bounds(alert->extent->bounds)
                           .grownBy(alert->extent->areaKm2 > 0 ? 0 : 8 * grid.cell));
        });
    connect(&model, &QAbstractItemModel::modelReset, this, [this, note, all] {
        if (const Alert* alert = chosen())
            m_table->selectionModel()->select(m_model.index(int(alert - m_model.alerts().data()), 0),
                                              QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        const AlertOptions& options = m_session.document.runningJob().alerts;
        note->setText(options.rules.empty() ? "No rule is on, so no alert can be raised. Tick “Raise alerts” above."
                      : !m_model.laterTime().isEmpty()
                          ? "This list is as of " + m_model.laterTime() +
                                ", the latest time played. The bar under the map shows the alerts of earlier times."
                      : m_model.alerts().size() > 100 && options.minAreaKm2 == 0
                          ? "To leave out tiny regions, set “Least area” under Rules."
                      : m_model.alerts().empty() ? "No alert is open."
                                                 : "");
        note->setVisible(!note->text().isEmpty());
        all->setEnabled(std::any_of(m_model.alerts().begin(), m_model.alerts().end(),
                                    [](const Alert& alert) { return !alert.acknowledged; }));
        refresh();
    });
    refresh();
}

OperatorNote AlertPanel::takeNote() {
    const QString name = m_name->text().trimmed();
    OperatorNote by{name.isEmpty() ? userName() : name.toStdString(), m_note->text().trimmed().toStdString()};
    m_note->clear();
    return by;
}

const Alert* AlertPanel::chosen() const {
    const std::vector<Alert>& alerts = m_model.alerts();
    const auto found =
        std::find_if(alerts.begin(), alerts.end(), [&](const Alert& alert) { return alert.id == m_chosen; });
    return found == alerts.end() ? nullptr : &*found;
}

void AlertPanel::refresh() {
    const Alert* alert = chosen();
    m_acknowledge->setEnabled(alert && !alert->acknowledged);
    m_shelve->setEnabled(alert && alert->isOpen());
    m_close->setEnabled(alert && m_session.monitor.alertManager() &&
                        m_session.monitor.alertManager()->canClose(*alert));
}

} // namespace isofield
