#pragma once

#include "engine/core/errors.h"
#include "engine/core/read_options.h"

namespace isofield {

struct NumberColumn {
    std::size_t index = 0;
    char decimalMark = '.';
};

/// How one file's records become readings.
struct CsvLayout {
    char delimiter = ',';
    std::vector<std::string> header;
    /// Where the first record after the header starts, and how many lines lie before it.
    std::size_t dataOffset = 0;
    std::size_t linesBefore = 0;

    std::optional<std::size_t> id;
    /// Set where `time` holds only the time of day.
    std::optional<std::size_t> date;
    std::size_t time = 0;
    NumberColumn x;
    NumberColumn y;
    NumberColumn value;
    std::optional<std::size_t> unitColumn;
    /// The unit in the value column's name.
    std::string unit;

    /// A shorter record is refused: it may have lost a field and shifted other numbers into place.
    std::size_t fewestFields = 0;
    /// Lines that start with '#' are comments, unless most rows do.
    bool hasComments = true;
};

/// Works out the layout from the first lines of the file `name`. Where they leave something open it throws an Error
/// that names the option to give; what it assumed, it tells `notice`.
[[nodiscard]] CsvLayout guessLayout(const std::string& name, std::string_view head, const ReadOptions& options,
                                    const NoticeSink& notice);

} // namespace isofield
