#include "engine/base/text_stream.h"

#include "engine/base/errors.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

namespace isofield {
namespace {

constexpr std::string_view gzipAdvice = "fetch the data again, or save what is whole with 'gzip -dc'";

bool isAsciiByte(char c) {
    return (c & 0x80) == 0;
}

/// Goes past whole blocks of ASCII. The fixed size lets the compiler use vectors.
template <std::size_t blockBytes>
std::size_t pastAsciiBlocks(std::string_view bytes, std::size_t at) {
    for (; bytes.size() - at >= blockBytes; at += blockBytes) {
        std::uint64_t all = 0;
        for (std::size_t i = 0; i < blockBytes; i += 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, bytes.data() + at + i, 8);
            all |= word;
        }
        if (all & 0x8080'8080'8080'8080)
            break;
    }
    return at;
}

/// Where the next byte beyond ASCII is, or the size of `bytes`.
std::size_t endOfAscii(std::string_view bytes, std::size_t at) {
    at = pastAsciiBlocks<8>(bytes, pastAsciiBlocks<128>(bytes, at));
    while (at < bytes.size() && isAsciiByte(bytes[at]))
        ++at;
    return at;
}

std::string_view nonAsciiRun(std::string_view bytes, std::size_t at) {
    const std::string_view rest = bytes.substr(at);
    return {rest.begin(), std::find_if(rest.begin(), rest.end(), isAsciiByte)};
}

/// How many bytes at the end may be the start of a UTF-8 character.
std::size_t openCharacterBytes(std::string_view bytes) {
    for (std::size_t count = 1; count <= std::min<std::size_t>(bytes.size(), 3); ++count)
        if (const char c = bytes[bytes.size() - count]; (c & 0xC0) != 0x80)
            return isAsciiByte(c) ? 0 : count;
    return 0;
}

} // namespace

void TextStream::add(std::string_view bytes, const Sink& sink) {
    std::string start;
    if (m_packing == Packing::Unknown) {
        if (m_held.size() + bytes.size() < 2) {
            m_held += bytes;
            return;
        }
        if (!m_held.empty())
            bytes = start = std::exchange(m_held, {}).append(bytes);
        m_packing = bytes.starts_with("\x1F\x8B") ? Packing::InMember : Packing::None;
    }
    m_packing == Packing::None ? decode(bytes, false, sink) : unpack(bytes, sink);
}

void TextStream::finish(const Sink& sink) {
    decode({}, true, sink);
    if (std::exchange(m_packing, Packing::Ended) == Packing::InMember)
        throw IoError{"", "the gzip data is cut short", std::string{gzipAdvice}};
}

void TextStream::unpack(std::string_view bytes, const Sink& sink) {
    if (!m_gzip) {
        m_gzip.reset(new z_stream{}, [](z_stream* stream) {
            inflateEnd(stream);
            delete stream;
        });
        if (inflateInit2(m_gzip.get(), MAX_WBITS + 16) != Z_OK)
            throw std::bad_alloc{};
    }
    z_stream& gzip = *m_gzip;
    gzip.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    gzip.avail_in = uInt(bytes.size());
    std::string room(std::size_t{64} << 10, '\0');
    for (bool filled = false; m_packing != Packing::Ended && (gzip.avail_in > 0 || filled);) {
        if (m_packing == Packing::AfterMember && *gzip.next_in != 0x1F) { // padding, which gzip ignores too
            m_packing = Packing::Ended;
            return;
        }
        gzip.next_out = reinterpret_cast<Bytef*>(room.data());
        gzip.avail_out = uInt(room.size());
        const int result = inflate(&gzip, Z_NO_FLUSH);
        if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
            m_packing = Packing::Ended;
            throw IoError{"", "the gzip data is damaged", std::string{gzipAdvice}};
        }
        filled = gzip.avail_out == 0 && result != Z_STREAM_END;
        m_packing = result == Z_STREAM_END ? Packing::AfterMember : Packing::InMember;
        decode({room.data(), room.size() - gzip.avail_out}, false, sink);
        if (result == Z_STREAM_END)
            inflateReset(&gzip);
    }
}

void TextStream::decode(std::string_view bytes, bool last, const Sink& sink) {
    std::string joined;
    if (!m_held.empty())
        bytes = joined = std::exchange(m_held, {}).append(bytes);
    const bool first = !m_hasEncoding;
    if (first) {
        const auto isPlain = [](char c) { return c != 0 && isAsciiByte(c); };
        if (bytes.size() < 2 || !isPlain(bytes[0]) || !isPlain(bytes[1])) {
            if (bytes.size() < (bytes.find('\0') == bytes.npos ? 8U : 16U) && !last) { // ICU needs eight characters
                m_held = bytes;
                return;
            }
            chooseEncoding(bytes.substr(0, 64));
        }
        if (!m_encoding.empty())
            m_decoder.emplace(m_encoding);
        m_hasEncoding = true;
    }
    m_decoded.clear();
    if (m_decoder) {
        m_decoder->decode(bytes, m_decoded);
        return endLines(first ? withoutByteOrderMark(m_decoded) : m_decoded, sink);
    }
    if (first)
        bytes = withoutByteOrderMark(bytes);
    const std::size_t whole = bytes.size() - (last ? 0 : openCharacterBytes(bytes));
    m_held = bytes.substr(whole);
    endLines(decodeEightBit(bytes.substr(0, whole)), sink);
}

void TextStream::chooseEncoding(std::string_view start) {
    if (const std::string found = unicodeEncodingOf(start); !found.empty() && found != "UTF-8")
        m_encoding = found;
    else if (withoutByteOrderMark(start).size() < start.size())
        m_encoding.clear();
}

/// ASCII is the same in both encodings, and a table's first accent may come late, so ICU judges each piece that has
/// one.
std::string_view TextStream::decodeEightBit(std::string_view bytes) {
    constexpr std::size_t sampleBytes = 64;
    std::string sample;
    for (std::size_t at = 0; sample.size() < sampleBytes && (at = endOfAscii(bytes, at)) < bytes.size();) {
        const std::string_view run = nonAsciiRun(bytes, at);
        sample.append(run).append(" ");
        at += run.size();
    }
    if (sample.empty() || unicodeEncodingOf(std::string_view{sample}.substr(0, sampleBytes)) == "UTF-8")
        return bytes;
    m_sawWindows1252 = true;
    thread_local TextDecoder windows{"CP1252"};
    for (std::size_t at = 0; at < bytes.size();) { // copying ASCII is many times faster than converting it
        const std::size_t end = endOfAscii(bytes, at);
        const std::string_view run = nonAsciiRun(bytes, end);
        windows.decode(run, m_decoded.append(bytes, at, end - at));
        at = end + run.size();
    }
    return m_decoded;
}

void TextStream::endLines(std::string_view text, const Sink& sink) {
    if (m_lineEnds == LineEnds::AfterFirstCr) {
        text.remove_prefix(std::min(text.find_first_not_of('\r'), text.size()));
        if (!text.empty())
            m_lineEnds = text.starts_with('\n') ? LineEnds::Lf : LineEnds::Cr;
        text.remove_prefix(text.starts_with('\n'));
    } else if (m_lineEnds == LineEnds::Unknown) {
        const std::size_t firstCr = text.find('\r'), firstLf = text.find('\n');
        const auto count = [&](char c) { return std::count(text.begin(), text.end(), c); };
        if (firstCr < firstLf && text.find_first_not_of('\r', firstCr) == text.npos) {
            m_lineEnds = LineEnds::AfterFirstCr; // the line is over, whether an LF follows or not
            return sink(std::string{text.substr(0, firstCr)} + "\n");
        }
        if (firstCr != text.npos && count('\r') > 2 * count('\n') && text.find("\r\r\n") == text.npos)
            m_lineEnds = LineEnds::Cr;
        else if (firstLf != text.npos)
            m_lineEnds = LineEnds::Lf;
    }
    if (m_lineEnds != LineEnds::Cr)
        return sink(text);
    std::string lines{text};
    std::replace(lines.begin(), lines.end(), '\r', '\n');
    sink(lines);
}

std::string decodeText(std::string_view bytes) {
    std::string text;
    const TextStream::Sink append = [&](std::string_view piece) { text += piece; };
    TextStream stream;
    stream.add(bytes, append);
    stream.finish(append);
    return text;
}

} // namespace isofield
