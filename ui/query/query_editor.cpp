#include "ui/query/query_editor.h"

#include "engine/operators/field/interpolator.h"
#include "engine/query/compiler.h"
#include "engine/query/lexer.h"
#include "ui/query/highlighter.h"
#include "ui/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QStringListModel>
#include <QTextBlock>

namespace isofield {
namespace {

QStringList wordsOfTheLanguage() {
    QStringList words{"loc",           "val",        "time",           "id",         "value",   "@Grid",
                      "@IC",           "@Condition", "WINDOWS",        "ROWS",       "ARRIVAL", "radius => ",
                      "neighbors => ", "power => ",  "time_scale => ", "repeats => "};
    for (const std::string& keyword : keywords())
        words += QString::fromStdString(keyword);
    for (const std::string& name : functionNames())
        words += QString::fromStdString(name) + "(";
    for (const Interpolator* interpolator : allInterpolators())
        words += interpolator->name() + QString{"("};
    return words;
}

} // namespace

QueryEditor::QueryEditor(std::function<std::vector<std::string>()> names)
    : m_names{std::move(names)}, m_words{new QStringListModel{this}}, m_completer{new QCompleter{m_words, this}} {
    setObjectName("queryText");
    setAccessibleName("Query");
    setFont(codeFont(13));
    setTabChangesFocus(true);
    new Highlighter{document()};
    m_completer->setWidget(this);
    m_completer->setCaseSensitivity(Qt::CaseInsensitive);
    m_completer->setCompletionRole(Qt::DisplayRole);
    m_completer->popup()->setObjectName("completions");
    m_completer->popup()->setFont(codeFont(13));
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, &QueryEditor::complete);
    connect(this, &QPlainTextEdit::textChanged, this, [this] { setExtraSelections({}); });
}

void QueryEditor::replaceText(const QString& text) {
    if (text != toPlainText()) {
        selectAll();
        insertPlainText(text);
    }
    document()->setModified(false);
}

void QueryEditor::markFault(const SourceSpan& where) {
    const std::string& bytes = where.source->text;
    if (QString::fromStdString(bytes) != toPlainText())
        return;
    const auto characterAt = [&](std::size_t offset) {
        return int(QString::fromUtf8(bytes.data(), qsizetype(offset)).size());
    };
    const int end = characterAt(where.end), begin = std::min(characterAt(where.begin), std::max(end - 1, 0));
    QTextEdit::ExtraSelection mark{textCursor(), {}};
    mark.cursor.setPosition(end);
    setTextCursor(mark.cursor);
    mark.cursor.setPosition(begin, QTextCursor::KeepAnchor);
    mark.format.setBackground(theme::fault);
    mark.format.setUnderlineColor(theme::problem);
    mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    setExtraSelections({mark});
}

QString QueryEditor::wordBeforeCursor() const {
    static const QRegularExpression word{R"((?:\bst-|@|")?\w*$)", QRegularExpression::CaseInsensitiveOption |
                                                                      QRegularExpression::UseUnicodePropertiesOption};
    const QString found =
        word.match(textCursor().block().text().left(textCursor().positionInBlock()).right(100)).captured();
    return found.startsWith('"') ? found.mid(1) : found;
}

void QueryEditor::offerCompletions() {
    const QString start = wordBeforeCursor();
    QStringList words;
    for (const std::string& name : m_names())
        words += QString::fromStdString(name);
    words += wordsOfTheLanguage();
    words.removeDuplicates();
    // A name in quotes is found by the text inside the quotes.
    words.removeIf(
        [&](const QString& word) { return !word.mid(word.startsWith('"')).startsWith(start, Qt::CaseInsensitive); });
    QAbstractItemView& list = *m_completer->popup();
    if (words.empty() || words.contains(start, Qt::CaseInsensitive))
        return list.hide();
    m_words->setStringList(words);
    QRect place = cursorRect();
    place.setWidth(list.sizeHintForColumn(0) + list.verticalScrollBar()->sizeHint().width() + 16);
    m_completer->complete(place);
    list.setCurrentIndex(m_completer->completionModel()->index(0, 0));
}

void QueryEditor::complete(const QString& word) {
    QTextCursor cursor = textCursor();
    cursor.movePosition(QTextCursor::PreviousCharacter, QTextCursor::KeepAnchor, int(wordBeforeCursor().size()));
    if (word.startsWith('"') && document()->characterAt(cursor.position() - 1) == '"')
        cursor.movePosition(QTextCursor::PreviousCharacter, QTextCursor::KeepAnchor);
    cursor.insertText(word);
}

void QueryEditor::keyPressEvent(QKeyEvent* event) {
    const bool control = event->modifiers() & Qt::ControlModifier,
               enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const bool offering = m_completer->popup()->isVisible();
    if (control && enter) {
        m_completer->popup()->hide();
        Q_EMIT submitted();
    } else if (control && event->key() == Qt::Key_Space) {
        offerCompletions();
    } else if (offering && (enter || event->key() == Qt::Key_Tab || event->key() == Qt::Key_Escape)) {
        event->ignore(); // the completion list handles these keys
    } else {
        QPlainTextEdit::keyPressEvent(event);
        if (const QString word = wordBeforeCursor();
            !control && !event->text().isEmpty() && word.size() >= 2 && !word[0].isDigit())
            offerCompletions();
        else if (event->key() != Qt::Key_Shift)
            m_completer->popup()->hide();
    }
}

} // namespace isofield
