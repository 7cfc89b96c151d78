#include "engine/query/query_error.h"

#include "engine/base/text.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace isofield {
namespace {

bool startsCharacter(char c) {
    return (c & 0xC0) != 0x80;
}

std::size_t charactersIn(std::string_view text) {
    return std::size_t(std::count_if(text.begin(), text.end(), startsCharacter));
}

std::size_t lineStart(const SourceSpan& where) {
    return where.begin == 0 ? 0 : where.source->text.rfind('\n', where.begin - 1) + 1;
}

std::string placeOf(const SourceSpan& where) {
    return where.source->name + ":" + std::to_string(where.line()) + ":" + std::to_string(where.column());
}

/// The edit distance between two names. Swapping two neighbours counts as one edit.
std::size_t editsBetween(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older, old(b.size() + 1), row(b.size() + 1);
    std::iota(old.begin(), old.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1])});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
        older = std::exchange(old, row);
    }
    return old.back();
}

} // namespace

std::size_t SourceSpan::line() const {
    const std::string_view before = std::string_view{source->text}.substr(0, begin);
    return std::size_t(std::count(before.begin(), before.end(), '\n')) + 1;
}

std::size_t SourceSpan::column() const {
    return charactersIn(std::string_view{source->text}.substr(0, begin).substr(lineStart(*this))) + 1;
}

QueryError::QueryError(SourceSpan where, const std::string& cause, const std::string& remedy)
    : Error{placeOf(where), cause, remedy}, m_where{std::move(where)} {}

std::array<std::string, 2> QueryError::pointer() const {
    const std::string& text = m_where.source->text;
    std::size_t from = std::max(lineStart(m_where), m_where.begin - std::min<std::size_t>(m_where.begin, 70));
    std::size_t to = std::min({text.find('\n', m_where.begin), text.size(), from + 110});
    while (from < m_where.begin && !startsCharacter(text[from]))
        ++from;
    while (to > m_where.begin && to < text.size() && !startsCharacter(text[to]))
        --to;
    std::string line = text.substr(from, to - from);
    std::replace_if(
        line.begin(), line.end(), [](char c) { return c == '\t' || c == '\r'; }, ' ');
    const std::size_t carets =
        charactersIn(std::string_view{text}.substr(m_where.begin, std::min(m_where.end, to) - m_where.begin));
    return {printable(line), std::string(charactersIn(line.substr(0, m_where.begin - from)), ' ') +
                                 std::string(std::max<std::size_t>(carets, 1), '^')};
}

std::string suggestion(const std::string& wrong, const std::vector<std::string>& names) {
    const std::string word = lowerCase(wrong.substr(0, 60));
    const std::string* best = nullptr;
    std::size_t fewest = word.size() / 3 + 2;
    for (const std::string& name : names) {
        const std::string candidate = lowerCase(name.substr(0, 60));
        const std::size_t edits =
            std::min(editsBetween(word, candidate), word.size() >= 3 && candidate.starts_with(word) ? 2 : SIZE_MAX);
        if (edits < fewest && edits < word.size()) {
            fewest = edits;
            best = &name;
        }
    }
    if (best)
        return "did you mean " + inQuotes(*best) + "?";
    return names.empty() || names.size() > 24 ? "" : "choose from " + join(names);
}

} // namespace isofield
