#pragma once

#include "engine/base/encoding.h"

#include <functional>
#include <optional>

struct z_stream_s;

namespace isofield {

/// Turns the bytes of a file, a connection or a message into UTF-8, a piece at a time.
///
/// The stream unpacks gzip and drops a byte-order mark. Where lines end in CR alone, those become LF. It holds back
/// only its first few bytes and a character that is not yet whole, so a slow feed's lines pass at once.
class TextStream {
public:
    using Sink = std::function<void(std::string_view text)>;

    /// An `encoding` that is given is used, unless the first bytes show Unicode.
    explicit TextStream(std::string encoding = {}) : m_encoding{std::move(encoding)} {}

    /// `add` and `finish` throw IoError, with no place, for damaged gzip. Later bytes are then ignored.
    void add(std::string_view bytes, const Sink& sink);
    void finish(const Sink& sink);

    [[nodiscard]] bool isCompressed() const { return m_gzip != nullptr; }
    /// The encoding that was given, or UTF-16 or UTF-32. Empty for UTF-8 and Windows-1252 that nobody named.
    [[nodiscard]] const std::string& encoding() const { return m_encoding; }
    [[nodiscard]] bool sawWindows1252() const { return m_sawWindows1252; }

private:
    enum class Packing { Unknown, None, InMember, AfterMember, Ended };
    enum class LineEnds { Unknown, AfterFirstCr, Lf, Cr };

    void unpack(std::string_view bytes, const Sink& sink);
    void decode(std::string_view bytes, bool last, const Sink& sink);
    void chooseEncoding(std::string_view start);
    /// Takes whole characters of UTF-8 or Windows-1252. The result is `bytes` or lies in `m_decoded`.
    [[nodiscard]] std::string_view decodeEightBit(std::string_view bytes);
    void endLines(std::string_view text, const Sink& sink);

    Packing m_packing = Packing::Unknown;
    std::shared_ptr<z_stream_s> m_gzip;
    std::string m_encoding;
    std::optional<TextDecoder> m_decoder;
    bool m_hasEncoding = false;
    bool m_sawWindows1252 = false;
    LineEnds m_lineEnds = LineEnds::Unknown;
    std::string m_held;
    std::string m_decoded;
};

/// All of a short text, such as a cell, in UTF-8. Throws as TextStream does.
[[nodiscard]] std::string decodeText(std::string_view bytes);

} // namespace isofield
