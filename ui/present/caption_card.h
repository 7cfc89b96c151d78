#pragma once

#include <QLabel>

namespace isofield {

class MapView;
class Session;

/// Shows the story's caption for the moment at the foot of a map.
class CaptionCard final : public QLabel {
public:
    CaptionCard(const Session& session, MapView& map);

    /// For a room.
    void setLarge(bool large);

private:
    void refresh();

    const Session& m_session;
    QSize m_laidOutFor;
};

} // namespace isofield
