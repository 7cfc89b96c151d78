#include "engine/sources/live/decoder.h"

#include "engine/base/text.h"
#include "engine/base/text_file.h"
#include "engine/io/formats/tables/csv_records.h"

#include <algorithm>
#include <utility>

namespace isofield {

void Decoder::setOptions(ReadOptions options) {
    m_context.options = std::move(options);
    ++m_context.generation;
}

std::optional<TextDecoder> Decoder::encodingOf(std::string_view start) const {
    const std::string name = start.starts_with("\xFF\xFE")   ? "UTF-16LE"
                             : start.starts_with("\xFE\xFF") ? "UTF-16BE"
                                                             : m_context.options.encoding;
    // Binary junk may start like that too, but is not followed by a letter.
    const bool credible =
        !m_context.options.encoding.empty() || (start.size() >= 4 && (start[2] == 0) != (start[3] == 0));
    return name.empty() || !credible ? std::nullopt : std::optional{TextDecoder{name}};
}

void Decoder::addBytes(ChannelId id, std::string_view bytes, ParsedRows& out) {
    const auto [found, isNew] = m_channels.try_emplace(id);
    Channel& channel = found->second;
    if (isNew) {
        channel.encoding = encodingOf(bytes);
        channel.thread.shape = std::exchange(m_beforeRotation, {});
    }
    std::string text;
    if (channel.encoding) {
        channel.encoding->decode(bytes, text);
        bytes = text;
    }
    if (!channel.started && bytes.find('\n') == bytes.npos &&
        (bytes.find('\r') < bytes.size() - 1 || channel.partial.ends_with('\r')) && !bytes.empty()) {
        channel.endsLinesWithCr = true;
        if (channel.partial.ends_with('\r'))
            addText(channel, "\n", out);
    }
    if (channel.endsLinesWithCr) {
        text = std::string{bytes};
        std::replace(text.begin(), text.end(), '\r', '\n');
        bytes = text;
    }
    addText(channel, bytes, out);
}

void Decoder::addText(Channel& channel, std::string_view text, ParsedRows& out) {
    const auto decode = [&](std::string_view lines) {
        m_lines.decode(std::exchange(channel.started, true) ? lines : withoutByteOrderMark(lines), channel.thread, {},
                       out);
    };
    if (const std::size_t first = text.find('\n'); first != text.npos) {
        const std::size_t last = text.rfind('\n');
        std::size_t from = 0;
        if (channel.skipping || !channel.partial.empty()) {
            from = first + 1;
            if (!std::exchange(channel.skipping, false))
                decode(channel.partial.append(text, 0, from));
            channel.partial.clear();
        }
        decode(text.substr(from, last + 1 - from));
        text.remove_prefix(last + 1);
    }
    if (channel.skipping || channel.partial.append(text).size() <= TextFile::longestLine + 1)
        return;
    out.reject({.text = channel.partial, .line = ++channel.thread.line}, [] { return CsvRecords::tooLong; });
    channel.partial = std::string{};
    channel.skipping = true;
}

void Decoder::endChannel(ChannelId id, ChannelEnd how, ParsedRows& out) {
    const auto found = m_channels.extract(id);
    if (!found)
        return;
    Channel& channel = found.mapped();
    // A number that is cut short is still a number, but JSON shows whether it is whole.
    const std::string_view rest = trimmed(channel.partial);
    if (how == ChannelEnd::Whole || rest.ends_with('\r') || (rest.starts_with('{') && rest.ends_with('}')))
        addText(channel, "\n", out);
    else if (!rest.empty())
        out.reject({.text = channel.partial, .line = channel.thread.line + 1},
                   [] { return "the line has no end, so it may be cut short; end each line with a line feed"; });
    LineDecoder::finish(channel.thread, out);
    if (how == ChannelEnd::Rotated)
        m_beforeRotation = channel.thread.shape;
}

void Decoder::decodeMessage(std::string_view text, std::string_view topic, ParsedRows& out) {
    text = withoutByteOrderMark(text);
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == text.npos)
        return;
    if (text[first] == '{' || text[first] == '[') {
        const std::string fault = m_lines.decodeJson({.text = text}, topic, out);
        if (fault.empty())
            return;
        const std::size_t lineEnd = text.find('\n', first);
        const bool byLines =
            lineEnd != text.npos && (withoutLineEnd(text.substr(0, lineEnd)).ends_with('}') ||
                                     text.find("\n{", lineEnd) != text.npos || text.find("\n[", lineEnd) != text.npos);
        if (!byLines)
            return out.reject({.text = text}, [&] { return std::string_view{fault}; });
    }
    LineDecoder::Thread thread;
    if (text.ends_with('\n'))
        m_lines.decode(text, thread, topic, out);
    else
        m_lines.decode(std::string{text} + "\n", thread, topic, out);
    LineDecoder::finish(thread, out);
}

void Decoder::addMessage(const Message& message, ParsedRows& out) {
    if (message.payload.size() > Message::largest)
        return out.reject({.text = message.payload}, [] { return "the message is larger than 16 MiB"; });
    const bool mayRepeat = message.polled && m_context.options.time != "arrival";
    if (const std::size_t hash = mayRepeat ? std::hash<std::string_view>{}(message.payload) : 0;
        mayRepeat && std::exchange(m_lastAnswer, hash) == hash)
        return;

    std::string decoded;
    auto encoding = encodingOf(message.payload);
    if (encoding)
        encoding->decode(message.payload, decoded);
    ReadingBatch earlier = std::exchange(out.readings, {});
    decodeMessage(encoding ? decoded : message.payload, message.topic, out);

    ReadingBatch own = std::exchange(out.readings, std::move(earlier));
    if (mayRepeat && !own.empty()) {
        out.counts.used -= own.size();
        keepNews(own);
        out.counts.used += own.size();
    }
    own.sortByTime();
    out.readings.append(own, 0, own.size());
}

void Decoder::keepNews(ReadingBatch& readings) {
    if (m_answered.size() > std::max<std::size_t>(100'000, readings.size()))
        m_answeredBefore = std::exchange(m_answered, {});
    // An age or a time of arrival changes with each answer, and makes no row news.
    const std::vector<ColumnSpec>& columns = m_context.options.columns;
    std::vector<std::size_t> telling;
    std::uint64_t choice = 0;
    for (std::size_t i = 0; i < std::min(columns.size(), readings.extra.size()); ++i)
        if (columns[i].type == ValueType::String || (columns[i].measured && columns[i].type != ValueType::Instant)) {
            telling.push_back(i);
            choice = scrambled(choice + i) ^ std::hash<std::string>{}(columns[i].name);
        }
    const auto isKnown = [&](std::uint64_t hash) {
        return m_answered.contains(hash) || m_answeredBefore.contains(hash);
    };
    std::vector<std::uint64_t> hashes;
    readings.keepIf([&](std::size_t i) {
        const Reading reading = readings[i];
        const std::uint64_t bare =
            scrambled(hashOf(reading.id, reading.position) ^ std::uint64_t(reading.time.time_since_epoch().count())) ^
            std::bit_cast<std::uint32_t>(reading.value);
        std::uint64_t whole = bare;
        for (const std::size_t column : telling)
            whole = scrambled(whole) ^ std::bit_cast<std::uint64_t>(readings.extra[column][i]);
        hashes.insert(hashes.end(), {bare, bare ^ choice, whole});
        // Nor does a column that a new query asks for.
        return !isKnown(bare) || (isKnown(bare ^ choice) && !isKnown(whole));
    });
    m_answered.insert(hashes.begin(), hashes.end());
}

} // namespace isofield
