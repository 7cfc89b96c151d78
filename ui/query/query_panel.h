#pragma once

#include <QFrame>

class QLabel;
class QMenu;
class QPlainTextEdit;
class QToolButton;

namespace isofield {

class QueryEditor;
class Session;

/// The query of the shown layer, to read, change or add as another, beside the plan of all.
class QueryPanel final : public QFrame {
public:
    explicit QueryPanel(Session& session);

    [[nodiscard]] QSize sizeHint() const override { return {600, 196}; }

private:
    [[nodiscard]] std::vector<std::string> namesToComplete() const;
    void listExamples();
    void submit(bool replacing);
    void showPlan();
    /// Unless the user asks for it, what they have typed stays.
    void showLayer(bool asked);
    void showProblem(const QString& text);

    Session& m_session;
    QueryEditor* m_editor;
    QPlainTextEdit* m_plan;
    QMenu* m_examples;
    QLabel* m_caption;
    QLabel* m_problem;
    QToolButton* m_update = nullptr;
    /// It has been sent, and is not yet answered.
    std::string m_submitted;
};

} // namespace isofield
