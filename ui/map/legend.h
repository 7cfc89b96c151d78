#pragma once

#include "engine/carto/colour_map.h"
#include "engine/carto/colour_scale.h"

#include <QWidget>

namespace isofield {

struct MapPicture;

/// The colour scale with its unit and thresholds, and what hatching and outlines mean.
class Legend final : public QWidget {
public:
    explicit Legend(QWidget* parent);

    /// `levels` are values that deserve a mark. Hidden while the picture has no frame.
    void describe(const MapPicture& picture, const std::vector<double>& levels);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintScale(QPainter& painter) const;
    void paintKeys(QPainter& painter) const;

    QString m_unit;
    const ColourMap* m_colours = nullptr;
    ColourScale m_scale;
    Condition m_condition;
    std::vector<double> m_levels;
    bool m_sensors = false;
    bool m_outlines = false;
};

} // namespace isofield
