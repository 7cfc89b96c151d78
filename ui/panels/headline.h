#pragma once

#include <QFrame>

class QLabel;

namespace isofield {

class Session;

/// The card on the map that says what is shown, for when, what was found, and whether it is simulated or live.
class Headline final : public QFrame {
public:
    Headline(const Session& session, QWidget* parent);

private:
    void refresh();

    const Session& m_session;
    QLabel* m_title;
    QLabel* m_clock;
    QLabel* m_findings;
    QLabel* m_misses;
    QLabel* m_simulated;
    QLabel* m_live;
};

} // namespace isofield
