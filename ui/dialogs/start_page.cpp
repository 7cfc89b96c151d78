#include "ui/dialogs/start_page.h"

#include "ui/dialogs/file_menu.h"
#include "ui/models/wording.h"
#include "ui/panels/labels.h"
#include "ui/preferences.h"

#include <QCheckBox>
#include <QPushButton>
#include <QVBoxLayout>

namespace isofield {

StartPage::StartPage(FileMenu& files, Preferences& preferences) : m_files{files}, m_preferences{preferences} {
    setObjectName("start");
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(250);
}

void StartPage::showEvent(QShowEvent*) {
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout{page};
    layout->setContentsMargins(12, 0, 12, 10);
    layout->setSpacing(1);
    const auto link = [&](const QString& text, const std::function<void()>& act) {
        auto* button = new QPushButton{text};
        button->setCursor(Qt::PointingHandCursor);
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(button, &QPushButton::clicked, this, act, Qt::QueuedConnection);
        layout->addWidget(button);
        return button;
    };
    const auto note = [&](const QString& text) {
        QLabel* label = plainLabel("", "hint", text);
        label->setWordWrap(true);
        layout->addWidget(label);
    };
    layout->addWidget(plainLabel("", "heading", "YOUR OWN DATA"));
    for (const char* name : {"open", "import", "connect"}) {
        auto* action = m_files.findChild<QAction*>(name);
        link(action->text().remove('&'), [action] { action->trigger(); });
    }
    layout->addWidget(plainLabel("", "heading", "DEMOS, ALL SIMULATED"));
    for (const FileMenu::Demo& demo : FileMenu::demos()) {
        link(demo.title, [this, source = demo.source] { m_files.openDemo(source); });
        note(demo.summary);
    }
    layout->addWidget(plainLabel("", "heading", "RECENT"));
    for (const QStringList& paths : m_preferences.recent())
        link(Preferences::titleOf(paths), [this, paths] {
            m_files.openFiles(paths);
        })->setToolTip(plainTip(paths.join('\n')));
    if (m_preferences.recent().empty())
        note("The files and projects that you open are listed here.");
    layout->addStretch();
    auto* again = new QCheckBox{"Show this page at the start"};
    again->setObjectName("startAgain");
    again->setChecked(m_preferences.value(wantedKey, true).toBool());
    connect(again, &QCheckBox::clicked, this, [this](bool on) { m_preferences.set(wantedKey, on); });
    layout->addWidget(again);
    setWidget(page);
}

} // namespace isofield
