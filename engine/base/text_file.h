#pragma once

#include "engine/base/encoding.h"

#include <cstdint>
#include <filesystem>
#include <optional>

struct gzFile_s;

namespace isofield {

/// Reads a text file, or a pipe, once from start to end. It unpacks gzip and drops byte-order marks, UTF-16 and UTF-32
/// become UTF-8, and in a file whose lines end in CR alone those become LF. Other bytes pass unchanged.
class TextFile {
public:
    static constexpr std::size_t longestLine = std::size_t{256} << 10;

    /// An `encoding` that is given is decoded, unless a byte-order mark says otherwise.
    /// This and the reads throw IoError for what cannot be read, or is not text.
    explicit TextFile(const std::filesystem::path& path, const std::string& encoding = {});

    /// Before any read: the first 64 KiB or so.
    [[nodiscard]] std::string_view start() const { return m_pending; }

    /// Appends whole lines, about `bytes` of them, each with an LF at its end. A line over `longestLine` may lose its
    /// tail, but stays over the limit. Returns false once the file has ended.
    bool readLines(std::string& text, std::size_t bytes);
    /// The same, without regard to lines.
    bool read(std::string& text, std::size_t bytes);

    [[nodiscard]] bool cutLines() const { return m_cutLines; }
    [[nodiscard]] bool isCompressed() const;
    /// Of the file as it lies on the disk.
    [[nodiscard]] std::uint64_t bytesRead() const;
    /// What was decoded; empty if nothing was.
    [[nodiscard]] const std::string& encoding() const { return m_encoding; }

private:
    void readRaw(std::string& into, std::size_t bytes);

    std::string m_name;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> m_file;
    std::string m_encoding;
    std::optional<TextDecoder> m_decoder;
    bool m_loneCarriageReturns = false;
    bool m_ended = false;
    bool m_cutLines = false;
    std::string m_pending; // decoded, but not yet handed out
};

} // namespace isofield
