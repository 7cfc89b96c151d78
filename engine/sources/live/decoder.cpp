#include "engine/sources/live/decoder.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/writers/json.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

/// Runs `decode`, and counts the gzip data that it cannot unpack as one rejected row.
template <class Decode>
void countingDamage(ParsedRows& out, Decode decode) {
    try {
        decode();
    } catch (const IoError& error) {
        out.reject({}, [&] { return error.cause(); });
    }
}

} // namespace

void Decoder::setOptions(ReadOptions options) {
    m_context.options = std::move(options);
    ++m_context.generation;
}

void Decoder::addBytes(ChannelId id, std::string_view bytes, ParsedRows& out) {
    auto found = m_channels.find(id);
    if (found == m_channels.end()) {
        StreamReader reader = std::exchange(m_beforeRotation, std::nullopt).value_or(StreamReader{m_shapes});
        found = m_channels.emplace(id, Channel{TextStream{m_context.options.encoding}, std::move(reader)}).first;
    }
    Channel& channel = found->second;
    countingDamage(out,
                   [&] { channel.text.add(bytes, [&](std::string_view text) { channel.reader.add(text, out); }); });
}

void Decoder::endChannel(ChannelId id, ChannelEnd how, ParsedRows& out) {
    const auto found = m_channels.extract(id);
    if (!found)
        return;
    Channel& channel = found.mapped();
    bool whole = false;
    countingDamage(out, [&] {
        channel.text.finish([&](std::string_view text) { channel.reader.add(text, out); });
        whole = how == ChannelEnd::Whole;
    });
    channel.reader.finish(whole, out);
    if (how == ChannelEnd::Rotated)
        m_beforeRotation = std::move(channel.reader);
}

void Decoder::readMessage(const Message& message, ParsedRows& out) {
    countingDamage(out, [&] {
        m_messageText.clear();
        const TextStream::Sink append = [&](std::string_view piece) {
            // No character grows more than threefold in UTF-8.
            if (m_messageText.append(piece).size() > 3 * Message::largest)
                throw IoError{"", "the message is larger than 48 MiB when it is unpacked", ""};
        };
        TextStream stream{m_context.options.encoding};
        stream.add(message.payload, append);
        stream.finish(append);
        const std::string_view text = m_messageText, bare = trimmed(text.substr(0, text.find_last_not_of("\r\n") + 1));
        m_wasNumber = !message.topic.empty() && bare.size() < 40 && parseNumber(bare);
        if (m_wasNumber)
            m_messageText = readingOfNumber(bare, message.topic);
        m_messages.readMessage(m_messageText, message.topic, out);
    });
}

void Decoder::addMessage(const Message& message, ParsedRows& out) {
    if (message.payload.size() > Message::largest)
        return out.reject({.text = message.payload}, [] { return "the message is larger than 16 MiB"; });
    if (message.polled && !stampsOnArrival())
        return addPage(message, out);

    ReadingBatch earlier = std::exchange(out.readings, {});
    readMessage(message, out);
    ReadingBatch own = std::exchange(out.readings, std::move(earlier));
    if (message.retained && (stampsOnArrival() || m_wasNumber) && !own.empty()) {
        out.counts.used -= own.size();
        return out.reject(
            {.text = message.payload},
            [&] {
                return "the message that the broker retained on " + inQuotes(message.topic) +
                       " has no time, so its age is unknown";
            },
            own.size());
    }
    own.sortByTime();
    out.readings.append(own, 0, own.size());
}

std::string Decoder::readingOfNumber(std::string_view number, std::string_view topic) const {
    const ReadOptions& options = m_context.options;
    JsonObject reading;
    if (options.id != "topic")
        reading.text(options.id.empty() ? "id" : options.id, topic);
    if (!stampsOnArrival())
        reading.text(options.time.empty() ? "time" : options.time, formatTime(m_context.now));
    return reading.raw(options.value.empty() ? "value" : options.value, formatNumber(parseNumber(number).value()))
        .done();
}

void Decoder::addPage(const Message& page, ParsedRows& out) {
    const std::size_t hash = std::hash<std::string_view>{}(page.payload);
    if (m_pages.insert(hash).second && !m_pagesBefore.contains(hash) && !page.payload.empty()) {
        ParsedRows rows;
        rows.mostRejects = SIZE_MAX;
        readMessage(page, rows);
        if (m_rejected.size() > 1'000'000)
            m_rejected.clear();
        std::vector<std::size_t> hashes;

        for (RejectedRow& row : rows.rejects)
            if (m_rejected.contains(hashes.emplace_back(std::hash<std::string>{}(row.text + row.reason))))
                --rows.counts.rejected;
            else if (out.rejects.size() < out.mostRejects)
                out.rejects.push_back(std::move(row));
        m_rejected.insert(hashes.begin(), hashes.end());
        rows.counts.used = 0;
        out.counts += rows.counts;
        out.hints.add(rows.hints);

        m_answer.append(rows.readings, 0, rows.readings.size());
    }
    if (page.hasMore)
        return;
    m_pagesBefore = std::exchange(m_pages, {});
    ReadingBatch news = std::exchange(m_answer, {});
    keepNews(news);
    news.sortByTime();
    out.counts.used += news.size();
    out.readings.append(news, 0, news.size());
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
        // A column that a new query asks for makes no row news either.
        return !isKnown(bare) || (isKnown(bare ^ choice) && !isKnown(whole));
    });
    m_answered.insert(hashes.begin(), hashes.end());
}

} // namespace isofield
