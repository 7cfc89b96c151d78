#pragma once

#include "ui/map/map_style.h"

#include <QWidget>

class QCheckBox;
class QComboBox;

namespace isofield {

struct MapPicture;

/// The controls that change only how the map looks.
class StyleControls final : public QWidget {
    Q_OBJECT
public:
    StyleControls();

    /// Shows what the map made of the choices that the user left open.
    void describe(const MapPicture& picture);
    /// Leaves to the data again what depends on it.
    void forgetFeed();

Q_SIGNALS:
    void changed(const isofield::MapStyle& style);

private:
    MapStyle m_style;
    QComboBox* m_colours;
    QComboBox* m_scale;
    QCheckBox* m_sensors;
    QCheckBox* m_outlines;
};

} // namespace isofield
