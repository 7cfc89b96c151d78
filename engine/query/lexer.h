#pragma once

#include "engine/query/query_error.h"

namespace isofield {

struct Token {
    enum class Kind { Word, QuotedName, Parameter, Number, Text, Symbol, Comment, Faulty, End };

    Kind kind = Kind::End;
    /// Without quotes or '@'. For a faulty one, what is wrong with it.
    std::string text;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Any text gives tokens, the last of which is the end.
[[nodiscard]] std::vector<Token> tokensOf(std::string_view text);

/// In capitals. They are names only in double quotes.
[[nodiscard]] const std::vector<std::string>& keywords();
[[nodiscard]] bool isKeyword(std::string_view word);
[[nodiscard]] std::string upperCase(std::string_view word);
/// A column's name without a unit in brackets.
[[nodiscard]] std::string shortName(std::string_view column);
/// A name as a query must write it.
[[nodiscard]] std::string asName(const std::string& name);

} // namespace isofield
