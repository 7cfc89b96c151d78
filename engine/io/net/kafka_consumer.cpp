#include "engine/base/text.h"
#include "engine/io/net/kafka_client.h"
#include "engine/io/net/kafka_statistics.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

using PartitionList = std::unique_ptr<rd_kafka_topic_partition_list_t, void (*)(rd_kafka_topic_partition_list_t*)>;

class KafkaConsumer final : public Receiver {
public:
    KafkaConsumer(const Address& address, const LinkOptions& options)
        : m_address{address}, m_topics{address.topics()}, m_hasGroup{!options.group.empty()} {
        KafkaConfiguration configuration =
            configureKafka(address, options,
                           {{"group.id", groupOf(options)},
                            {"enable.auto.commit", "false"}, // in librdkafka 2.0 it leaves out the metadata
                            {"auto.offset.reset", "earliest"},
                            {"enable.partition.eof", "true"},
                            {"session.timeout.ms", "10000"},
                            {"socket.timeout.ms", "10000"},
                            {"max.poll.interval.ms", "86400000"}, // the engine may be slow
                            {"topic.metadata.refresh.interval.ms", "2000"},
                            {"statistics.interval.ms", "250"},
                            {"queued.max.messages.kbytes", "16384"},
                            {"fetch.wait.max.ms", "100"}});
        rd_kafka_conf_set_opaque(configuration.get(), this);
        rd_kafka_conf_set_rebalance_cb(configuration.get(), [](rd_kafka_t* client, rd_kafka_resp_err_t event,
                                                               rd_kafka_topic_partition_list_t* list, void* consumer) {
            static_cast<KafkaConsumer*>(consumer)->rebalance(client, event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS,
                                                             *list);
        });
        rd_kafka_conf_set_stats_cb(configuration.get(), [](rd_kafka_t*, char* json, std::size_t size, void* consumer) {
            static_cast<KafkaConsumer*>(consumer)->m_statistics.assign(json, size);
            return 0;
        });
        rd_kafka_conf_set_error_cb(configuration.get(), [](rd_kafka_t*, int fault, const char*, void* consumer) {
            // One broker of several may come and go, which the statistics show.
            if (fault != RD_KAFKA_RESP_ERR__TRANSPORT && fault != RD_KAFKA_RESP_ERR__RESOLVE)
                static_cast<KafkaConsumer*>(consumer)->m_fault = rd_kafka_resp_err_t(fault);
        });
        m_client = startKafka(RD_KAFKA_CONSUMER, std::move(configuration), address);
        rd_kafka_poll_set_consumer(m_client.get());
        const PartitionList topics = emptyList();
        for (const std::string& topic : m_topics)
            rd_kafka_topic_partition_list_add(topics.get(), topic.c_str(), RD_KAFKA_PARTITION_UA);
        if (address.path.starts_with('^') || rd_kafka_subscribe(m_client.get(), topics.get()))
            throw UsageError{address.name, "this is no topic's name", "name one topic in each source"};
    }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        while (!stop.stop_requested()) {
            for (int count = 0; count < 1000 && take(inbox, count == 0 ? patienceMs : 0); ++count) {
            }
            inbox.flush();
            if (!m_statistics.empty())
                review(partitionsIn(std::exchange(m_statistics, {}), m_topics), inbox);
            grant(inbox.takeWishes());
            if (const Instant now = std::chrono::steady_clock::now(); now - m_committedAt >= betweenCommits) {
                m_committedAt = now;
                commit(/*waits=*/false);
            }
        }
        grant(inbox.takeWishes());
        if (m_healthy) { // both calls would wait long for brokers that are gone
            commit(/*waits=*/true);
            rd_kafka_consumer_close(m_client.get());
        }
        rd_kafka_destroy_flags(m_client.release(), RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    }

private:
    using Instant = std::chrono::steady_clock::time_point;

    /// A partition that is out of reach or another member's for less time than this is only changing hands.
    static constexpr Duration handover = 3s;
    /// How long a loss is reported.
    static constexpr Duration lossReported = 1min;
    static constexpr Duration betweenCommits = 5s;

    struct Partition {
        /// The offset of the next message to read, once it is known.
        std::optional<std::int64_t> next;
        /// No window needs the messages before this offset.
        std::optional<std::int64_t> used;
        bool isAtEnd = false;
        bool isPaused = false;
        std::optional<Instant> absentSince;
    };

    [[nodiscard]] static PartitionList emptyList() {
        return {rd_kafka_topic_partition_list_new(1), rd_kafka_topic_partition_list_destroy};
    }

    [[nodiscard]] PartitionList listOf(int number) const {
        PartitionList list = emptyList();
        rd_kafka_topic_partition_list_add(list.get(), m_topics.topicOf(number).c_str(), m_topics.partitionOf(number));
        return list;
    }

    bool take(Inbox& inbox, int timeoutMs) {
        const std::unique_ptr<rd_kafka_message_t, void (*)(rd_kafka_message_t*)> message{
            rd_kafka_consumer_poll(m_client.get(), timeoutMs), rd_kafka_message_destroy};
        if (const std::optional<Time> lastEnd = std::exchange(m_resumedAt, {}))
            inbox.resume(*lastEnd);
        // New partitions join before old ones leave, so that the clock never runs free between them.
        if (m_assigned != m_announced) {
            for (const int partition : m_assigned)
                inbox.setPartition(partition, true);
            for (const int partition : std::exchange(m_announced, m_assigned))
                if (!m_assigned.contains(partition))
                    inbox.setPartition(partition, false);
            m_healthy = false;
        }
        if (const rd_kafka_resp_err_t fault = std::exchange(m_fault, RD_KAFKA_RESP_ERR_NO_ERROR))
            showFault(fault, inbox);
        if (!message)
            return false;
        if (message->err && message->err != RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            showFault(message->err, inbox);
            return false;
        }
        m_everHealthy = true;
        if (!std::exchange(m_healthy, true))
            inbox.setState(LinkState::Connected, "reading " + countOf(m_assigned.size(), "partition"));

        const int number = m_topics.numberOf(rd_kafka_topic_name(message->rkt), message->partition);
        Partition& partition = m_partitions[number];
        if (partition.next && message->offset > *partition.next)
            checkForLoss(number, partition);
        partition.isAtEnd = message->err != RD_KAFKA_RESP_ERR_NO_ERROR;
        partition.next = message->offset + !partition.isAtEnd;
        if (const std::int64_t stamp = rd_kafka_message_timestamp(message.get(), nullptr); !partition.isAtEnd)
            inbox.addMessage(
                {.payload = {static_cast<const char*>(message->payload), message->len},
                 .topic = m_topics.topicOf(number),
                 .partition = number,
                 .stamp = stamp > 0 && stamp < std::int64_t{1} << 47 ? std::optional{Time{1ms * stamp}} : std::nullopt,
                 .nextOffset = m_hasGroup ? partition.next : std::nullopt});
        return true;
    }

    /// Compaction and transactions leave gaps between offsets too, but none before the start of the log.
    void checkForLoss(int number, const Partition& partition) {
        std::int64_t first = -1, end = -1;
        const char* topic = m_topics.topicOf(number).c_str();
        rd_kafka_get_watermark_offsets(m_client.get(), topic, m_topics.partitionOf(number), &first, &end);
        if (first < 0)
            rd_kafka_query_watermark_offsets(m_client.get(), topic, m_topics.partitionOf(number), &first, &end, 2000);
        if (first <= *partition.next)
            return;
        m_lost += std::uint64_t(first - *partition.next);
        m_lostAt = std::chrono::steady_clock::now();
    }

    void review(const std::map<int, PartitionStatistics>& statistics, Inbox& inbox) {
        const Instant now = std::chrono::steady_clock::now();
        std::vector<std::string> unreachable, taken;
        for (const auto& [number, known] : m_hasJoined ? statistics : std::map<int, PartitionStatistics>{}) {
            Partition& partition = m_partitions[number];
            const bool isOwn = m_assigned.contains(number),
                       isThere = isOwn && (known.isReachable || partition.isPaused);
            partition.absentSince = isThere ? std::nullopt : std::optional{partition.absentSince.value_or(now)};
            if (partition.absentSince && now - *partition.absentSince >= handover)
                (isOwn ? unreachable : taken).push_back(m_topics.nameOf(number));
            if (isOwn && partition.isAtEnd && known.isFresh && !m_isRebalancing && known.end <= partition.next)
                inbox.reachEnd(number);
        }
        const auto nameOfAll = [](const std::vector<std::string>& numbers) {
            return numbers.empty() ? "all partitions"
                                   : (numbers.size() == 1 ? "partition " : "partitions ") + join(numbers);
        };
        inbox.setGap("its leaders",
                     unreachable.empty()
                         ? ""
                         : nameOfAll(unreachable) +
                               " cannot be reached, so readings are missing and the windows wait for them");
        inbox.setGap("its group", taken.empty() && !(m_hasJoined && m_hasGroup && m_assigned.empty())
                                      ? ""
                                      : "another member reads " + nameOfAll(taken) +
                                            ", so readings are on no map here; give each monitor a --group of its own");
        m_lost = now - m_lostAt < lossReported ? m_lost : 0;
        inbox.setGap(
            "its retention",
            m_lost == 0
                ? ""
                : "the broker deleted " + countOf(m_lost, "message") +
                      " before isofield read them, so a hazard may have been missed; lengthen the topic's retention");
    }

    /// Each offset's metadata is the end of the last window, which tells a restart which windows it can give whole.
    void commit(bool waits) {
        const PartitionList list = emptyList();
        const std::string lastEnd = std::to_string(m_lastEnd.time_since_epoch().count());
        for (const int number : m_assigned)
            if (const std::optional<std::int64_t> used = m_partitions[number].used) {
                rd_kafka_topic_partition_t& each = *rd_kafka_topic_partition_list_add(
                    list.get(), m_topics.topicOf(number).c_str(), m_topics.partitionOf(number));
                each.offset = *used;
                each.metadata = strdup(lastEnd.c_str()); // the list frees it
                each.metadata_size = lastEnd.size();
            }
        if (list->cnt > 0)
            rd_kafka_commit(m_client.get(), list.get(), !waits);
    }

    void grant(const Inbox::Wishes& wishes) {
        m_lastEnd = wishes.lastEnd;
        for (const auto& [number, offset] : wishes.used)
            m_partitions[number].used = offset;
        for (const int number : m_assigned)
            if (const bool pauses = wishes.paused.contains(number);
                std::exchange(m_partitions[number].isPaused, pauses) != pauses)
                (pauses ? rd_kafka_pause_partitions : rd_kafka_resume_partitions)(m_client.get(), listOf(number).get());
    }

    void showFault(rd_kafka_resp_err_t fault, Inbox& inbox) {
        const bool refused = fault == RD_KAFKA_RESP_ERR__AUTHENTICATION || fault == RD_KAFKA_RESP_ERR__SSL ||
                             fault == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
                             fault == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED;
        if ((refused && !m_everHealthy) || fault == RD_KAFKA_RESP_ERR__FATAL)
            throw IoError{m_address.name, reasonFor(fault), "check the user, the password, --group and --ca-file"};

        m_healthy = false;
        inbox.setState(LinkState::Retrying, reasonFor(fault));
    }

    /// A partition goes on where this run has got to, which is further than what it has committed.
    void resume(rd_kafka_t* client, rd_kafka_topic_partition_list_t& list) {
        const std::span partitions{list.elems, std::size_t(list.cnt)};
        const auto isNew = [&](const rd_kafka_topic_partition_t& each) {
            return !m_partitions[m_topics.numberOf(each.topic, each.partition)].next;
        };
        if (m_hasGroup && std::any_of(partitions.begin(), partitions.end(), isNew))
            rd_kafka_committed(client, &list, 5000);
        for (rd_kafka_topic_partition_t& each : partitions) {
            const int number = m_topics.numberOf(each.topic, each.partition);
            Partition& partition = m_partitions[number];
            if (!partition.next && each.offset >= 0) {
                partition.next = each.offset;
                if (const auto micros = parseNumber({static_cast<const char*>(each.metadata), each.metadata_size}))
                    m_resumedAt = std::max(m_resumedAt, std::optional{Time{Duration{std::llround(*micros)}}});
            }
            each.offset = partition.next.value_or(RD_KAFKA_OFFSET_INVALID);
            partition.isAtEnd = false;
            m_assigned.insert(number);
        }
    }

    void rebalance(rd_kafka_t* client, bool gains, rd_kafka_topic_partition_list_t& list) {
        const bool stepwise = std::string_view{rd_kafka_rebalance_protocol(client)} == "COOPERATIVE";
        // An eager rebalance takes all partitions away, and then says what is left.
        if (gains && !stepwise)
            m_assigned.clear();
        if (gains)
            resume(client, list);
        for (const rd_kafka_topic_partition_t& each :
             std::span{list.elems, std::size_t(stepwise && !gains ? list.cnt : 0)})
            m_assigned.erase(m_topics.numberOf(each.topic, each.partition));
        m_hasJoined = m_hasJoined || gains;
        m_isRebalancing = !gains && !stepwise;
        if (!stepwise)
            rd_kafka_assign(client, gains ? &list : nullptr);
        else if (rd_kafka_error_t* fault =
                     (gains ? rd_kafka_incremental_assign : rd_kafka_incremental_unassign)(client, &list))
            rd_kafka_error_destroy(fault);
    }

    Address m_address;
    KafkaTopics m_topics;
    bool m_hasGroup;
    std::map<int, Partition> m_partitions;
    std::set<int> m_assigned;
    std::set<int> m_announced;
    std::string m_statistics; // not yet reviewed
    std::uint64_t m_lost = 0; // messages, lately
    Instant m_lostAt;
    Instant m_committedAt;
    Time m_lastEnd = dawnOfTime;
    std::optional<Time> m_resumedAt; // an earlier run's last end, not yet passed on
    rd_kafka_resp_err_t m_fault = RD_KAFKA_RESP_ERR_NO_ERROR;
    bool m_hasJoined = false;
    bool m_isRebalancing = false;
    bool m_healthy = false;
    bool m_everHealthy = false;
    KafkaClient m_client{nullptr, rd_kafka_destroy};
};

} // namespace

std::unique_ptr<Receiver> consumeKafka(const Address& address, const LinkOptions& options) {
    return std::make_unique<KafkaConsumer>(address, options);
}

} // namespace isofield
