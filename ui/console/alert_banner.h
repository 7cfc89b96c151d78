#pragma once

#include <QFrame>

class QSystemTrayIcon;

namespace isofield {

class AlertModel;
class Session;

/// Names the most pressing alert that no one has seen to, and sends new ones to the desktop. Hidden while there is
/// none.
class AlertBanner final : public QFrame {
    Q_OBJECT
public:
    AlertBanner(Session& session, AlertModel& model);

Q_SIGNALS:
    void listWanted();
    /// With each desktop notification, whether or not the desktop can show any.
    void notified(const QString& text);

private:
    void notify(const QString& text);

    QSystemTrayIcon* m_tray = nullptr;
};

} // namespace isofield
