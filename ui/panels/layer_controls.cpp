#include "ui/panels/layer_controls.h"

#include "engine/model/colour_map.h"
#include "ui/models/session.h"
#include "ui/panels/form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>
#include <QToolButton>

namespace isofield {

template <class Change>
void LayerControls::restyle(Change change) {
    LayerStyle look = m_session.layerModel.layers().shown().look;
    change(look);
    m_session.layerModel.restyleLayer(look);
}

LayerControls::LayerControls(Session& session)
    : m_session{session}, m_form{new Form{this}},
      m_opacity{m_form->add("Opacity", "opacity", new QSlider{Qt::Horizontal})},
      m_colours{m_form->add("Colours", "imageColours", new QComboBox)},
      m_spread{m_form->add("Stretch", "stretch", new QComboBox,
                           "How values are spread over the colours. The stretch changes no result.")},
      m_onlyPassing{new QCheckBox{"Only the regions"}},
      m_focusHint{plainLabel("", "hint", "Shift-drag the map to pick a region.")}, m_wholeScene{new QToolButton} {
    hide();
    m_opacity->setRange(0, 100);
    for (const ColourMap& map : colourMaps())
        m_colours->addItem(QString::fromStdString(map.name));
    m_spread->addItems({"Linear", "Logarithmic", "Equalised", "Gaussian"});
    m_onlyPassing->setObjectName("onlyPassing");
    m_wholeScene->setObjectName("wholeScene");
    m_wholeScene->setText("Back to the whole scene");
    m_wholeScene->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    for (QWidget* row : std::initializer_list<QWidget*>{m_onlyPassing, m_focusHint, m_wholeScene})
        m_form->addRow(row);

    connect(m_opacity, &QSlider::valueChanged, this,
            [this](int percent) { restyle([&](LayerStyle& look) { look.opacity = percent / 100.0; }); });
    connect(m_colours, &QComboBox::activated, this, [this](int index) {
        restyle([&](LayerStyle& look) {
            look.colours = &colourMaps()[std::size_t(index)];
            if (look.colours->breaksAtThreshold && look.goesByRank())
                look.stretch = StretchMode::Linear;
        });
    });
    connect(m_spread, &QComboBox::activated, this,
            [this](int index) { restyle([&](LayerStyle& look) { look.stretch = StretchMode(index); }); });
    connect(m_onlyPassing, &QCheckBox::clicked, this,
            [this](bool on) { restyle([&](LayerStyle& look) { look.onlyPassing = on; }); });
    connect(m_wholeScene, &QToolButton::clicked, this, [this] { m_session.document.setFocus(std::nullopt); });
    connect(&session.document, &Document::planChanged, this, &LayerControls::refresh);
    for (const auto signal : {&LayerModel::layersChanged, &LayerModel::layersRestyled})
        connect(&session.layerModel, signal, this, &LayerControls::refresh);
}

void LayerControls::refresh() {
    const LayerSet& layers = m_session.layerModel.layers();
    const Layer& layer = layers.shown();
    const LayerStyle look = layers.styleOf(layer);
    const QSignalBlocker quiet{m_opacity};
    m_opacity->setValue(int(std::lround(100 * *look.opacity)));
    m_colours->setCurrentIndex(look.colours ? int(look.colours - colourMaps().data()) : -1);
    m_spread->setCurrentIndex(look.stretch ? int(*look.stretch) : -1);
    m_onlyPassing->setChecked(look.onlyPassing.value_or(false));
    const bool hasScale = layer.isImage && !layer.output.isColour && layer.output.type == ValueType::Float;
    m_form->setRowVisible(m_colours, hasScale);
    m_form->setRowVisible(m_spread, hasScale);
    m_form->setRowVisible(m_onlyPassing, layer.isImage && layer.hasPredicate);
    m_form->setRowVisible(m_focusHint, !m_session.document.spec().focus);
    m_form->setRowVisible(m_wholeScene, m_session.document.spec().focus.has_value());
    setVisible(layers.hasImages());
}

} // namespace isofield
