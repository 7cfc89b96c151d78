#include "engine/sources/live/live_source.h"

#include "engine/base/text.h"
#include "engine/sources/live/decoder.h"
#include "engine/sources/live/lasting_session.h"

#include <utility>

namespace isofield {

class LiveSource::Gatherer final : public Inbox {
public:
    explicit Gatherer(LiveSource& source) : m_source{source}, m_decoder{source.context()} {
        if (std::string name = source.m_receiver ? source.m_receiver->lastingSession() : ""; !name.empty())
            m_session.emplace(std::move(name), source.m_log);
    }

    void setState(LinkState state, const std::string& detail) override { m_source.m_log.setState(state, detail); }

    void addBytes(ChannelId channel, std::string_view bytes) override {
        ParsedRows& rows = rowsOf({});
        if (rows.readings.empty())
            rows.readings.reserve(bytes.size() / 32);
        m_decoder.addBytes(channel, bytes, rows);
        limit(rows);
    }

    void endChannel(ChannelId channel, ChannelEnd how) override { m_decoder.endChannel(channel, how, rowsOf({})); }

    void addMessage(const Message& message) override {
        decode(m_session ? m_session->add(message, m_source.m_surroundings.clock.utc()) : message);
    }

    void openSession(const Session& session) override {
        if (session.redelivery > Duration{})
            m_source.send({.kind = SourceMessage::Kind::Redelivery, .wait = session.redelivery});
        if (m_session)
            m_session->open(session, *this, [&](const Message& message) { decode(message); });
    }

    void resume(Time lastEnd) override { m_source.send({.kind = SourceMessage::Kind::Resumed, .lastEnd = lastEnd}); }

    void secureMessages() override {
        if (m_session)
            m_session->secure(takeWishes());
    }

    void reachEnd(int partition) override {
        handOver(true);
        m_source.send({SourceMessage::Kind::AtEnd, partition});
    }

    void setGap(const std::string& part, const std::string& problem) override { m_source.m_log.setGap(part, problem); }

    Wishes takeWishes() override {
        const std::lock_guard lock{m_source.m_mutex};
        return {std::exchange(m_source.m_wishes.used, {}), m_source.m_wishes.paused, m_source.m_wishes.lastEnd};
    }

    [[nodiscard]] bool wantsRepeats() const override { return m_decoder.stampsOnArrival(); }

    void setPartition(int partition, bool assigned) override {
        handOver(true);
        m_source.send({assigned ? SourceMessage::Kind::Assigned : SourceMessage::Kind::Revoked, partition});
    }

    void addLost(std::uint64_t count) override {
        m_source.m_log.add({.dropped = count});
        m_source.m_log.explain("dropped",
                               "dropped " + countOf(count, "datagram") +
                                   " that came too fast, each counted as one row; send by TCP, which can be slowed");
    }

    void flush() override { handOver(m_source.m_receiver->canWait() && !m_source.m_receiver->keepsLittle()); }

    void handOver(bool waiting) {
        for (auto& [partition, rows] : m_gathered) {
            if (rows.counts.rows() > rows.counts.used)
                m_source.m_log.add(rows.counts, rows.rejects);
            if (rows.counts.rows() > 0 || !rows.hints.measures.empty())
                m_source.m_log.addHints(rows.hints);
            std::vector<ReplayMarks::Mark> marks = std::exchange(m_marks[partition], {});
            const auto message =
                rows.readings.empty() && marks.empty()
                    ? nullptr
                    : std::make_shared<SourceMessage>(SourceMessage{.partition = partition,
                                                                    .readings = std::move(rows.readings),
                                                                    .marks = std::move(marks),
                                                                    .conversions = rows.hints.conversions()});
            rows = {};
            if (message && waiting)
                m_source.send(std::move(*message));
            else if (message && m_source.m_queue.tryPush(message))
                m_source.m_surroundings.ring();
            else if (message) {
                rows.readings = std::move(message->readings);
                m_marks[partition] = std::move(message->marks);
            }
        }
        const std::lock_guard lock{m_source.m_mutex};
        if (m_source.m_reading)
            m_decoder.setOptions(*std::exchange(m_source.m_reading, {}));
    }

private:
    void decode(const Message& message) {
        ParsedRows& rows = rowsOf(message.partition);
        const std::size_t before = rows.readings.size();
        if (message.stamp)
            m_decoder.setNow(*message.stamp);
        m_decoder.addMessage(message, rows);
        if (message.nextOffset) {
            const auto times = std::span{rows.readings.time}.subspan(before);
            m_marks[message.partition].push_back(
                {times.empty() ? dawnOfTime : *std::max_element(times.begin(), times.end()), *message.nextOffset});
        }
        limit(rows);
    }

    ParsedRows& rowsOf(std::optional<int> partition) {
        m_decoder.setNow(m_source.m_surroundings.clock.utc());
        ParsedRows& rows = m_gathered[partition];
        rows.mostRejects = m_source.m_log.listsRejects() ? SIZE_MAX : SourceStatus::reasonsKept;
        return rows;
    }

    void limit(ParsedRows& rows) {
        if (rows.counts.rows() >= 16'384)
            flush();
        if (rows.readings.size() <= mostGathered)
            return;
        if (m_source.m_receiver->canWait()) {
            m_source.m_log.explain("waiting", "the engine is behind, so the broker has to keep the messages; it keeps "
                                              "those of QoS 1, up to its own limit");
            return handOver(true);
        }
        const std::size_t excess = rows.readings.size() - mostGathered;
        ReadingBatch::forEachArray(rows.readings, [](auto& column) { column.resize(mostGathered); });
        m_source.m_log.add({.dropped = excess});
        m_source.m_log.explain(
            "dropped",
            "dropping readings, since the feed outruns the engine; use a longer --slide or a smaller --size");
    }

    LiveSource& m_source;
    Decoder m_decoder;
    std::optional<LastingSession> m_session;
    std::map<std::optional<int>, ParsedRows> m_gathered;
    std::map<std::optional<int>, std::vector<ReplayMarks::Mark>> m_marks;
};

LiveSource::LiveSource(const std::string& name, std::unique_ptr<Receiver> receiver, Surroundings surroundings)
    : m_surroundings{std::move(surroundings)}, m_receiver{std::move(receiver)},
      m_log{name, m_receiver->port(), m_surroundings.notice, m_surroundings.rejects, m_surroundings.clock} {}

LiveSource::LiveSource(std::shared_ptr<const Feed> files, Surroundings surroundings)
    : m_surroundings{std::move(surroundings)}, m_files{std::move(files)},
      m_log{m_files->info().scene.title, std::nullopt, m_surroundings.notice, nullptr, m_surroundings.clock} {}

LiveSource::~LiveSource() {
    m_receiving.request_stop();
    m_sending.request_stop();
    if (m_thread.joinable())
        m_thread.join();
}

DecodeContext LiveSource::context() {
    DecodeContext context{m_log.status().name,
                          m_surroundings.options,
                          m_surroundings.stations,
                          m_surroundings.names,
                          [this](const Notice& notice) { m_log.tell(notice); },
                          [this](const std::vector<std::string>& names) { m_log.addColumns(names); }};
    context.firstMeasure = m_surroundings.firstMeasure;
    return context;
}

void LiveSource::start() {
    m_thread = std::thread{[this] {
        Gatherer gatherer{*this};
        std::exception_ptr failure;
        try {
            m_files ? replayFiles() : m_receiver->run(gatherer, m_receiving.get_token());
            m_log.setState(LinkState::Ended, "");
        } catch (const std::exception& error) {
            failure = std::current_exception();
            const auto* ours = dynamic_cast<const Error*>(&error);
            m_log.setState(LinkState::Failed, ours ? ours->withoutPlace() : error.what());
        }
        gatherer.handOver(true);
        m_receiver.reset(); // its port is free at once
        send({.kind = SourceMessage::Kind::End, .failure = failure});
    }};
}

void LiveSource::setReading(const ReadOptions& options) {
    const std::lock_guard lock{m_mutex};
    m_reading = options;
    m_reading->whereOnlyCounts = false;
}

void LiveSource::mark(int partition, std::span<const ReplayMarks::Mark> marks, std::optional<Time> front) {
    const std::lock_guard lock{m_mutex};
    m_marks.add(partition, marks, front);
}

void LiveSource::acknowledge(Time used, Time lastEnd) {
    const std::lock_guard lock{m_mutex};
    m_wishes.lastEnd = lastEnd;
    for (const auto& [partition, offset] : m_marks.takeThrough(used))
        m_wishes.used[partition] = offset;
}

void LiveSource::pause(std::set<int> partitions) {
    const std::lock_guard lock{m_mutex};
    m_wishes.paused = std::move(partitions);
}

void LiveSource::send(SourceMessage message) {
    m_queue.push(std::make_shared<SourceMessage>(std::move(message)), m_sending.get_token());
    m_surroundings.ring();
}

void LiveSource::replayFiles() {
    m_log.setState(LinkState::Connected, "");
    m_log.add(m_files->rows(m_files->info().last));
    Measure measure{.quantity = m_files->quantity(), .unit = m_files->unit(), .finalUnit = m_files->unit()};
    m_surroundings.firstMeasure->settle(measure);
    if (measure.fate != Measure::Fate::Used)
        throw IoError{m_log.status().name,
                      "the unit " + inQuotes(measure.unit) + " cannot be converted to that of the live sources",
                      "give only the sources of one unit"};
    RowHints hints;
    hints.count(std::make_shared<const Measure>(measure));
    m_log.addHints(hints);

    const Projection toFeed{m_files->info().crs, context().crs()};
    for (const auto cursor = m_files->read(dawnOfTime); auto batch = cursor->next();) {
        if (m_receiving.stop_requested()) {
            m_log.add({.dropped = batch->size()});
            continue;
        }
        toFeed.apply(batch->x, batch->y);
        for (float& value : batch->value)
            value = float(measure.conversion(value));
        const auto translated = [&](SensorId id) {
            return SensorNames::isNumbered(id) ? id : m_surroundings.names.idOf(m_files->names().nameOf(id));
        };
        std::transform(batch->id.begin(), batch->id.end(), batch->id.begin(), translated);
        for (std::size_t column = 0; column < batch->extra.size(); ++column)
            for (double& cell : batch->extra[column])
                if (m_surroundings.options.columns[column].type == ValueType::String && !std::isnan(cell))
                    cell = cellOf(translated(SensorId(std::uint32_t(cell))));
        send({.readings = std::move(*batch)});
    }
}

} // namespace isofield
