#pragma once

#include <QFrame>

class QLabel;
class QMenu;
class QPlainTextEdit;
class QToolButton;

namespace isofield {

class QueryEditor;
class Session;

/// A panel in which to read or change the shown layer's query, or add another, beside the plan of all layers.
class QueryPanel final : public QFrame {
public:
    explicit QueryPanel(Session& session);

    [[nodiscard]] QSize sizeHint() const override { return {600, 196}; }

private:
    [[nodiscard]] std::vector<std::string> namesToComplete() const;
    void listExamples();
    void submit(bool replacing);
    void showPlan();
    /// Shows the selected layer's query. Text that the user has typed stays, unless the user `asked` for the change.
    void showLayer(bool asked);
    void showProblem(const QString& text);

    Session& m_session;
    QueryEditor* m_editor;
    QPlainTextEdit* m_plan;
    QMenu* m_examples;
    QLabel* m_caption;
    QLabel* m_problem;
    QToolButton* m_update = nullptr;
    /// The query that has been submitted and is not yet answered.
    std::string m_submitted;
};

} // namespace isofield
