#include "ui/console/alert_panel.h"

#include "ui/console/tables.h"
#include "ui/map/map_view.h"
#include "ui/models/alert_model.h"
#include "ui/models/session.h"
#include "ui/panels/labels.h"

#include <QGridLayout>
#include <QMenu>
#include <QToolButton>

namespace isofield {

AlertPanel::AlertPanel(Session& session, AlertModel& model, MapView& map)
    : m_session{session}, m_model{model}, m_table{tableOf(&model, "alerts", "Alerts", {156, 70, 140, 170, 184})} {
    auto* layout = new QGridLayout{this};
    layout->setContentsMargins(14, 4, 14, 8);
    layout->addWidget(m_table, 0, 0, 1, 5);
    QLabel* note = plainLabel("alertNote", "hint");
    note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    layout->addWidget(note, 1, 0);
    layout->setColumnStretch(0, 1);
    int column = 0;
    const auto button = [&](const char* name, const QString& text, const QString& tip) {
        auto* made = new QToolButton;
        made->setObjectName(name);
        made->setProperty("role", "framed");
        made->setText(text);
        made->setToolTip(tip);
        layout->addWidget(made, 1, ++column);
        return made;
    };
    m_acknowledge = button("acknowledge", "Acknowledge", "Mark the alert as seen. It stays listed until it clears.");
    m_shelve = button("shelve", "Shelve…", "Keep the alert out of the banner for a while");
    m_close =
        button("closeAlert", "Close", "Clear an alert that has no data. The journal notes that an operator closed it.");
    QToolButton* all = button("acknowledgeAll", "Acknowledge all", "Ctrl+Shift+A");
    all->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_A);

    auto* menu = new QMenu{m_shelve};
    for (const auto& [text, minutes] :
         {std::pair{"For 15 minutes", 15}, {"For an hour", 60}, {"For 8 hours", 480}, {"No longer", 0}})
        menu->addAction(text, this, [this, span = std::chrono::minutes{minutes}] {
            m_session.monitor.actOnAlerts([&](AlertManager& alertManager) { alertManager.shelve(m_chosen, span); });
        });
    m_shelve->setMenu(menu);
    m_shelve->setPopupMode(QToolButton::InstantPopup);
    connect(m_acknowledge, &QToolButton::clicked, this, [this] {
        m_session.monitor.actOnAlerts([&](AlertManager& alertManager) { alertManager.acknowledge(m_chosen); });
    });
    connect(m_close, &QToolButton::clicked, this, [this] {
        m_session.monitor.actOnAlerts([&](AlertManager& alertManager) { alertManager.close(m_chosen); });
    });
    connect(all, &QToolButton::clicked, this, [this] {
        m_session.monitor.actOnAlerts([&](AlertManager& alertManager) { // only the alerts on show
            for (const Alert& alert : m_model.alerts())
                alertManager.acknowledge(alert.id);
        });
    });

    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        m_chosen = index.isValid() ? m_model.alerts()[std::size_t(index.row())].id : m_chosen;
        refresh();
    });
    connect(m_table, &QTableView::activated, this, [this, &map] {
        if (const auto extent = chosen() ? m_model.extentOf(*chosen()) : std::nullopt)
            map.zoomTo(Projection{Crs{}, m_session.document.plan().grid().crs}.bounds(extent->bounds));
    });
    connect(&model, &QAbstractItemModel::modelReset, this, [this, note, all] {
        if (const Alert* alert = chosen())
            m_table->selectionModel()->select(m_model.index(int(alert - m_model.alerts().data()), 0),
                                              QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        const AlertOptions& options = m_session.document.runningJob().alerts;
        note->setText(options.rules.empty() ? "No rule is on. Tick “Raise alerts” under the threshold."
                      : m_model.alerts().size() > 100 && options.minAreaKm2 == 0
                          ? "To leave out tiny regions, fill in “Least area”."
                      : options.journal.empty() ? "These alerts are not kept once the window closes."
                                                : "Journal: " + QString::fromStdString(options.journal));
        all->setEnabled(std::any_of(m_model.alerts().begin(), m_model.alerts().end(),
                                    [](const Alert& alert) { return !alert.acknowledged; }));
        refresh();
    });
    refresh();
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
    m_shelve->setEnabled(alert && alert->state != AlertState::Cleared);
    m_close->setEnabled(alert && m_session.monitor.alertManager() &&
                        m_session.monitor.alertManager()->canClose(*alert));
}

} // namespace isofield
