#include "ui/dialogs/problem_list.h"

#include "engine/base/text.h"
#include "ui/dialogs/option_form.h"
#include "ui/models/option_words.h"
#include "ui/panels/labels.h"

#include <QHBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace isofield {

ProblemList::ProblemList(OptionForm& form) : m_form{form}, m_rows{new QVBoxLayout{this}} {
    setObjectName("problems");
    m_rows->setContentsMargins({});
    m_rows->setSpacing(10);
}

void ProblemList::setProblems(const std::vector<std::exception_ptr>& problems) {
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    for (const std::exception_ptr& problem : problems)
        try {
            std::rethrow_exception(problem);
        } catch (const Error& error) {
            add(error);
        } catch (const std::exception& error) {
            add(IoError{"", error.what(), ""});
        }
    setVisible(!problems.empty());
}

void ProblemList::add(const Error& error) {
    constexpr int mostButtons = 5, widestButton = 150;
    QString text =
        inWindowWords(QString::fromStdString(error.choices().empty() ? error.withoutPlace() : error.cause()));
    if (!text.isEmpty())
        text[0] = text[0].toUpper();
    auto* row = new QWidget;
    auto* label = plainLabel("importProblem", "", text + ".");
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setStyleFlag(*label, "unwell", true);
    auto* buttons = new QHBoxLayout;
    auto* lines = new QVBoxLayout{row};
    lines->setContentsMargins({});
    lines->setSpacing(4);
    lines->addWidget(label);
    lines->addLayout(buttons);
    m_rows->addWidget(row);

    const auto addButton = [&](const QString& name) {
        auto* button =
            new QPushButton{fontMetrics().elidedText(name, Qt::ElideMiddle, widestButton).replace("&", "&&")};
        button->setAccessibleName(name);
        button->setAutoDefault(false);
        buttons->addWidget(button);
        return button;
    };
    QMenu* more = nullptr;
    for (const Choice& choice : error.choices()) {
        QString name = QString::fromStdString(printable(choice.label)).left(100);
        const auto choose = [this, options = choice.options] { apply(options); };
        if (buttons->count() < mostButtons) {
            connect(addButton(name), &QPushButton::clicked, this, choose);
            continue;
        }
        if (!more)
            addButton("More")->setMenu(more = new QMenu{row});
        if (more->actions().size() < 200)
            more->addAction(name.replace("&", "&&"), this, choose);
    }
    if (error.withoutPlace().find("--stations FILE") != std::string::npos)
        connect(addButton("A file of stations…"), &QPushButton::clicked, this, [this] { m_form.browse("stations"); });
    // A remedy that needs typing leads to its control.
    for (const std::string& option : buttons->isEmpty() ? optionsNamedIn(text) : std::vector<std::string>{})
        if (QWidget* control = m_form.controlOf(option))
            connect(addButton(labelOf(option) + "…"), &QPushButton::clicked, control,
                    [control] { control->setFocus(); });
    buttons->addStretch();
}

void ProblemList::apply(const Options& chosen) {
    Options options = m_form.options();
    for (const auto& [option, value] : chosen)
        if (value.empty())
            options.erase(option);
        else
            options[option] =
                option == "filter" && options.contains(option) ? join({options[option], value}, "\n") : value;
    m_form.setOptions(options);
}

} // namespace isofield
