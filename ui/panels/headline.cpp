#include "ui/panels/headline.h"

#include "engine/core/text.h"
#include "ui/models/session.h"
#include "ui/panels/labels.h"
#include "ui/wording.h"

#include <QVBoxLayout>

namespace isofield {

Headline::Headline(const Session& session, QWidget* parent)
    : QFrame{parent}, m_session{session}, m_title{plainLabel("title", "title")}, m_clock{plainLabel("clock", "clock")},
      m_findings{plainLabel("findings")},
      m_simulated{plainLabel("simulated", "badge", "SIMULATED  ·  hypothetical sensors")} {
    setProperty("role", "card");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* layout = new QVBoxLayout{this};
    layout->setContentsMargins(14, 10, 14, 12);
    layout->setSpacing(4);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    layout->addStrut(286);
    for (QLabel* label : {m_title, m_clock, m_findings, m_simulated})
        layout->addWidget(label, 0, Qt::AlignLeft);
    m_findings->setContentsMargins(0, 0, 0, 3);
    m_clock->setText("Loading…");
    m_simulated->hide();
    connect(&session, &Session::drawingChanged, this, &Headline::refresh);
}

void Headline::refresh() {
    const Scene& scene = m_session.scene();
    const DrawingPtr& drawing = m_session.drawing();
    m_title->setText(
        m_title->fontMetrics().elidedText(QString::fromStdString(printable(scene.title)), Qt::ElideMiddle, 360));
    m_clock->setText(drawing ? showTime(drawing->frame->end, scene.zone, m_session.slide()) : "Loading…");
    m_findings->setText(drawing ? showFindings(*drawing->frame) : "");
    m_simulated->setVisible(scene.simulated);
    layout()->activate();
}

} // namespace isofield
