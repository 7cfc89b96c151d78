#include "ui/panels/silence_banner.h"

#include "ui/models/session.h"
#include "ui/models/wording.h"

namespace isofield {

SilenceBanner::SilenceBanner(const Session& session) {
    setObjectName("silence");
    setTextFormat(Qt::PlainText);
    setAlignment(Qt::AlignCenter);
    setWordWrap(true);
    hide();
    connect(&session.monitor, &MonitorModel::liveChanged, this, [this, &session] {
        const auto since = session.monitor.silentSince();
        setVisible(since.has_value());
        if (since)
            setText(
                "No usable readings since " +
                showTime(std::chrono::floor<std::chrono::seconds>(*since), session.document.scene().zone,
                         std::chrono::seconds{1}) +
                (session.layerModel.drawing() && !session.history.isLookingBack() ? ". The map is out of date." : "."));
    });
}

} // namespace isofield
