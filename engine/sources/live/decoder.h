#pragma once

#include "engine/base/encoding.h"
#include "engine/io/net/transport.h"
#include "engine/sources/live/line_decoder.h"
#include <unordered_set>

namespace isofield {

/// Turns the streams and messages of one live source into readings. What is faulty costs only its own line or message.
/// One thread at a time.
class Decoder {
public:
    explicit Decoder(DecodeContext context) : m_context{std::move(context)} {}

    /// The time of arrival of what follows.
    void setNow(Time now) { m_context.now = now; }
    void setOptions(ReadOptions options);

    void addBytes(ChannelId id, std::string_view bytes, ParsedRows& out);
    void endChannel(ChannelId id, ChannelEnd how, ParsedRows& out);
    /// A message's readings are put in order of time.
    void addMessage(const Message& message, ParsedRows& out);

private:
    struct Channel {
        LineDecoder::Thread thread;
        std::optional<TextDecoder> encoding;
        bool started = false;
        bool endsLinesWithCr = false;
        /// The start of a line.
        std::string partial;
        /// It is in a line that has been rejected for its length.
        bool skipping = false;
    };

    [[nodiscard]] std::optional<TextDecoder> encodingOf(std::string_view start) const;
    void addText(Channel& channel, std::string_view text, ParsedRows& out);
    void decodeMessage(std::string_view text, std::string_view topic, ParsedRows& out);
    /// Leaves out what recent answers held too.
    void keepNews(ReadingBatch& readings);

    DecodeContext m_context;
    LineDecoder m_lines{m_context};
    std::map<ChannelId, Channel> m_channels;
    std::shared_ptr<RowShape> m_beforeRotation;
    std::size_t m_lastAnswer = 0; // a hash
    std::unordered_set<std::uint64_t> m_answered;
    std::unordered_set<std::uint64_t> m_answeredBefore;
};

} // namespace isofield
