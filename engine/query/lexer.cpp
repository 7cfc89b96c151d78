#include "engine/query/lexer.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>

namespace isofield {
namespace {

bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

/// The characters that word processors and papers put in a query, each with its plain form.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> lookAlikes{{{"‘", "'"},
                                                                                    {"’", "'"},
                                                                                    {"“", "\""},
                                                                                    {"”", "\""},
                                                                                    {"−", "-"},
                                                                                    {"≥", ">="},
                                                                                    {"≤", "<="},
                                                                                    {"≠", "!="},
                                                                                    {"\u00A0", " "},
                                                                                    {"\uFEFF", " "}}};

class Lexer {
public:
    explicit Lexer(std::string_view text) : m_text{text} {}

    Token next() {
        while (std::string_view{" \t\r\n"}.find(ahead().first[0]) != std::string_view::npos)
            m_at += ahead().second;
        Token token{Token::Kind::End, {}, m_at, m_at};
        if (m_at < m_text.size())
            read(token);
        token.end = m_at;
        return token;
    }

private:
    /// The plain form of the next character, and the character's length in the text.
    [[nodiscard]] std::pair<std::string_view, std::size_t> ahead() const {
        const std::string_view rest = m_text.substr(m_at);
        for (const auto& [dressed, plain] : lookAlikes)
            if (rest.starts_with(dressed))
                return {plain, dressed.size()};
        return rest.empty() ? std::pair{std::string_view{"\0", 1}, std::size_t{0}}
                            : std::pair{rest.substr(0, 1), std::size_t{1}};
    }

    [[nodiscard]] char at(std::size_t offset) const {
        return m_at + offset < m_text.size() ? m_text[m_at + offset] : '\0';
    }

    void read(Token& token) {
        const auto [first, length] = ahead();
        if (at(0) == '-' && at(1) == '-') {
            token.kind = Token::Kind::Comment;
            m_at = std::min(m_text.find('\n', m_at), m_text.size());
        } else if (first == "'" || first == "\"") {
            readQuoted(token, first);
        } else if (isDigit(at(0)) || (at(0) == '.' && isDigit(at(1)))) {
            readNumber(token);
        } else if (isLetter(first[0]) || (at(0) == '@' && isLetter(at(1)))) {
            readWord(token);
        } else {
            token.kind = Token::Kind::Symbol;
            const std::string two{at(0), at(1)};
            const bool paired = two == ">=" || two == "<=" || two == "!=" || two == "<>" || two == "=>" || two == "==";
            token.text = two == "<>" ? "!=" : two == "==" ? "=" : paired ? two : std::string{first};
            m_at += paired ? 2 : length;
        }
    }

    void readWord(Token& token) {
        token.kind = at(0) == '@' ? Token::Kind::Parameter : Token::Kind::Word;
        m_at += at(0) == '@';

        for (; isLetter(ahead().first[0]) || isDigit(at(0)); ++m_at)
            token.text += at(0);
        if (upperCase(token.text) == "ST" && upperCase(m_text.substr(m_at, 4)) == "-IDW" && !isLetter(at(4)) &&
            !isDigit(at(4))) {
            token.text += m_text.substr(m_at, 4);
            m_at += 4;
        }
    }

    void readNumber(Token& token) {
        token.kind = Token::Kind::Number;
        while (isDigit(at(0)) || at(0) == '.')
            ++m_at;
        if (const std::size_t sign = at(1) == '+' || at(1) == '-';
            (at(0) == 'e' || at(0) == 'E') && isDigit(at(1 + sign)))
            for (m_at += 1 + sign; isDigit(at(0));)
                ++m_at;
        token.text = m_text.substr(token.begin, m_at - token.begin);
    }

    /// A quote that is doubled stands for itself.
    void readQuoted(Token& token, std::string_view quote) {
        token.kind = quote == "'" ? Token::Kind::Text : Token::Kind::QuotedName;
        const bool plain = ahead().second == 1;
        const auto closes = [&] { return ahead().first == quote && (!plain || ahead().second == 1); };
        for (m_at += ahead().second; m_at < m_text.size(); ++m_at) {
            if (closes()) {
                m_at += ahead().second;
                if (at(0) != quote[0])
                    return;
            }
            token.text += at(0);
        }
        token = {Token::Kind::Faulty, "this quote is never closed", token.begin, m_at};
    }

    std::string_view m_text;
    std::size_t m_at = 0;
};

} // namespace

std::vector<Token> tokensOf(std::string_view text) {
    Lexer lexer{text};
    std::vector<Token> tokens;
    while (tokens.emplace_back(lexer.next()).kind != Token::Kind::End) {
    }
    return tokens;
}

const std::vector<std::string>& keywords() {
    static const std::vector<std::string> all{"WITH",    "SELECT", "AS",   "FROM", "WHERE", "WINDOW",
                                              "SLIDE",   "ON",     "AND",  "OR",   "NOT",   "IN",
                                              "BETWEEN", "IS",     "NULL", "TRUE", "FALSE"};
    return all;
}

std::string upperCase(std::string_view word) {
    std::string upper{word};
    std::transform(upper.begin(), upper.end(), upper.begin(),
                   [](char c) { return c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c; });
    return upper;
}

bool isKeyword(std::string_view word) {
    return std::count(keywords().begin(), keywords().end(), upperCase(word)) > 0;
}

std::string shortName(std::string_view column) {
    const std::size_t bracket = column.find_first_of("([");
    return std::string{trimmed(bracket > 0 ? column.substr(0, bracket) : column)};
}

std::string asName(const std::string& name) {
    const std::vector<Token> tokens = tokensOf(name);
    if (tokens[0].kind == Token::Kind::Word && tokens[0].text == name && !isKeyword(name))
        return name;
    std::string quoted = "\"";
    for (const char c : name)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + "\"";
}

} // namespace isofield
