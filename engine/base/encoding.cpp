#include "engine/base/encoding.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <cpl_string.h>
#include <iconv.h>

#include <cerrno>
#include <cstdint>

namespace isofield {

TextDecoder::TextDecoder(const std::string& encoding) {
    // An empty name would mean the machine's locale.
    const bool plain = !trimmed(encoding).empty() && encoding.find('/') == std::string::npos;
    iconv_t converter = plain ? iconv_open("UTF-8", encoding.c_str()) : nullptr;
    if (!plain || reinterpret_cast<std::intptr_t>(converter) == -1)
        throw UsageError{"--encoding", inQuotes(encoding) + " is no known encoding",
                         "give one that 'iconv -l' lists, such as Shift_JIS or ISO-8859-2"};
    m_converter.reset(converter, iconv_close);
    m_unitBytes = encoding.find("16") == 4 ? 2 : encoding.find("32") == 4 ? 4 : 1;
}

void TextDecoder::decode(std::string_view bytes, std::string& text) {
    m_waiting += bytes;
    char* in = m_waiting.data();
    for (std::size_t left = m_waiting.size(); left > 0;) {
        std::size_t room = 2 * left + 16;
        text.resize(text.size() + room);
        char* out = text.data() + text.size() - room;
        const int fault = iconv(m_converter.get(), &in, &left, &out, &room) == SIZE_MAX ? errno : 0;
        text.resize(text.size() - room);
        if (fault == EINVAL)
            break;
        if (fault == EILSEQ) {
            text += "\uFFFD";
            in += std::min(m_unitBytes, left);
            left -= std::min(m_unitBytes, left);
        }
    }
    m_waiting.erase(0, std::size_t(in - m_waiting.data()));
}

bool isUtf8(std::string_view text) {
    return text.empty() || CPLIsUTF8(text.data(), int(text.size()));
}

std::string asUtf8(std::string_view text) {
    if (isUtf8(text))
        return std::string{text};
    thread_local TextDecoder windows{"CP1252"};
    std::string decoded;
    // A long run of invalid bytes would make the decoder clear its room again for each.
    for (std::size_t at = 0; at < text.size(); at += 1024)
        windows.decode(text.substr(at, 1024), decoded);
    return decoded;
}

std::string_view withoutByteOrderMark(std::string_view text) {
    while (text.starts_with("\xEF\xBB\xBF"))
        text.remove_prefix(3);
    return text;
}

} // namespace isofield
