#pragma once

#include "ui/models/session.h"

#include <QWidget>

namespace isofield {

/// A chart of the milliseconds that each of the latest windows took, with a line for each map.
class TimeChart final : public QWidget {
public:
    explicit TimeChart(const Session& session);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Session& m_session;
};

} // namespace isofield
