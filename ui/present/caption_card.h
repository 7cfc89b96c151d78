#pragma once

#include <QLabel>

namespace isofield {

class MapView;
class Session;

/// Shows the presentation's caption for the time on show, at the foot of a map.
class CaptionCard final : public QLabel {
public:
    CaptionCard(const Session& session, MapView& map);

    /// Switches to a font that is large enough to read across a room.
    void setLarge(bool large);

private:
    void refresh();

    const Session& m_session;
    QSize m_laidOutFor;
};

} // namespace isofield
