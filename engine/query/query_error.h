#pragma once

#include "engine/core/errors.h"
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

/// Some bytes of one.
struct Excerpt {
    std::shared_ptr<const QueryText> source;
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::string text() const { return source->text.substr(begin, end - begin); }
    [[nodiscard]] Excerpt upTo(const Excerpt& last) const {
        return {source, begin, last.source == source ? std::max(end, last.end) : end};
    }
};

/// Its place is "query:LINE:COLUMN".
class QueryError final : public Error {
public:
    QueryError(Excerpt where, const std::string& cause, const std::string& remedy);

    [[nodiscard]] int exitStatus() const override { return 2; }
    [[nodiscard]] const Excerpt& where() const { return m_where; }
    /// Two lines: the one at fault, and carets under the place.
    [[nodiscard]] std::array<std::string, 2> pointer() const;

private:
    Excerpt m_where;
};

/// "did you mean 'temp'?" if a name is near, and otherwise "choose from …".
[[nodiscard]] std::string suggestion(const std::string& wrong, const std::vector<std::string>& names);

} // namespace isofield
