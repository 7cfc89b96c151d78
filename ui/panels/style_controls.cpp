#include "ui/panels/style_controls.h"

#include "ui/map/map_renderer.h"
#include "ui/panels/form.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>

namespace isofield {

StyleControls::StyleControls() {
    auto* form = new Form{this};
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
    m_outlines->setChecked(picture.outlines);
    m_sensors->setChecked(picture.sensors);
}

void StyleControls::forgetFeed() {
    m_style.logarithmic = m_style.sensors = std::nullopt;
    Q_EMIT changed(m_style);
}

} // namespace isofield
