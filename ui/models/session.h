#pragma once

#include "ui/models/monitor_model.h"
#include "ui/models/playback_model.h"

namespace isofield {

/// The models behind one window. They know no widget. Call them on the GUI thread only: every call returns at once, and
/// the answer comes as a signal.
class Session {
public:
    explicit Session(unsigned threads, std::shared_ptr<Clock> clock = std::make_shared<Clock>());
    ~Session();

    /// The job as it stands, with as much of its view as the models know. It needs an open job.
    [[nodiscard]] Project project() const;

    ModelContext context;
    // Each model connects to those before it, and so is up to date before any view hears the same signal.
    Document document{context};
    MonitorModel monitor{document};
    LayerModel layerModel{document};
    HistoryModel history{context, document, layerModel};
    PlaybackModel playback{document, layerModel, history};
};

} // namespace isofield
