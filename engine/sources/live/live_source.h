#pragma once

#include "engine/base/bounded_queue.h"
#include "engine/sources/feed.h"
#include "engine/sources/live/replay_marks.h"
#include "engine/sources/live/row_shape.h"
#include "engine/sources/live/source_log.h"
#include <thread>

namespace isofield {

/// What a source hands to the intake.
struct SourceMessage {
    enum class Kind { Readings, Assigned, Revoked, AtEnd, Redelivery, Resumed, End };

    Kind kind = Kind::Readings;
    std::optional<int> partition{};
    ReadingBatch readings{};
    /// Why the source ended, if it failed.
    std::exception_ptr failure{};
    std::vector<ReplayMarks::Mark> marks{};
    /// How some of the values were converted.
    std::vector<UnitConversion> conversions{};
    /// How long a redelivery may take.
    Duration wait{};
    /// The end of an earlier run's last window.
    Time lastEnd{};
};

/// One source of a live feed: a thread that receives and parses, and the bounded queue that it fills.
class LiveSource {
public:
    static constexpr std::size_t mostQueued = 32;
    /// Behind a full queue, a source that cannot wait gathers this many readings and drops the rest, and one whose
    /// broker keeps little gathers as many before it waits.
    static constexpr std::size_t mostGathered = 1'000'000;

    /// What the sources of a feed share. All must outlive them.
    struct Surroundings {
        const Clock& clock;
        SensorNames& names;
        ReadOptions options;
        std::shared_ptr<const StationList> stations;
        std::shared_ptr<RejectLog> rejects;
        NoticeSink notice;
        /// Tells the intake that a message is queued.
        std::function<void()> ring;
        std::shared_ptr<FirstMeasure> firstMeasure = std::make_shared<FirstMeasure>();
    };

    LiveSource(const std::string& name, std::unique_ptr<Receiver> receiver, Surroundings surroundings);
    /// Plays files as a source that ends.
    LiveSource(std::shared_ptr<const Feed> files, Surroundings surroundings);
    ~LiveSource();

    void start();
    /// Makes the source hand over what has arrived, and then its end.
    void stop() { m_receiving.request_stop(); }
    [[nodiscard]] bool isStopping() const { return m_receiving.stop_requested(); }
    void setReading(const ReadOptions& options);
    /// Takes the marks of a message that has reached the intake.
    void mark(int partition, std::span<const ReplayMarks::Mark> marks, std::optional<Time> front);
    /// Lets a broker know that the readings up to `used` will not be needed again, since windows up to `lastEnd` are
    /// done.
    void acknowledge(Time used, Time lastEnd);
    void pause(std::set<int> partitions);

    /// The next queued message, or null.
    [[nodiscard]] std::shared_ptr<SourceMessage> take() { return m_queue.tryPop(); }
    [[nodiscard]] SourceLog& log() { return m_log; }
    [[nodiscard]] const SourceLog& log() const { return m_log; }

private:
    class Gatherer;

    [[nodiscard]] DecodeContext context();
    void replayFiles();
    /// Queues the message, and waits for room if need be.
    void send(SourceMessage message);

    Surroundings m_surroundings;
    std::unique_ptr<Receiver> m_receiver;
    std::shared_ptr<const Feed> m_files;
    SourceLog m_log;
    BoundedQueue<SourceMessage> m_queue{mostQueued};
    std::mutex m_mutex;
    std::optional<ReadOptions> m_reading; // not yet passed on
    ReplayMarks m_marks;
    Inbox::Wishes m_wishes;
    std::stop_source m_receiving;
    std::stop_source m_sending;
    std::thread m_thread;
};

} // namespace isofield
