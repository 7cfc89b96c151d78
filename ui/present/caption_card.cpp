#include "ui/present/caption_card.h"

#include "ui/map/map_view.h"
#include "ui/models/session.h"
#include "ui/panels/labels.h"

namespace isofield {

CaptionCard::CaptionCard(const Session& session, MapView& map) : QLabel{&map}, m_session{session} {
    setObjectName("caption");
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    connect(&session.document, &Document::presentationChanged, this, &CaptionCard::refresh);
    connect(&map, &MapView::changed, this, &CaptionCard::refresh);
}

void CaptionCard::setLarge(bool large) {
    setStyleFlag(*this, "large", large);
    m_laidOutFor = {};
    refresh();
}

void CaptionCard::refresh() {
    constexpr qsizetype longest = 600;
    const Caption* caption =
        m_session.playback.now() ? m_session.document.presentation().captionAt(*m_session.playback.now()) : nullptr;
    const QString words = caption ? QString::fromStdString(caption->text).left(longest) : "";
    const QSize map = parentWidget()->size();
    if (words == text() && map == m_laidOutFor)
        return;
    m_laidOutFor = map;
    setText(words);
    setVisible(caption != nullptr);
    ensurePolished();
    // The caption lies between the legend and the scale bar or, on a narrow map, above the scale bar.
    constexpr int left = 340, scaleBar = 160;
    const bool isNarrow = map.width() - left - scaleBar < 480;
    const int room = std::max(map.width() - left - (isNarrow ? 12 : scaleBar), 160),
              across = std::min({room, 44 * font().pixelSize(), fontMetrics().horizontalAdvance(words) + 60}),
              down = heightForWidth(across);
    setGeometry(left + (room - across) / 2, map.height() - down - (isNarrow ? 48 : 12), across, down);
}

} // namespace isofield
