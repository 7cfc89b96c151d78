#pragma once

#include "ui/models/session.h"

#include <QWidget>

namespace isofield {

/// Milliseconds for each of the latest windows, a line for each map.
class TimeChart final : public QWidget {
public:
    explicit TimeChart(const Session& session);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Session& m_session;
};

} // namespace isofield
