#pragma once

#include <QPlainTextEdit>
#include <functional>

class QCompleter;
class QStringListModel;

namespace isofield {

struct SourceSpan;

/// Edits a query, with colours, completion and a mark where it is wrong.
class QueryEditor final : public QPlainTextEdit {
    Q_OBJECT
public:
    /// `names` gives what may be completed beyond the language's own words.
    explicit QueryEditor(std::function<std::vector<std::string>()> names);

    /// Replaces the text. The change can be undone, and does not count as the user's.
    void replaceText(const QString& text);
    /// Underlines a fault until the next edit. A span of another text is ignored.
    void markFault(const SourceSpan& where);

Q_SIGNALS:
    /// Emitted when the user presses Ctrl+Enter.
    void submitted();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QString wordBeforeCursor() const;
    void offerCompletions();
    void complete(const QString& word);

    std::function<std::vector<std::string>()> m_names;
    QStringListModel* m_words;
    QCompleter* m_completer;
};

} // namespace isofield
