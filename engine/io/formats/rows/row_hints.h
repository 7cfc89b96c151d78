#pragma once

#include "engine/model/read_options.h"

#include <set>

namespace isofield {

/// What some rows say of a feed, beyond its readings.
struct RowHints {
    /// How many different units, and values that a filter turned away, are remembered.
    static constexpr std::size_t mostExamples = 8;

    std::set<std::string, std::less<>> units;
    /// The name of the column that they come from, if any.
    std::string unitColumn;
    /// The name of the value column, if it says more than "value".
    std::string quantity;
    std::set<std::string, std::less<>> filteredOut;

    /// Places among the options' bare words.
    std::set<std::size_t> wordsSeen;
    /// A cell that is taken for null because it is no number, as in "'oops' in column 'b'".
    std::string junk;

    /// Keeps the start of `text`, if there is room.
    static void remember(std::set<std::string, std::less<>>& examples, std::string_view text);
    void add(const RowHints& other);
    /// The readings' unit, or empty.
    [[nodiscard]] std::string unit(const ReadOptions& options) const;
    [[nodiscard]] std::optional<std::string> unitsWarning(const ReadOptions& options) const;
    [[nodiscard]] std::optional<std::string> wordsWarning(const ReadOptions& options) const;
    [[nodiscard]] std::optional<std::string> junkWarning() const;
};

} // namespace isofield
