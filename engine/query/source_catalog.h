#pragma once

#include "engine/model/plan/stream_windows.h"
#include "engine/model/query_spec.h"
#include "engine/model/stream_schema.h"
#include "engine/query/image_streams.h"
#include "engine/sources/live/live_feed.h"

#include <utility>

namespace isofield {

/// The sources of a job that go on as time does. Threads may share a copy.
struct LiveSources {
    std::vector<std::shared_ptr<LiveFeed>> feeds;
    std::vector<std::shared_ptr<ImageSet>> folders;

    [[nodiscard]] bool empty() const { return feeds.empty() && folders.empty(); }
    /// All of them as one status: a silent stream makes the map doubtful, whatever the others do. Nullopt if empty.
    [[nodiscard]] std::optional<LiveStatus> status() const;
    struct Freshness {
        /// The feed is silent, or has ended.
        bool stale = false;
        /// How far its newest reading is behind the present.
        Duration lag{};
    };
    [[nodiscard]] std::map<const Feed*, Freshness> freshness() const;
    /// Stops receiving. What has arrived is used, and the open windows are the last.
    void finish() const;
    /// Finishes, and waits until the counts and the recording are final.
    void close() const;
};

/// The streams of a job, and the feeds that are open on them. One thread at a time. Its calls throw an Error.
class SourceCatalog {
public:
    using Sources = std::map<std::string, std::vector<std::string>>;

    explicit SourceCatalog(std::shared_ptr<const Clock> clock) : m_clock{std::move(clock)} {}

    /// Tells images from readings, and opens the images. The same streams as before change nothing.
    void declare(const Sources& streams, const Settings& settings, const Workers& workers, const NoticeSink& notice);

    // These calls follow `declare`.

    /// The sources of the streams of readings.
    [[nodiscard]] const Sources& sensors() const { return m_sensors; }
    [[nodiscard]] const ImageStreams& images() const { return *m_images; }
    /// The names of the image streams, without second names.
    [[nodiscard]] std::vector<std::string> bands() const;
    [[nodiscard]] const StreamSchema& schemaOf(const std::string& stream, const ReadOptions& options,
                                               const Workers& workers);
    /// The columns of the open streams, as far as they are known.
    [[nodiscard]] std::vector<std::string> columnNames(const Workers& workers);

    /// Opens a stream of readings. If it is open with other options, a file is read again, and a live feed takes them
    /// for its rows from now on.
    void open(const ReadSensors& read, const LiveOptions& live, const Workers& workers, LoadListener listener);
    /// Makes these the image streams among `feeds`.
    void useBands(const std::vector<std::string>& names);
    /// The feed that a further query reads, which leaves the job's own feeds as they are. A file is read again if no
    /// feed in use has the query's columns, and a live feed gains them.
    [[nodiscard]] std::shared_ptr<const Feed> feedFor(const ReadSensors& read, const Workers& workers);

    [[nodiscard]] const Feeds& feeds() const { return m_feeds; }
    /// How a stream of readings is read; null unless it is open.
    [[nodiscard]] const ReadOptions* readingOf(const std::string& stream) const;
    [[nodiscard]] LiveSources live() const;

private:
    struct OpenStream {
        ReadOptions options;
        std::shared_ptr<LiveFeed> live{};
        /// The texts of the notices of its latest reading.
        std::set<std::string> said{};
    };
    /// A file as some query reads it.
    struct Variant {
        std::string stream;
        ReadOptions options;
        std::weak_ptr<const Feed> feed;
    };

    std::shared_ptr<const Clock> m_clock;
    Sources m_declared;
    Sources m_sensors;
    std::shared_ptr<const ImageStreams> m_images;
    std::map<std::string, StreamSchema> m_schemas;
    std::map<std::string, OpenStream> m_open;
    std::vector<Variant> m_variants;
    std::shared_ptr<RejectLog> m_rejects;
    Feeds m_feeds;
    std::vector<std::shared_ptr<LiveFeed>> m_live; // in the order of opening
};

} // namespace isofield
