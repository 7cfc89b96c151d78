#include "engine/sources/live/running_feed.h"

#include "engine/base/text.h"
#include "engine/model/tile_topics.h"
#include "engine/sources/memory_feed.h"
#include "engine/sources/record_feed.h"
#include "engine/sources/sources.h"

#include <utility>

namespace isofield {
namespace {

constexpr std::size_t windowsAhead = 2;
constexpr std::size_t enoughToFit = 1'000'000;

} // namespace

class RunningFeed::Subscription final : public WindowSource {
public:
    explicit Subscription(std::shared_ptr<WindowQueue> queue) : m_queue{std::move(queue)} {}
    ~Subscription() override { m_queue->close(); }

    bool isReady() override { return m_queue->isReady(); }

    std::optional<Window> next(const std::stop_token& stop) override {
        const auto window = m_queue->pop(stop);
        if (!window)
            m_reading.reset();
        return window ? std::optional{std::move(*window)} : std::nullopt;
    }

    /// Expires once the windows have been read to their end, or the subscription is destroyed.
    [[nodiscard]] std::weak_ptr<const void> reading() const { return m_reading; }

private:
    std::shared_ptr<WindowQueue> m_queue;
    std::shared_ptr<const void> m_reading = std::make_shared<bool>();
};

RunningFeed::RunningFeed(const std::vector<std::string>& sources, ReadOptions read, const LiveOptions& live,
                         const Workers& workers, LoadListener listener, std::shared_ptr<const Clock> clock)
    : m_clock{std::move(clock)}, m_notice{listener.notice}, m_recordingPath{live.record} {
    checkSources(sources, read);
    checkRecordingPath(live.record, sources);
    if (!read.stations.empty()) {
        m_stations = std::make_shared<const StationList>(read, m_notice);
        m_info.expectedPositions = m_stations->positions();
    }
    read.whereOnlyCounts = false; // a reading that is filtered must not move the clock
    m_onArrival = read.time == "arrival";
    m_run.columns = read.columns;
    m_run.valueName = read.value;
    m_info.live = true;
    m_info.crs = m_run.crs = read.crs.value_or(m_stations ? m_stations->crs() : Crs{});
    m_info.scene.title = titleOf(sources);
    m_info.scene.zone = read.zone();
    m_draft.findings.quantity = read.quantity.empty() ? quantityNamedBy(read.value) : read.quantity;
    m_info.scene.unit = m_run.unit = m_draft.findings.unit = read.unitIsProfiles ? "" : read.unit.value_or("");
    openSources(sources, read, live, workers, std::move(listener));
    if (!live.record.empty()) {
        std::vector<std::string> names(sources.size());
        std::transform(sources.begin(), sources.end(), names.begin(), withoutSecrets);
        const auto repeats = [](const std::string& source) {
            using enum Address::Scheme;
            const Address::Scheme scheme = parseAddress(source).scheme;
            return scheme != StandardInput && scheme != Tcp && scheme != Udp;
        };
        try {
            m_recorder.emplace(live.record, join(names, "\n"), m_names, m_notice);
            if (std::any_of(sources.begin(), sources.end(), repeats))
                m_recorder->skipRepeats(m_names);
            m_recorder->describe(m_run);
            m_recorder->setBudget(live.recordBudgetBytes);
        } catch (const IoError& error) {
            if (live.recordBudgetBytes == 0)
                throw;
            m_recorder.reset();
            m_notice({Notice::Level::Warning, std::string{"this feed is watched, but not recorded: "} + error.what()});
        }
    }

    m_survey.emplace(read, m_info.crs, m_stations, m_names, m_notice);
    m_sentinels.emplace(read, m_names, m_info.crs, [this] { return m_draft.findings.stations; });
    m_intake.emplace(m_kinds, live, m_info.crs, m_names, *m_clock, intakeListener());
    m_draft.standings.resize(m_sources.size());
    m_draft.rates.resize(m_sources.size());
    m_meters.resize(m_sources.size(), RateMeter{m_clock->now()});
    m_report = m_draft;
    m_lastHealthCheck = m_lastSurvey = m_lastPreview = m_clock->now();
    m_thread = std::thread{[this] { serve(); }};
    for (const auto& source : m_sources)
        source->start();
}

void RunningFeed::openSources(const std::vector<std::string>& sources, const ReadOptions& read, const LiveOptions& live,
                              const Workers& workers, LoadListener listener) {
    if (!listener.rejects && !read.rejects.empty())
        listener.rejects = std::make_shared<RejectLog>(read.rejects);
    const LiveSource::Surroundings surroundings{*m_clock, m_names,           read, m_stations, listener.rejects,
                                                m_notice, [this] { wake(); }};
    std::vector<std::string> files;
    for (const std::string& source : sources) {
        if (!isLive(source, read)) {
            files.push_back(source);
            continue;
        }
        Address address = parseAddress(source);
        if (const auto tiles = TileTopics::of(address))
            address.tileTopics = tiles->topicsWithin(live.reach);
        m_sources.push_back(std::make_unique<LiveSource>(address.name, openReceiver(address, live.link), surroundings));
        m_kinds.push_back({.period = address.scheme == Address::Scheme::Http ? live.link.poll : Duration{},
                           .replays = address.scheme == Address::Scheme::Kafka});
    }
    if (files.empty())
        return;
    ReadOptions ofFiles = read;
    ofFiles.follow = false;
    m_sources.push_back(std::make_unique<LiveSource>(openFeed(files, ofFiles, workers, listener), surroundings));
    m_kinds.push_back({.trusted = true});
}

RunningFeed::~RunningFeed() {
    RunningFeed::close();
    m_ending.request_stop();
    m_thread.join();
}

void RunningFeed::wake() const {
    const std::lock_guard lock{m_mutex};
    m_woken = true;
    m_changed.notify_all();
}

LiveSurvey::Findings RunningFeed::findings() const {
    const std::lock_guard lock{m_mutex};
    return m_report.findings;
}

std::unique_ptr<WindowSource> RunningFeed::windows(const std::vector<WindowSpec>& specs, const Crs& plane, Time) const {
    const auto queue = std::make_shared<WindowQueue>(windowsAhead);
    auto subscription = std::make_unique<Subscription>(queue);
    {
        const std::lock_guard lock{m_mutex};
        if (m_requests.windows) // the feed's thread never saw that request
            m_requests.windows->queue->close();
        m_requests.windows = {specs, plane, queue, !std::exchange(m_reader, subscription->reading()).expired(),
                              std::exchange(m_resumeAfter, {})};
        m_longestWindow = {};
        for (const WindowSpec& spec : specs)
            if (const auto* timed = std::get_if<TimeWindow>(&spec.shape))
                m_longestWindow = std::max(m_longestWindow, timed->size);
    }
    wake();
    return subscription;
}

bool RunningFeed::isLongEnough(Duration duration) const {
    return m_report.ended || m_report.kept >= enoughToFit ||
           (m_report.firstReading && m_clock->now() - *m_report.firstReading >= duration);
}

bool RunningFeed::hasListenedFor(Duration duration) const {
    const std::lock_guard lock{m_mutex};
    return isLongEnough(duration);
}

std::shared_ptr<const Feed> RunningFeed::sample() const {
    const LiveStatus now = status();
    if (now.ended && now.rows().used == 0)
        checkOutcome(false);
    FeedInfo info = m_info;
    info.live = !now.ended;
    std::unique_lock lock{m_working};
    ReadingBatch readings = m_intake->recent();
    lock.unlock();
    return feedOf(std::move(readings), std::move(info), m_names);
}

void RunningFeed::keep(std::size_t readings) {
    const std::lock_guard lock{m_working};
    m_intake->history().keep(readings);
}

void RunningFeed::setRecordingBudget(std::uint64_t bytes) {
    if (m_recorder && m_recorder->progress().budgetBytes > 0)
        m_recorder->setBudget(bytes);
}

LiveFeed::Kept RunningFeed::kept(const Workers& workers, Time from, Time to) const {
    FeedInfo info = m_info;
    info.live = false;
    info.scene.unit = unit();
    info.scene.quantity = quantity();
    info.scene.range = range();
    if (m_recorder)
        m_recorder->flush();
    const bool isRecorded = m_recorder && m_recorder->progress().lost == 0 && !m_recorder->progress().failing;

    const RecordingIndex::Part part =
        isRecorded ? m_recordingIndex.partOf(m_recordingPath, from, to) : RecordingIndex::Part{};
    std::vector<ReadingBatch> pages;
    std::unique_lock lock{m_working};
    if (!isRecorded)
        m_intake->history().forEachKept([&](const ReadingBatch& batch) { pages.push_back(batch); });
    const Time wholeAfter = isRecorded ? part.wholeAfter : m_intake->history().wholeAfter();
    const std::vector<SensorId> excluded = m_intake->excluded();
    const RecordedRun own = m_run;
    lock.unlock();

    const auto fill = [&](const std::function<void(ReadingBatch&)>& add) {
        const auto take = [&](ReadingBatch& batch) {
            workers.throwIfStopped();
            dropSensors(batch, excluded);
            add(batch);
        };
        for (ReadingBatch& page : pages) {
            take(page);
            page = {};
        }
        for (const auto& [after, through] : part.runs) // earlier runs count if they are of the same thing
            readBatches(
                m_recordingPath, m_names,
                [&](const RecordedRun& run, ReadingBatch& batch, double) {
                    if (run.crs == own.crs && (run.unit == own.unit || run.unit.empty() || own.unit.empty()) &&
                        run.valueName == own.valueName && !run.simulated && run.columns.size() <= own.columns.size() &&
                        std::equal(run.columns.begin(), run.columns.end(), own.columns.begin()))
                        take(batch);
                },
                after, through);
    };
    return {feedOf(fill, std::move(info), m_names, stations()), wholeAfter,
            part.isPartial ? std::optional{std::pair{part.earliest, part.keptAfter}} : std::nullopt};
}

LiveStatus RunningFeed::status() const {
    std::unique_lock lock{m_mutex};
    const Report report = m_report;
    lock.unlock();

    Time newest = dawnOfTime;
    for (const Intake::Standing& standing : report.standings)
        newest = std::max(newest, standing.newest.value_or(dawnOfTime));
    const Time present =
        abs(m_clock->utc() - newest) < std::chrono::days{1} ? std::max(m_clock->utc(), newest) : newest;

    LiveStatus status{{}, report.silentSince, report.ended, {}};
    for (std::size_t i = 0; i < m_sources.size(); ++i) {
        SourceStatus& source = status.sources.emplace_back(m_sources[i]->log().status());
        const Intake::Standing& standing = report.standings[i];
        source.rows += standing.rows;
        source.held = standing.held;
        source.stale = standing.stale;
        source.rowsPerSecond = report.ended ? 0 : report.rates[i];
        if (standing.newest)
            source.lag = present - *standing.newest;
    }
    if (m_recorder) {
        const Recorder::Progress done = m_recorder->progress();
        status.recording = {m_recordingPath, done.kept,        done.failing, done.lost,
                            done.bytes,      done.budgetBytes, done.hasPast};
    }
    return status;
}

void RunningFeed::setReading(const ReadOptions& options) {
    for (const auto& source : m_sources)
        source->setReading(options);
    {
        const std::lock_guard lock{m_mutex};
        m_requests.reading = options;
    }
    wake();
}

void RunningFeed::setSettings(const std::map<std::string, std::string>& settings) {
    {
        const std::lock_guard lock{m_mutex};
        m_requests.settings = settings;
    }
    wake();
}

void RunningFeed::acknowledge(Time start, Time end) {
    std::unique_lock lock{m_mutex};
    const Time used = std::min(start - Duration{m_longestWindow == Duration{}}, end - m_longestWindow);
    if (m_resumeAfter)
        m_resumeAfter = end;
    lock.unlock();
    for (const auto& source : m_sources)
        source->acknowledge(used, end);
}

void RunningFeed::resumeAfter(Time time) {
    const std::lock_guard lock{m_mutex};
    m_resumeAfter = time;
}

void RunningFeed::finish() {
    for (const auto& source : m_sources)
        source->stop();
}

void RunningFeed::close() {
    RunningFeed::finish();
    m_closing.request_stop();
    std::unique_lock lock{m_mutex};
    m_changed.wait(lock, [&] { return m_report.ended; });
    lock.unlock();
    if (m_recorder)
        m_recorder->flush();
}

void RunningFeed::checkOutcome(bool interrupted) const {
    std::unique_lock lock{m_mutex};
    if (m_report.failure)
        std::rethrow_exception(m_report.failure);
    lock.unlock();
    const LiveStatus now = status();
    const RowCounts counts = now.rows();
    if (counts.used > 0 || interrupted)
        return;
    if (counts.rows() == 0)
        throw IoError{m_info.scene.title, "it ended with no rows of readings", "check what sends them"};
    std::string remedy = counts.missing ? "check the feed, and --value" : "check --filter, --exclude and any WHERE";
    for (const SourceStatus& source : now.sources)
        if (!source.reasons.empty())
            remedy = source.reasons.front();
    if (now.sources[0].name == parseAddress("-").name)
        remedy += " (to read a pipe as a file of any format, name it as /dev/stdin)";
    throw IoError{m_info.scene.title, "no row can be used: " + describeUnused(counts), remedy};
}

std::shared_ptr<LiveFeed> openLiveFeed(const std::vector<std::string>& sources, const ReadOptions& read,
                                       const LiveOptions& live, const Workers& workers, LoadListener listener,
                                       std::shared_ptr<const Clock> clock) {
    return std::make_shared<RunningFeed>(sources, read, live, workers, std::move(listener), std::move(clock));
}

} // namespace isofield
