#pragma once

#include "ui/panels/labels.h"

#include <QFormLayout>

namespace isofield {

/// A column of labelled controls, laid out alike in every panel.
class Form final : public QFormLayout {
public:
    explicit Form(QWidget* parent) : QFormLayout{parent} {
        setContentsMargins(0, 0, 0, 0);
        setVerticalSpacing(5);
        setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    }

    void addHeading(const QString& text) { addRow(plainLabel("", "heading", text.toUpper())); }

    /// Adds a labelled control. `name` is how tests and style sheets find the control.
    template <class Control>
    Control* add(const QString& label, const char* name, Control* control, const QString& tip = {}) {
        QLabel* caption = plainLabel("", "", label);
        caption->setMinimumWidth(76);
        caption->setBuddy(control);
        control->setObjectName(name);
        control->setAccessibleName(label);
        control->setToolTip(tip);
        control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        addRow(caption, control);
        return control;
    }
};

} // namespace isofield
