#pragma once

#include "ui/models/document.h"
#include "ui/models/layer_set.h"

namespace isofield {

/// The layers of a document's plan, with their styles and their newest frames.
class LayerModel final : public QObject {
    Q_OBJECT
public:
    explicit LayerModel(Document& document);

    void showLayer(std::size_t index);
    void outlineLayer(std::size_t index, bool on);
    // These two calls are about the shown layer.
    void restyleLayer(const LayerStyle& style);
    void moveLayer(bool up);

    /// Shows what a playback has brought. `isCurrent` says that it is the present of a live feed.
    void take(FrameBuffer::Post& post, bool isCurrent);

    [[nodiscard]] const LayerSet& layers() const { return m_layers; }
    /// The shown layer's newest frame, or null. The display may skip frames, but the engine evaluates every window.
    [[nodiscard]] DrawingPtr drawing() const { return m_layers.shown().drawing; }
    /// The shown layer's frame and, in a study of variants, those of the other variants.
    [[nodiscard]] const std::vector<DrawingPtr>& drawings() const { return m_drawings; }
    /// The times of the latest windows under the current variants, with none skipped.
    [[nodiscard]] const std::deque<WindowTimes>& times() const { return m_times; }

Q_SIGNALS:
    /// Another layer is shown, or outlined.
    void layersChanged();
    void layersRestyled();
    void drawingChanged();

private:
    void followPlan();
    void showDrawings(const std::vector<DrawingPtr>& variants = {});

    Document& m_document;
    LayerSet m_layers;
    std::vector<DrawingPtr> m_drawings;
    std::deque<WindowTimes> m_times;
};

} // namespace isofield
