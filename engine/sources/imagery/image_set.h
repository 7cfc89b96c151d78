#pragma once

#include "engine/model/live_options.h"
#include "engine/sources/imagery/folder_watch.h"
#include "engine/sources/imagery/image_feed.h"

#include "engine/io/formats/imagery/image_times.h"
#include <thread>

namespace isofield {

/// The bands that some image sources give, each as a stream. Folders that are followed go on adding to them.
class ImageSet {
public:
    /// For a followed folder, it waits for the first image. `notice` must then outlive it, and is called on any thread.
    /// Throws an Error if no image can be used.
    ImageSet(const std::vector<std::string>& sources, ReadOptions options, const LiveOptions& live,
             const Workers& workers, NoticeSink notice, std::shared_ptr<const Clock> clock = std::make_shared<Clock>());
    ~ImageSet();

    /// The bands, by names that a query can use as they stand.
    [[nodiscard]] const std::map<std::string, std::shared_ptr<ImageFeed>>& bands() const { return m_bands; }
    /// Throws UsageError if there are several.
    [[nodiscard]] std::shared_ptr<ImageFeed> onlyBand() const;

    [[nodiscard]] const std::string& title() const { return m_scene.title; }
    [[nodiscard]] bool isWatched() const { return !m_watches.empty(); }
    /// When the last scan came, once that is longer ago than `--stale`, or three intervals.
    [[nodiscard]] std::optional<Time> silentSince() const;
    /// Ends the streams of followed folders.
    void finish();

private:
    void openDemo(const ImageSource& source);
    [[nodiscard]] std::vector<RasterBandRef> list(const std::vector<ImageSource>& sources, const Workers& workers);
    void refuseBand(const ImageSource& source, const Workers& workers) const;
    [[nodiscard]] std::vector<RasterBandRef> look();
    void makeBands(const std::vector<RasterBandRef>& bandRefs);
    [[nodiscard]] ImageSchema schemaOf(const std::vector<const RasterBandRef*>& series, bool isAlone) const;
    void add(std::vector<RasterBandRef> bandRefs);
    void watch(const std::stop_token& stop);
    void warn(const std::string& text) const { m_notice({Notice::Level::Warning, text}); }

    ReadOptions m_options;
    NoticeSink m_notice;
    std::shared_ptr<const Clock> m_clock;
    Scene m_scene;
    std::map<std::string, std::shared_ptr<ImageFeed>> m_bands;
    std::map<std::string, std::shared_ptr<ImageFeed>>
        m_bySeriesKey;             // null for a series that appeared after the bands were made
    std::vector<NamedTime> m_lost; // the times of files that cannot be read
    std::size_t m_faults = 0;      // unusable files that no band has counted yet
    bool m_hasToldOfMisfit = false;

    std::vector<FolderWatch> m_watches;
    Duration m_stale{};
    std::atomic<Clock::Instant> m_lastHeard;
    std::atomic<Time> m_lastHeardUtc;
    std::jthread m_watcher;
};

} // namespace isofield
