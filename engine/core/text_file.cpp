#include "engine/core/text_file.h"

#include "engine/core/errors.h"
#include "engine/core/gdal_support.h"

#include <cpl_conv.h>
#include <cpl_string.h>

#include <algorithm>

namespace isofield {
namespace {

constexpr std::size_t headBytes = std::size_t{64} << 10;

void appendUtf8(std::string& text, char32_t code) {
    const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += char(following ? (0xFF80U >> following) | code >> (6 * following) : code);
    for (int i = following - 1; i >= 0; --i)
        text += char(0x80 | (code >> (6 * i) & 0x3F));
}

} // namespace

TextFile::TextFile(const std::filesystem::path& path)
    : m_name{path.string()}, m_file{std::fopen(path.c_str(), "rb"), std::fclose} {
    if (!m_file)
        throw IoError{m_name, systemReason(), "check the name and that you may read it"};
    readRaw(m_undecoded, headBytes);
    const std::string_view head = m_undecoded;
    if (head.starts_with("\x1F\x8B"))
        throw IoError{m_name, "the file is compressed with gzip", "unpack it first"};
    if (head.starts_with("PK\x03\x04") || head.starts_with("\xD0\xCF\x11\xE0"))
        throw IoError{m_name, "the file is a workbook or a ZIP archive", "save it as CSV"};

    const auto zeroAt = [&](std::size_t at) { return head.size() >= 4 && head[at] == 0 && head[at + 2] == 0; };
    if (head.starts_with("\xFF\xFE") || (zeroAt(1) && !zeroAt(0)))
        m_encoding = Encoding::Utf16Little;
    else if (head.starts_with("\xFE\xFF") || (zeroAt(0) && !zeroAt(1)))
        m_encoding = Encoding::Utf16Big;
    if (m_encoding == Encoding::Bytes)
        m_pending.swap(m_undecoded);
    else
        decodeUtf16(m_pending);
    while (m_pending.starts_with("\xEF\xBB\xBF"))
        m_pending.erase(0, 3);

    if (m_pending.find('\0') < std::min<std::size_t>(m_pending.find('\n'), 512) || m_pending.starts_with("\x89"))
        throw IoError{m_name, "the file is not text", "check the name, or save it as text"};
    const auto count = [&](char c) { return std::count(m_pending.begin(), m_pending.end(), c); };
    m_loneCarriageReturns = count('\r') > 2 * count('\n') && m_pending.find("\r\r\n") == std::string::npos;
    if (m_loneCarriageReturns)
        std::replace(m_pending.begin(), m_pending.end(), '\r', '\n');
}

bool TextFile::readLines(std::string& text, std::size_t bytes) {
    const std::size_t start = text.size();
    text += m_pending;
    m_pending.clear();
    for (;;) {
        readDecoded(text, bytes);
        if (m_ended) {
            if (text.size() > start && text.back() != '\n')
                text += '\n';
            return false;
        }
        if (const std::size_t last = text.rfind('\n'); last != std::string::npos && last >= start) {
            m_pending.assign(text, last + 1);
            text.resize(last + 1);
            return true;
        }
        if (text.size() - start > longestLine + 2) {
            text.resize(start + longestLine + 2);
            m_cutLines = true;
        }
    }
}

void TextFile::readRaw(std::string& into, std::size_t bytes) {
    const std::size_t start = into.size();
    into.resize(start + bytes);
    const std::size_t got = m_ended ? 0 : std::fread(into.data() + start, 1, bytes, m_file.get());
    if (std::ferror(m_file.get()))
        throw IoError{m_name, systemReason(), "name a file that you may read"};
    into.resize(start + got);
    m_bytesRead += got;
    m_ended = got < bytes;
}

void TextFile::readDecoded(std::string& into, std::size_t bytes) {
    const auto start = std::ptrdiff_t(into.size());
    readRaw(m_encoding == Encoding::Bytes ? into : m_undecoded, bytes);
    decodeUtf16(into);
    if (m_loneCarriageReturns)
        std::replace(into.begin() + start, into.end(), '\r', '\n');
}

void TextFile::decodeUtf16(std::string& into) {
    const auto unitAt = [&](std::size_t at) {
        const char32_t first = std::uint8_t(m_undecoded[at]), second = std::uint8_t(m_undecoded[at + 1]);
        return m_encoding == Encoding::Utf16Little ? first | second << 8 : first << 8 | second;
    };
    std::size_t at = 0;
    for (; at + 2 <= m_undecoded.size(); at += 2) {
        char32_t code = unitAt(at);
        if ((code & 0xFC00) == 0xD800) {
            if (at + 4 > m_undecoded.size())
                break;
            if ((unitAt(at + 2) & 0xFC00) == 0xDC00) {
                at += 2;
                code = 0x10000 + ((code & 0x3FF) << 10 | (unitAt(at) & 0x3FF));
            }
        }
        appendUtf8(into, code >= 0xD800 && code < 0xE000 ? U'\uFFFD' : code);
    }
    m_undecoded.erase(0, at);
}

std::string asUtf8(std::string_view text) {
    std::string bytes{text};
    if (CPLIsUTF8(bytes.data(), int(bytes.size())))
        return bytes;
    initGdal();
    std::replace(bytes.begin(), bytes.end(), '\0', '?');
    char* recoded = CPLRecode(bytes.c_str(), "CP1252", CPL_ENC_UTF8);
    bytes = recoded;
    CPLFree(recoded);
    return bytes;
}

} // namespace isofield
