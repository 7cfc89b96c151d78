#pragma once

#include "engine/io/formats/tables/header.h"

#include <functional>

namespace isofield {

// Each text format has one decoder, which files and live sources share. A new format is a file that defines a
// TextFormat, and a line in the registry in text_format.cpp.

/// Splits the text of one format into records, a piece at a time. One thread at a time.
class FormatDecoder {
public:
    using Visit = std::function<void(const Record&)>;

    virtual ~FormatDecoder() = default;

    /// The format's name and columns. The header is empty where each record names its own columns.
    [[nodiscard]] TableHead& head() { return m_head; }

    /// Takes at least one line off the start of `text`, and visits the records that end there. `text` ends with an LF,
    /// unless the format has `longLines`. The result says how much was taken.
    virtual LineRange decode(std::string_view text, std::size_t linesBefore, const Visit& visit) = 0;
    /// Whether a live stream's next line goes on with a record that is open. If not, the caller calls `finish`.
    [[nodiscard]] virtual bool continuesWith(std::string_view) const { return false; }
    /// Visits a record that is still open, as a flawed one.
    virtual void finish(const Visit&) {}
    /// Takes a message that is one document of the format. False, with nothing visited, if it must be read by lines.
    virtual bool decodeMessage(std::string_view, const Visit&) { return false; }

private:
    TableHead m_head;
};

struct TextFormat;

/// A line that may be a table's header.
struct FoundHeader {
    /// Null if no line was found.
    const TextFormat* format = nullptr;
    HeaderScore score{};
    std::vector<std::string> names{};
    std::optional<char> delimiter{};
    std::string text{};
    /// The header and the lines above it.
    LineRange end{};
    /// The lines above the header.
    std::string above{};
};

/// What a decoder is opened with.
struct DecoderSetup {
    /// The first lines of a file, or those of a stream that have arrived. In a table, they start below the header.
    std::string_view sample;
    const ReadOptions& options;
    /// A live stream may change its format at any line, and a bad line must cost no other.
    bool live = false;
    FoundHeader header{};
};

/// A format is known either by its own syntax or by a header, and so has one of the first two functions.
struct TextFormat {
    /// Takes the first lines of a file, or one line of a live stream.
    bool (*recognises)(std::string_view text, bool live) = nullptr;
    /// Replaces `best` if one of the first lines of `text` makes a better header in this format.
    void (*findHeader)(std::string_view text, const ReadOptions& options, FoundHeader& best) = nullptr;
    std::unique_ptr<FormatDecoder> (*open)(const DecoderSetup& setup) = nullptr;
    /// The decoder takes a file in pieces that end anywhere, so the limit on a line's length does not apply.
    bool longLines = false;
};

template <class Decoder>
[[nodiscard]] std::unique_ptr<FormatDecoder> openDecoder(const DecoderSetup& setup) {
    return std::make_unique<Decoder>(setup);
}

extern const TextFormat alignedFormat, bGeigieFormat, delimitedFormat, eurdepFormat, jsonFormat, lineProtocolFormat,
    rdbFormat;

/// The format whose own syntax `text` has, or null.
[[nodiscard]] const TextFormat* recogniseFormat(std::string_view text, bool live);
/// The best header among the first lines of `text`, in any format.
[[nodiscard]] FoundHeader findHeader(std::string_view text, const ReadOptions& options);

/// Takes rows of units and rules off the start of `text`, and puts the units into the decoder's head. A live stream has
/// junk among its lines, so there a row of units must have a field for each column.
LineRange takeUnitsRows(FormatDecoder& decoder, std::string_view text, bool live);

/// The fields of one line, which ends with an LF, split at its most frequent delimiter. They are the `names` of the
/// result. A line with an open quote has none.
[[nodiscard]] FoundHeader splitDelimited(std::string_view line);

/// A decoder that makes a record of each line, except for blank lines and comments.
class LineDecoder : public FormatDecoder {
public:
    LineRange decode(std::string_view text, std::size_t linesBefore, const Visit& visit) final;

protected:
    /// Sets `cells`, which is empty, or returns the line's flaw.
    [[nodiscard]] virtual std::string splitLine(std::string_view line, std::vector<std::string>& cells) = 0;

private:
    std::vector<std::string> m_cells;
    std::vector<std::string_view> m_fields;
};

} // namespace isofield
