#pragma once

#include "engine/model/layer_style.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QSlider;
class QToolButton;

namespace isofield {

class Form;
class Session;

/// The controls for the selected layer's LayerStyle, and for the region of interest. Hidden while there is no image.
class LayerControls final : public QWidget {
public:
    explicit LayerControls(Session& session);

private:
    void refresh();
    template <class Change>
    void restyle(Change change);

    Session& m_session;
    Form* m_form;
    QSlider* m_opacity;
    QComboBox* m_colours;
    QComboBox* m_spread;
    QCheckBox* m_onlyPassing;
    QWidget* m_focusHint;
    QToolButton* m_wholeScene;
};

} // namespace isofield
