#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace isofield {

/// Turns bytes in one encoding into UTF-8, a piece at a time. What is invalid becomes U+FFFD.
class TextDecoder {
public:
    /// Takes iconv's names, such as "Shift_JIS" or "ISO-8859-2". Throws UsageError for any other.
    explicit TextDecoder(const std::string& encoding);

    /// Appends to `text`. A character that `bytes` cuts in two waits for the next call.
    void decode(std::string_view bytes, std::string& text);

private:
    std::shared_ptr<void> m_converter;
    std::size_t m_unitBytes = 1;
    std::string m_waiting;
};

[[nodiscard]] bool isUtf8(std::string_view text);
/// The text itself if it is UTF-8, and otherwise what it says in Windows-1252.
[[nodiscard]] std::string asUtf8(std::string_view text);
[[nodiscard]] std::string_view withoutByteOrderMark(std::string_view text);

} // namespace isofield
