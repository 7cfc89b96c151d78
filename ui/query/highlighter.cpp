#include "ui/query/highlighter.h"

#include "engine/query/lexer.h"
#include "ui/theme.h"

namespace isofield {
namespace {

QColor colourOf(const Token& token, const Token& next, bool afterNumber) {
    using enum Token::Kind;
    switch (token.kind) {
    case Word:
        return isKeyword(token.text) ? theme::keyword
               : afterNumber         ? theme::number
               : next.text == "("    ? theme::function
                                     : theme::text;
    case Parameter: return theme::parameter;
    case Number: return theme::number;
    case Text:
    case Faulty: return theme::string;
    case Comment: return theme::mutedText;
    default: return theme::text;
    }
}

} // namespace

void Highlighter::highlightBlock(const QString& line) {
    const std::string bytes = line.toStdString();
    const std::vector<Token> tokens = tokensOf(bytes);
    std::size_t byte = 0;
    int character = 0;
    const auto characterAt = [&](std::size_t offset) {
        character += int(QString::fromUtf8(bytes.data() + byte, qsizetype(offset - byte)).size());
        byte = offset;
        return character;
    };
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const int begin = characterAt(tokens[i].begin);
        setFormat(begin, characterAt(tokens[i].end) - begin,
                  colourOf(tokens[i], tokens[i + 1], i > 0 && tokens[i - 1].kind == Token::Kind::Number));
    }
}

} // namespace isofield
