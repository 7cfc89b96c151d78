#pragma once

#include "engine/base/text_stream.h"
#include "engine/io/net/transport.h"
#include "engine/sources/live/stream_reader.h"

#include <unordered_set>

namespace isofield {

/// Turns the streams and messages of one live source into readings. A fault costs only its own line or message.
/// A decoder is for one thread at a time.
class Decoder {
public:
    explicit Decoder(DecodeContext context) : m_context{std::move(context)} {}

    /// Sets the time of arrival of the bytes and messages that follow.
    void setNow(Time now) { m_context.now = now; }
    void setOptions(ReadOptions options);
    [[nodiscard]] bool stampsOnArrival() const { return m_context.options.time == "arrival"; }

    void addBytes(ChannelId id, std::string_view bytes, ParsedRows& out);
    void endChannel(ChannelId id, ChannelEnd how, ParsedRows& out);
    /// A message's readings are put in order of time, and so are those of all the pages of an answer, which come with
    /// its last page.
    void addMessage(const Message& message, ParsedRows& out);

private:
    struct Channel {
        TextStream text;
        StreamReader reader;
    };

    void readMessage(const Message& message, ParsedRows& out);
    void addPage(const Message& page, ParsedRows& out);
    /// A message that is only a number, as the JSON of a reading of its topic.
    [[nodiscard]] std::string readingOfNumber(std::string_view number, std::string_view topic) const;
    /// Leaves out the readings that recent answers held too.
    void keepNews(ReadingBatch& readings);

    DecodeContext m_context;
    RowShapes m_shapes{m_context};
    StreamReader m_messages{m_shapes};
    std::string m_messageText;
    std::map<ChannelId, Channel> m_channels;
    std::optional<StreamReader> m_beforeRotation;
    bool m_wasNumber = false; // the latest message

    // The answer whose pages are coming, and hashes of what earlier answers held.
    ReadingBatch m_answer;
    std::unordered_set<std::size_t> m_pages;
    std::unordered_set<std::size_t> m_pagesBefore;
    std::unordered_set<std::size_t> m_rejected;
    std::unordered_set<std::uint64_t> m_answered;
    std::unordered_set<std::uint64_t> m_answeredBefore;
};

} // namespace isofield
