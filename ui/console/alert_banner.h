#pragma once

#include <QFrame>

class QSystemTrayIcon;

namespace isofield {

class AlertModel;
class Session;

/// A banner that names the most pressing unacknowledged alert, and sends new alerts to the desktop. Hidden while there
/// is none.
class AlertBanner final : public QFrame {
    Q_OBJECT
public:
    AlertBanner(Session& session, AlertModel& model);

Q_SIGNALS:
    void listWanted();
    /// Emitted with each desktop notification, whether or not the desktop can show any.
    void notified(const QString& text);

private:
    void notify(const QString& text);

    QSystemTrayIcon* m_tray = nullptr;
};

} // namespace isofield
