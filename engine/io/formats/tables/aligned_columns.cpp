#include "engine/io/formats/tables/aligned_columns.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/io/formats/rows/cell_times.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

using Word = AlignedColumns::Word;

std::vector<Word> placedWordsOf(std::string_view line) {
    std::vector<Word> words;
    bool inWord = false, quoted = false;
    std::size_t place = 0;
    for (const char c : line) {
        place += (c & 0xC0) != 0x80;
        if (!quoted && (c == ' ' || c == '\t' || c == '\r')) {
            inWord = false;
            continue;
        }
        const bool starts = !std::exchange(inWord, true);
        if (starts)
            words.push_back({"", place - 1, place});
        if (c == '"' && (starts || quoted))
            quoted = !quoted;
        else
            words.back().text += c;
        words.back().end = place;
    }
    return words;
}

/// Joins each word to the one before it where `belongs(before, word)`.
template <class Belongs>
std::vector<Word> joined(std::vector<Word> words, Belongs belongs) {
    std::vector<Word> result;
    for (Word& word : words) {
        if (result.empty() || !belongs(result.back(), word)) {
            result.push_back(std::move(word));
            continue;
        }
        result.back().text += " " + word.text;
        result.back().end = word.end;
    }
    return result;
}

bool isNextDoor(const Word& before, const Word& word) {
    return word.begin == before.end + 1;
}

bool overlap(const Word& a, const Word& b) {
    return a.begin < b.end && b.begin < a.end;
}

} // namespace

std::vector<std::string> wordsOf(std::string_view line) {
    std::vector<std::string> words;
    for (Word& word : placedWordsOf(line))
        words.push_back(std::move(word.text));
    return words;
}

AlignedColumns::AlignedColumns(std::string_view header, std::span<const std::string> sample) {
    std::vector<Word> words = joined(placedWordsOf(header), [](const Word&, const Word& word) {
        return word.text.starts_with('(') || word.text.starts_with('[');
    });
    if (words.size() > 1 && words[0].text == "#")
        words.erase(words.begin());

    // Names may hold single spaces, and a date and its time may have one name or two. The rows decide.
    std::tuple<std::size_t, std::vector<Word>, bool, bool> best{0, words, true, false};
    for (const std::vector<Word>& names : {words, joined(words, isNextDoor)})
        for (const bool joinsClockTimes : {true, false}) {
            m_header = names;
            m_joinsClockTimes = joinsClockTimes;
            std::size_t counted = 0, placed = 0;
            for (const std::string& line : sample) {
                const std::vector<Word> cells = cellsOf(line);
                counted += cells.size() == names.size();
                placed += place(cells).has_value();
            }
            if (const std::size_t score = 2 * counted + placed; names.size() > 1 && score > std::get<0>(best))
                best = {score, names, joinsClockTimes, 10 * placed >= 8 * sample.size()};
        }
    std::tie(std::ignore, m_header, m_joinsClockTimes, m_aligned) = best;
}

std::vector<std::string> AlignedColumns::names() const {
    std::vector<std::string> names(m_header.size());
    std::transform(m_header.begin(), m_header.end(), names.begin(), [](const Word& word) { return word.text; });
    return names;
}

std::vector<Word> AlignedColumns::cellsOf(std::string_view line) const {
    return joined(placedWordsOf(line), [&](const Word& before, const Word& word) {
        const std::string lower = lowerCase(word.text);
        const bool afterClock = before.text.find(':') != std::string::npos && isNextDoor(before, word);
        if (afterClock && (lower == "am" || lower == "pm" || lower == "utc" || lower == "gmt"))
            return true;
        const std::size_t colon = word.text.find(':');
        return m_joinsClockTimes && (colon == 1 || colon == 2) && isDigit(word.text[0]) && looksLikeDate(before.text);
    });
}

std::optional<std::vector<std::string>> AlignedColumns::place(const std::vector<Word>& words) const {
    std::vector<std::string> cells(m_header.size());
    const auto add = [&](std::size_t column, const Word& word) {
        cells[column] += (cells[column].empty() ? "" : " ") + word.text;
    };
    // A run of words with single spaces between is one cell if it stands under one name.
    for (auto first = words.begin(); first != words.end();) {
        const auto gap = std::adjacent_find(first, words.end(), [](auto& a, auto& b) { return !isNextDoor(a, b); });
        const auto last = gap == words.end() ? gap : gap + 1;
        const Word run{"", first->begin, std::prev(last)->end};
        const auto above =
            std::partition_point(m_header.begin(), m_header.end(), [&](auto& n) { return n.end <= run.begin; });
        const auto beyond = std::find_if(above, m_header.end(), [&](const Word& name) { return !overlap(name, run); });
        const bool wordEach = beyond - above == last - first && std::equal(first, last, above, overlap);
        if (above == beyond || (beyond - above > 1 && !wordEach) ||
            !cells[std::size_t(above - m_header.begin())].empty())
            return std::nullopt;
        for (auto column = std::size_t(above - m_header.begin()); first != last; ++first, column += wordEach)
            add(column, *first);
    }
    return cells;
}

std::optional<std::vector<std::string>> AlignedColumns::split(std::string_view line) const {
    std::vector<Word> words = cellsOf(line);
    if (m_aligned)
        if (auto cells = place(words))
            return cells;
    if (words.size() != m_header.size())
        return std::nullopt;
    std::vector<std::string> cells(words.size());
    std::transform(words.begin(), words.end(), cells.begin(), [](Word& word) { return std::move(word.text); });
    return cells;
}

} // namespace isofield
