#pragma once

#include <QFrame>
#include <array>

class QLabel;

namespace isofield {

class MapView;
class Probe;
class Session;

/// What a probe finds: the value, its chart, and the readings and weights behind it. Hidden while none is pinned.
class ProbeCard final : public QFrame {
public:
    ProbeCard(Probe& probe, const Session& session, MapView& map);

private:
    static constexpr std::size_t mostRows = 6;

    void refresh();
    void listReadings();

    const Probe& m_probe;
    const Session& m_session;
    QLabel* m_place;
    QLabel* m_value;
    QLabel* m_basis;
    QWidget* m_chart;
    QWidget* m_table;
    /// Sensor, value, distance, age and weight, a line for each reading.
    std::array<QLabel*, 5> m_columns{};
    QLabel* m_note;
};

} // namespace isofield
