#pragma once

#include "engine/query/query_error.h"

namespace isofield {

struct Token {
    enum class Kind { Word, QuotedName, Parameter, Number, Text, Symbol, Comment, Faulty, End };

    Kind kind = Kind::End;
    /// The token's text without quotes or '@'. For a faulty token, a description of the fault.
    std::string text;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Splits any text into tokens, the last of which is of kind End.
[[nodiscard]] std::vector<Token> tokensOf(std::string_view text);

/// The keywords, in capitals. A keyword is a name only in double quotes.
[[nodiscard]] const std::vector<std::string>& keywords();
[[nodiscard]] bool isKeyword(std::string_view word);
[[nodiscard]] std::string upperCase(std::string_view word);
/// A column's name without a unit in brackets.
[[nodiscard]] std::string shortName(std::string_view column);
/// A name as a query must write it.
[[nodiscard]] std::string asName(const std::string& name);

} // namespace isofield
