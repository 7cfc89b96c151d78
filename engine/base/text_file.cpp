#include "engine/base/text_file.h"

#include "engine/base/errors.h"

#include <zlib.h>

#include <algorithm>

namespace isofield {
namespace {

constexpr std::size_t headBytes = std::size_t{64} << 10;

/// What the first bytes prove; empty if they prove nothing.
std::string wideEncodingOf(std::string_view head) {
    using namespace std::string_view_literals;
    if (head.starts_with("\xFF\xFE\0\0"sv))
        return "UTF-32LE";
    if (head.starts_with("\0\0\xFE\xFF"sv))
        return "UTF-32BE";
    const auto zeroAt = [&](std::size_t at) { return head.size() >= 4 && head[at] == 0 && head[at + 2] == 0; };
    if (head.starts_with("\xFF\xFE") || (zeroAt(1) && !zeroAt(0)))
        return "UTF-16LE";
    return head.starts_with("\xFE\xFF") || (zeroAt(0) && !zeroAt(1)) ? "UTF-16BE" : "";
}

} // namespace

TextFile::TextFile(const std::filesystem::path& path, const std::string& encoding)
    : m_name{path.string()}, m_file{gzopen(path.c_str(), "rb"), gzclose} {
    if (!m_file)
        throw IoError{m_name, systemReason(), "check the name and that you may read it"};
    std::string head;
    readRaw(head, headBytes);
    for (const std::string_view magic : {"PK\x03\x04", "BZh91AY",
                                         "\xFD"
                                         "7zXZ",
                                         "\x28\xB5\x2F\xFD"})
        if (head.starts_with(magic))
            throw IoError{m_name, "the file is an archive, or is packed with something other than gzip",
                          "unpack it first"};
    m_encoding = wideEncodingOf(head);
    if (m_encoding.empty() && withoutByteOrderMark(head).size() == head.size())
        m_encoding = encoding;
    if (m_encoding.empty())
        m_pending = head;
    else
        m_decoder.emplace(m_encoding).decode(head, m_pending);
    m_pending.erase(0, m_pending.size() - withoutByteOrderMark(m_pending).size());
    if (m_pending.find('\0') < std::min<std::size_t>(m_pending.find('\n'), 512) || m_pending.starts_with("\x89"))
        throw IoError{m_name, "the file is not text", "check the name, or save it as text"};

    const auto count = [&](char c) { return std::count(m_pending.begin(), m_pending.end(), c); };
    m_loneCarriageReturns = count('\r') > 2 * count('\n') && m_pending.find("\r\r\n") == std::string::npos;
    if (m_loneCarriageReturns)
        std::replace(m_pending.begin(), m_pending.end(), '\r', '\n');
}

bool TextFile::readLines(std::string& text, std::size_t bytes) {
    const std::size_t start = text.size();
    for (;;) {
        if (!read(text, bytes)) {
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

bool TextFile::read(std::string& text, std::size_t bytes) {
    text += m_pending;
    m_pending.clear();
    const auto start = std::ptrdiff_t(text.size());
    std::string raw;
    readRaw(m_decoder ? raw : text, bytes);
    for (std::size_t at = 0; at < raw.size(); at += 4096)
        m_decoder->decode(std::string_view{raw}.substr(at, 4096), text);
    if (m_loneCarriageReturns)
        std::replace(text.begin() + start, text.end(), '\r', '\n');
    return !m_ended;
}

bool TextFile::isCompressed() const {
    return !gzdirect(m_file.get());
}

std::uint64_t TextFile::bytesRead() const {
    const z_off_t offset = gzoffset(m_file.get()); // a pipe has none
    return std::uint64_t(offset >= 0 ? offset : gztell(m_file.get()));
}

void TextFile::readRaw(std::string& into, std::size_t bytes) {
    if (m_ended)
        return;
    const std::size_t start = into.size();
    into.resize(start + bytes);
    const int got = gzread(m_file.get(), into.data() + start, unsigned(bytes));
    const std::string reason = got < 0 ? systemReason() : "";
    int fault = Z_OK;
    gzerror(m_file.get(), &fault);
    if (fault == Z_ERRNO)
        throw IoError{m_name, reason, "name a file that you may read"};
    if (got < 0 || (fault != Z_OK && std::size_t(got) < bytes))
        throw IoError{m_name, fault == Z_BUF_ERROR ? "the gzip data is cut short" : "the gzip data is damaged",
                      "fetch the file again, or save what is whole with 'gzip -dc'"};
    into.resize(start + std::size_t(got));
    m_ended = std::size_t(got) < bytes;
}

} // namespace isofield
