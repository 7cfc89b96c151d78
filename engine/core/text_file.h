#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace isofield {

/// Reads a text file, or a pipe, once from start to end. Byte-order marks are dropped, UTF-16 becomes UTF-8, and in a
/// file whose lines end in CR alone those become LF. Other bytes pass unchanged.
class TextFile {
public:
    static constexpr std::size_t longestLine = std::size_t{256} << 10;

    /// Throws IoError for what cannot be read, or is not text.
    explicit TextFile(const std::filesystem::path& path);

    /// Appends whole lines, about `bytes` of them, each with an LF at its end. A line over `longestLine` may lose its
    /// tail, but stays over the limit. Returns false once the file has ended.
    bool readLines(std::string& text, std::size_t bytes);

    [[nodiscard]] bool cutLines() const { return m_cutLines; }
    [[nodiscard]] std::uint64_t bytesRead() const { return m_bytesRead; }

private:
    enum class Encoding { Bytes, Utf16Little, Utf16Big };

    void readRaw(std::string& into, std::size_t bytes);
    void readDecoded(std::string& into, std::size_t bytes);
    void decodeUtf16(std::string& into);

    std::string m_name;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file;
    Encoding m_encoding = Encoding::Bytes;
    bool m_loneCarriageReturns = false;
    bool m_ended = false;
    bool m_cutLines = false;
    std::uint64_t m_bytesRead = 0;
    std::string m_undecoded;
    std::string m_pending; // decoded, but not yet handed out
};

/// The text itself if it is UTF-8, and otherwise what it says in Windows-1252.
[[nodiscard]] std::string asUtf8(std::string_view text);

} // namespace isofield
