#include "ui/console/alert_banner.h"

#include "ui/models/alert_model.h"
#include "ui/models/session.h"
#include "ui/models/wording.h"
#include "ui/panels/labels.h"

#include <QApplication>
#include <QHBoxLayout>
#include <QSystemTrayIcon>
#include <QToolButton>

namespace isofield {

AlertBanner::AlertBanner(Session& session, AlertModel& model) {
    setObjectName("alertBanner");
    hide();
    QLabel* text = plainLabel<WrappedLabel>("alertText");
    auto* list = new QToolButton;
    list->setObjectName("listAlerts");
    list->setText("List");
    auto* layout = new QHBoxLayout{this};
    layout->setContentsMargins(12, 6, 8, 6);
    layout->addWidget(text, 1);
    layout->addWidget(list);
    connect(list, &QToolButton::clicked, this, &AlertBanner::listWanted);

    const auto refresh = [this, text, &model] {
        const auto isUnseen = [&](const Alert& alert) { return model.wantsAttention(alert); };
        const auto unseen = std::ranges::count_if(model.alerts(), isUnseen);
        setVisible(unseen > 0);
        if (unseen == 0)
            return;
        const Alert& first = *std::ranges::find_if(model.alerts(), isUnseen);
        text->setText((first.state == AlertState::Cleared ? "✓  " : "▲  ") +
                      (model.laterTime().isEmpty() ? "" : "Later, as of " + model.laterTime() + ":  ") +
                      model.summaryOf(first).left(260) +
                      (unseen > 1 ? "  ·  and " + showNumber(double(unseen - 1)) + " more unseen" : ""));
        setStyleFlag(*this, "over", first.state == AlertState::Cleared);
    };
    connect(&model, &QAbstractItemModel::modelReset, this, refresh);
    connect(&model, &QAbstractItemModel::dataChanged, this, refresh);
    // Only the first alert of a burst reaches the desktop.
    auto* quiet = new QTimer{this};
    quiet->setSingleShot(true);
    connect(&session.monitor, &MonitorModel::alertChanged, this, [this, quiet, &model](const Alert& alert) {
        if (alert.isOpen() && alert.change != AlertChange::Eased && !model.isShelved(alert) && !quiet->isActive()) {
            notify(model.summaryOf(alert));
            quiet->start(alert.exercise ? 30'000 : 1000);
        }
    });
}

void AlertBanner::notify(const QString& text) {
    Q_EMIT notified(text);
    QApplication::alert(window());
    if (!m_tray && QSystemTrayIcon::isSystemTrayAvailable()) {
        m_tray = new QSystemTrayIcon{style()->standardIcon(QStyle::SP_MessageBoxWarning), this};
        m_tray->show();
    }
    // A desktop may read markup in the body, and never does in the title.
    if (m_tray)
        m_tray->showMessage(text, "isofield", QSystemTrayIcon::Warning);
}

} // namespace isofield
