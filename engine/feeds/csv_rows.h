#pragma once

#include "engine/core/reading.h"
#include "engine/feeds/csv_layout.h"

#include <set>

namespace isofield {

struct RejectedRow {
    /// Counted from 1 at the start of the piece.
    std::size_t line = 0;
    std::string reason;
};

/// What a piece of a file held.
struct ParsedRows {
    /// How many rejected rows, and how many different units, are remembered.
    static constexpr std::size_t mostExamples = 5;

    ReadingBatch readings;
    RowCounts counts;
    std::size_t lines = 0;
    std::vector<RejectedRow> rejects;
    /// Of the first record with a quoted field that spans lines and could hold whole rows.
    std::optional<std::size_t> swallowingLine;
    std::set<std::string, std::less<>> units;
};

/// Parses the records that start from `begin` up to `end`. Threads may parse different pieces at once.
[[nodiscard]] ParsedRows parseRows(std::string_view text, std::size_t begin, std::size_t end, const CsvLayout& layout,
                                   const ReadOptions& options, SensorNames& names);

} // namespace isofield
