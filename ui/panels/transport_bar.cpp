#include "ui/panels/transport_bar.h"

#include "ui/models/session.h"
#include "ui/panels/labels.h"
#include "ui/theme.h"
#include "ui/wording.h"

#include <QAction>
#include <QComboBox>
#include <QHBoxLayout>
#include <QSlider>
#include <QToolButton>

#include <cmath>
#include <set>

namespace isofield {
namespace {

constexpr int positions = 10'000;

QString speedName(double speed) {
    if (!std::isfinite(speed))
        return "Flat out";
    if (speed == 1)
        return "Real time";
    for (const auto& [seconds, unit] : {std::pair{86'400, " d"}, {3600, " h"}, {60, " min"}})
        if (speed >= seconds)
            return showNumber(speed / seconds) + unit + " a second";
    return showNumber(speed) + " s a second";
}

} // namespace

TransportBar::TransportBar(Session& session)
    : m_session{session}, m_speed{new QComboBox}, m_position{new QSlider{Qt::Horizontal}},
      m_first{plainLabel("first", "hint")}, m_last{plainLabel("last", "hint")} {
    setObjectName("transport");
    setEnabled(false);
    auto* layout = new QHBoxLayout{this};
    layout->setContentsMargins(10, 6, 14, 4);
    const auto button = [&](const char* name, const QString& text, Symbol symbol, const QKeySequence& key,
                            std::function<void()> act) {
        QAction* action = addAction(iconOf(symbol), text, key);
        connect(action, &QAction::triggered, this, [this, act = std::move(act)] {
            if (m_session.isOpen() && !m_session.isLive())
                act();
        });
        auto* widget = new QToolButton;
        widget->setObjectName(name);
        widget->setDefaultAction(action);
        widget->setIconSize({20, 20});
        layout->addWidget(widget);
        return action;
    };
    button("restart", "Back to the start", Symbol::Restart, Qt::Key_Home, [this] { m_session.seek(dawnOfTime); });
    m_play = button("play", "Play", Symbol::Play, Qt::Key_Space,
                    [this] { m_session.isPlaying() ? m_session.pause() : m_session.play(); });
    button("step", "Next window", Symbol::Step, Qt::Key_Period, [this] { m_session.step(); });

    m_speed->setObjectName("speed");
    m_speed->setAccessibleName("Speed");
    m_speed->setMinimumWidth(140);
    m_position->setObjectName("position");
    m_position->setAccessibleName("Time");
    m_position->setRange(0, positions);
    m_position->setSingleStep(positions / 100);
    m_position->setPageStep(positions / 10);
    layout->addWidget(m_speed);
    layout->addSpacing(12);
    layout->addWidget(m_first);
    layout->addWidget(m_position, 1);
    layout->addWidget(m_last);

    connect(m_speed, &QComboBox::activated, this, [this] { m_session.setSpeed(m_speed->currentData().toDouble()); });
    connect(m_position, &QSlider::valueChanged, this, [this](int position) {
        const FeedInfo& feed = m_session.feed();
        m_session.seek(feed.usualFirst + std::chrono::round<Duration>((feed.usualLast - feed.usualFirst) *
                                                                      (double(position) / positions)));
    });
    connect(&session, &Session::liveChanged, this, [this] {
        setVisible(!m_session.liveStatus());
        for (QAction* action : actions())
            action->setEnabled(!m_session.liveStatus());
    });
    connect(&session, &Session::planChanged, this, &TransportBar::showFeed);
    connect(&session, &Session::playbackChanged, this, &TransportBar::showPlayback);
    connect(&session, &Session::drawingChanged, this, &TransportBar::showPosition);
}

void TransportBar::showFeed() {
    setEnabled(true);
    const FeedInfo& feed = m_session.feed();
    m_first->setText(showTime(feed.usualFirst, feed.scene.zone));
    m_last->setText(showTime(feed.usualLast, feed.scene.zone));
    for (QLabel* label : {m_first, m_last})
        label->setVisible(m_session.sensorStream() || feed.usualLast != Time{});

    std::set<double> speeds{1, m_session.speed(), HUGE_VAL};
    for (const double windowsPerSecond : {0.5, 1.0, 2.0, 3.0, 6.0, 12.0, 24.0})
        speeds.insert(windowsPerSecond * toSeconds(m_session.slide()));
    m_speed->clear();
    for (const double speed : speeds)
        m_speed->addItem(speedName(speed), speed);
    showPlayback();
}

void TransportBar::showPlayback() {
    m_play->setText(m_session.isPlaying() ? "Pause" : "Play");
    m_play->setIcon(iconOf(m_session.isPlaying() ? Symbol::Pause : Symbol::Play));
    m_speed->setCurrentIndex(m_speed->findData(m_session.speed()));
}

void TransportBar::showPosition() {
    if (!m_session.now() || m_position->isSliderDown())
        return;
    const FeedInfo& feed = m_session.feed();
    const double span = toSeconds(feed.usualLast - feed.usualFirst),
                 done = toSeconds(*m_session.now() - feed.usualFirst);
    const QSignalBlocker quiet{m_position};
    m_position->setValue(done < span ? int(positions * std::max(done, 0.0) / std::max(span, 1e-6)) : positions);
}

} // namespace isofield
