#pragma once

#include "engine/base/errors.h"
#include <array>
#include <memory>
#include <span>
#include <vector>

namespace isofield {

/// The text of a query, or of a parameter.
struct QueryText {
    std::string name;
    std::string text;
};

/// A range of bytes in a QueryText.
struct SourceSpan {
    std::shared_ptr<const QueryText> source;
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::string text() const { return source->text.substr(begin, end - begin); }
    /// The line and the column of the first character, each from 1.
    [[nodiscard]] std::size_t line() const;
    [[nodiscard]] std::size_t column() const;
    [[nodiscard]] SourceSpan upTo(const SourceSpan& last) const {
        return {source, begin, last.source == source ? std::max(end, last.end) : end};
    }
};

/// An error in a query. Its place is "query:LINE:COLUMN".
class QueryError final : public Error {
public:
    QueryError(SourceSpan where, const std::string& cause, const std::string& remedy);

    [[nodiscard]] int exitStatus() const override { return 2; }
    [[nodiscard]] const SourceSpan& where() const { return m_where; }
    /// Two lines to print: the query's line at fault, and carets under the place.
    [[nodiscard]] std::array<std::string, 2> pointer() const;

private:
    SourceSpan m_where;
};

/// A remedy for an unknown name: "did you mean 'temp'?" if a known name is near, and otherwise "choose from …".
[[nodiscard]] std::string suggestion(const std::string& wrong, const std::vector<std::string>& names);

} // namespace isofield
