#pragma once

#include <QFrame>

class QComboBox;
class QLabel;
class QSlider;

namespace isofield {

class Session;

/// Play, pause, step, speed, and a slider through the feed. Its `actions()` also suit a menu.
class TransportBar final : public QFrame {
public:
    explicit TransportBar(Session& session);

private:
    void showFeed();
    void showPlayback();
    void showPosition();

    Session& m_session;
    QAction* m_play;
    QComboBox* m_speed;
    QSlider* m_position;
    QLabel* m_first;
    QLabel* m_last;
};

} // namespace isofield
