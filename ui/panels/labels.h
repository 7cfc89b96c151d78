#pragma once

#include <QLabel>
#include <QStyle>
#include <QVariant>

namespace isofield {

/// A label that never takes its text for markup. resources/theme.qss gives each role its style.
[[nodiscard]] inline QLabel* plainLabel(const char* name, const char* role = "", const QString& text = {}) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setProperty("role", role);
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

/// Sets a label's lines, each elided to the label's width.
inline void setElided(QLabel& label, QStringList lines) {
    for (QString& line : lines)
        line = label.fontMetrics().elidedText(line, Qt::ElideRight, std::max(label.width() - 2 * label.indent(), 120));
    label.setText(lines.join('\n'));
}

/// Sets a property that the style sheet looks at.
inline void setStyleFlag(QWidget& widget, const char* name, bool value) {
    if (widget.property(name).toBool() == value)
        return;
    widget.setProperty(name, value);
    widget.style()->unpolish(&widget);
    widget.style()->polish(&widget);
}

} // namespace isofield
