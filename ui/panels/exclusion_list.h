#pragma once

#include "engine/model/reading.h"
#include <QWidget>

class QLabel;

namespace isofield {

class Session;

/// Lists the excluded sensors, and lets the user include them again.
class ExclusionList final : public QWidget {
public:
    explicit ExclusionList(Session& session);

    /// Pops up the offer to exclude a sensor, at a place on the screen.
    void offerToExclude(SensorId sensor, QPoint where);

private:
    void refresh();

    Session& m_session;
    std::vector<QWidget*> m_rows;
    std::vector<std::string> m_shown;
};

} // namespace isofield
