#pragma once

#include "engine/plan/plan.h"
#include "ui/models/drawing.h"
#include <QString>

namespace isofield {

/// A raster that a query selects or, if it selects none, all its values.
struct Layer {
    Output output;
    /// Of its query; empty for the map that the controls make alone.
    std::string text;
    bool isRaster = true;
    /// Zero for count windows.
    Duration slide{};
    /// While another is shown, its regions, points and tracks are drawn over that.
    bool outlined = true;
    /// Its latest frame; null if there is none for this time.
    DrawingPtr drawing{};

    /// The controls alone say what it is.
    [[nodiscard]] bool followsControls() const;
    [[nodiscard]] QString title() const;
};

/// The layers of a plan, one of which is shown in colour.
class LayerSet {
public:
    /// Layers that stay keep their state. A new one is shown.
    void setPlan(const Plan& plan, const std::vector<std::string>& queries);
    void take(const std::vector<DrawingPtr>& drawings);
    /// Lets go of frames that are older than two of their intervals or, unless the feed is live, yet to come.
    void expire(Time now, bool live);

    void show(std::size_t index) { m_shown = index; }
    void setOutlined(std::size_t index, bool on) { m_layers.at(index).outlined = on; }

    [[nodiscard]] const std::vector<Layer>& all() const { return m_layers; }
    [[nodiscard]] std::size_t shownIndex() const { return m_shown; }
    [[nodiscard]] const Layer& shown() const { return m_layers.at(m_shown); }

private:
    std::vector<Layer> m_layers{1};
    std::size_t m_shown = 0;
};

} // namespace isofield
