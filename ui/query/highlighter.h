#pragma once

#include <QSyntaxHighlighter>

namespace isofield {

/// Colours a query by the tokens that the parser sees.
class Highlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override;
};

} // namespace isofield
