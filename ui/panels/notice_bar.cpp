#include "ui/panels/notice_bar.h"

#include "ui/models/session.h"
#include "ui/panels/labels.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace isofield {
namespace {

QString reasonOf(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        return "out of memory; use a smaller grid or a shorter window";
    } catch (const std::exception& error) {
        return QString::fromUtf8(error.what());
    }
}

} // namespace

NoticeBar::NoticeBar(const Session& session) : m_session{session}, m_text{plainLabel("noticeText")} {
    setObjectName("notices");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QToolButton;
    dismiss->setText("Dismiss");
    auto* layout = new QHBoxLayout{this};
    layout->setContentsMargins(14, 4, 8, 4);
    layout->addWidget(m_text, 1);
    layout->addWidget(dismiss);
    hide();

    connect(dismiss, &QToolButton::clicked, this, [this] {
        m_dismissed += m_shown;
        showFailure({});
    });
    connect(&session, &Session::opened, this, [this] {
        m_feedWarnings = m_feedNotes = m_dismissed = {};
        showFailure({});
    });
    connect(&session, &Session::noticed, this, [this](const Notice& notice) {
        (notice.level == Notice::Level::Warning ? m_feedWarnings : m_feedNotes) += QString::fromStdString(notice.text);
        refresh();
    });
    connect(&session, &Session::planChanged, this, &NoticeBar::refresh);
    connect(&session, &Session::failed, this,
            [this](const std::exception_ptr& error) { showFailure(reasonOf(error)); });
}

void NoticeBar::showFailure(const QString& reason) {
    m_failure = reason;
    refresh();
}

void NoticeBar::refresh() {
    m_shown = m_feedWarnings;
    if (!m_shown.empty()) // the notes name the rows that a warning counts
        m_shown += m_feedNotes;
    for (const Notice& notice : m_session.warnings())
        m_shown += QString::fromStdString(notice.text);
    m_shown.removeIf([this](const QString& text) { return m_dismissed.contains(text); });

    const bool severe = !m_failure.isEmpty();
    m_text->setText(severe ? "Error: " + m_failure : "Warning: " + m_shown.join('\n'));
    setStyleFlag(*this, "severe", severe);
    setVisible(severe || !m_shown.empty());
}

} // namespace isofield
