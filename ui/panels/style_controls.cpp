#include "ui/panels/style_controls.h"

#include "ui/map/map_renderer.h"
#include "ui/panels/form.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QSlider>

namespace isofield {

namespace {

constexpr int replaySteps = 1000;

} // namespace

StyleControls::StyleControls() {
    auto* form = new Form{this};
    m_overlay = form->add("Overlay", "overlay", new QComboBox);
    m_overlay->addItems({"None", "Seeds", "Cells interpolated", "Tile classes", "Error against truth"});
    m_overlayHint = plainLabel("overlayHint", "hint");
    m_overlayHint->setWordWrap(true);

    m_replay = form->add("Order", "replay", new QSlider{Qt::Horizontal},
                         "While paused, drag to replay the order in which the algorithm visited cells");
    form->addRow(m_overlayHint);
    m_overlayHint->hide();
    m_replay->setRange(0, replaySteps);
    m_replay->setPageStep(replaySteps / 10);
    m_replay->setValue(replaySteps);
    connect(m_overlay, &QComboBox::activated, this, [this](int index) {
        m_style.overlay = Overlay(index);
        Q_EMIT changed(m_style);
    });
    connect(m_replay, &QSlider::valueChanged, this, [this](int step) {
        m_style.searched = double(step) / replaySteps;
        Q_EMIT changed(m_style);
    });

    form->addHeading("Display");
    m_colours = form->add("Colours", "colours", new QComboBox);
    for (const ColourMap& map : colourMaps())
        m_colours->addItem(QString::fromStdString(map.name));
    m_scale = form->add("Scale", "scale", new QComboBox, "A logarithmic scale needs a threshold above zero");
    m_scale->addItems({"Linear", "Logarithmic"});
    const auto layer = [&](const QString& text, const char* name, auto member) {
        auto* box = new QCheckBox{text};
        box->setObjectName(name);
        form->addRow(box);
        connect(box, &QCheckBox::clicked, this, [this, member](bool on) {
            m_style.*member = on;
            Q_EMIT changed(m_style);
        });
        return box;
    };
    m_outlines = layer("Region outlines", "outlines", &MapStyle::outlines);
    m_sensors = layer("Sensors", "sensors", &MapStyle::sensors);

    connect(m_colours, &QComboBox::activated, this, [this](int index) {
        m_style.colours = &colourMaps()[std::size_t(index)];
        Q_EMIT changed(m_style);
    });
    connect(m_scale, &QComboBox::activated, this, [this](int index) {
        m_style.logarithmic = index == 1;
        Q_EMIT changed(m_style);
    });
}

void StyleControls::describe(const MapPicture& picture) {
    // An open list is the user's.
    if (!picture.drawing || m_colours->view()->isVisible() || m_scale->view()->isVisible())
        return;
    m_colours->setCurrentIndex(int(picture.colours - colourMaps().data()));
    m_scale->setCurrentIndex(picture.scale.logarithmic);
    for (QComboBox* list : {m_colours, m_scale})
        list->setEnabled(picture.drawing->frame->classes.empty() && picture.drawing->frame->hasRaster);
    m_outlines->setChecked(m_style.outlines);
    m_sensors->setChecked(picture.sensors);

    const Frame& frame = *picture.drawing->frame;
    const Overlay wanted = m_style.overlay;
    m_overlayHint->setText(wanted == Overlay::Error ? (frame.simulated ? "" : "Only a simulation knows the truth.")
                           : wanted != Overlay::None && !(frame.basis && frame.basis->direct && frame.condition.isSet())
                               ? "This overlay needs a threshold directly on a field."
                           : wanted == Overlay::Tiles && picture.overlay == Overlay::None && frame.trace &&
                                   frame.trace->tiles.classes.empty()
                               ? "Only tiles and informed have tiles."
                               : "");
    m_overlayHint->setVisible(!m_overlayHint->text().isEmpty());
}

void StyleControls::setPlaying(bool playing) {
    m_replay->setEnabled(!playing);
    if (playing)
        m_replay->setValue(replaySteps);
}

void StyleControls::forgetFeed() {
    m_style.logarithmic = m_style.sensors = std::nullopt;
    Q_EMIT changed(m_style);
}

} // namespace isofield
