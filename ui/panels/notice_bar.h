#pragma once

#include <QFrame>

class QLabel;
class QToolButton;

namespace isofield {

class Session;

/// Shows failures and warnings above the map until the user dismisses them or they cease to hold.
class NoticeBar final : public QFrame {
public:
    explicit NoticeBar(Session& session);

    void showFailure(const QString& reason);

private:
    void refresh();

    const Session& m_session;
    QLabel* m_text;
    QToolButton* m_refit;
    QString m_failure;
    QStringList m_feedWarnings;
    QStringList m_feedNotes;
    QStringList m_dismissed;
    QStringList m_shown;
};

} // namespace isofield
