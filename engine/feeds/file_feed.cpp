#include "engine/feeds/file_feed.h"

#include "engine/core/text.h"
#include "engine/core/text_file.h"
#include "engine/feeds/csv_records.h"
#include "engine/feeds/csv_rows.h"
#include "engine/feeds/spool.h"
#include "engine/feeds/value_census.h"

#include <utility>

namespace isofield {
namespace {

constexpr std::size_t pieceBytes = std::size_t{512} << 10;
constexpr std::size_t blockBytes = 16 * pieceBytes;

class FileFeed final : public Feed {
public:
    [[nodiscard]] const FeedInfo& info() const override { return description; }
    [[nodiscard]] const SensorNames& names() const override { return sensorNames; }
    [[nodiscard]] std::unique_ptr<BatchCursor> read(Time after) const override { return spool.read(after); }
    [[nodiscard]] std::uint64_t countUpTo(Time time) const override { return spool.countUpTo(time); }
    [[nodiscard]] RowCounts rows(Time) const override { return counts; }

    FeedInfo description;
    SensorNames sensorNames;
    Spool spool;
    RowCounts counts;
};

/// Places where records start, about a piece apart, from `begin` to the first at or after `limit`.
std::vector<std::size_t> cutIntoPieces(std::string_view text, std::size_t begin, std::size_t limit, char delimiter) {
    std::vector<std::size_t> cuts{begin};
    while (cuts.back() < limit) {
        const std::size_t from = cuts.back(), to = text.find('\n', std::min(from + pieceBytes, limit) - 1) + 1;
        CsvRecords records{text, delimiter,
                           text.substr(from, to - from).find('"') == std::string_view::npos ? to : from};
        while (records.offset() < to) // a line break in quotes ends no record
            records.next();
        cuts.push_back(records.offset());
    }
    return cuts;
}

class Loader {
public:
    Loader(const std::vector<std::string>& paths, const ReadOptions& options, const Workers& workers,
           const LoadListener& listener)
        : m_paths{paths}, m_options{options}, m_workers{workers}, m_listener{listener}, m_census(workers.threads()) {
        for (const std::string& path : paths) {
            std::error_code unknown;
            const std::uintmax_t bytes = std::filesystem::file_size(path, unknown);
            m_totalBytes += unknown ? 0 : bytes;
        }
    }

    std::shared_ptr<const Feed> load() {
        for (const std::string& path : m_paths)
            loadFile(path);
        m_feed->spool.seal();
        const RowCounts& counts = m_feed->counts;
        if (m_feed->spool.empty())
            throw IoError{m_paths[0],
                          counts.rows() == 0 ? "there are no rows below the header"
                                             : "no row can be used: " + formatCount(counts.rejected) + " rejected, " +
                                                   formatCount(counts.missing) + " without a value",
                          m_rejects.empty() ? "check the file, and --value" : "the first is " + m_rejects[0]};
        for (const std::string& reject : m_rejects)
            m_listener.notice({Notice::Level::Note, printable(reject)});
        if (counts.rejected > 0)
            warn(countOf(counts.rejected, "row") + " of " + formatCount(counts.rows()) +
                 " rejected, and left out of the map");
        describe();
        warnOfSuspectTimes();
        return m_feed;
    }

private:
    void warn(const std::string& text) const { m_listener.notice({Notice::Level::Warning, printable(text)}); }

    void loadFile(const std::string& path) {
        TextFile file{path};
        std::string text;
        bool more = file.readLines(text, blockBytes);
        const CsvLayout layout = guessLayout(path, text, m_options, [&](const Notice& notice) {
            if (&path == m_paths.data() || notice.level == Notice::Level::Warning)
                m_listener.notice(notice);
        });
        if (!layout.unit.empty() && !layout.unitColumn)
            m_units.insert(layout.unit);

        std::size_t begin = layout.dataOffset, line = layout.linesBefore;
        for (std::string following;; text.swap(following), begin = 0) {
            // A record may span lines, so the last ones wait for the text that follows them.
            const std::size_t limit = text.size() - (more ? std::min(text.size(), TextFile::longestLine + 2) : 0);
            const std::vector<std::size_t> cuts = cutIntoPieces(text, begin, limit, layout.delimiter);
            std::vector<ParsedRows> pieces(cuts.size() - 1);
            const bool last = !more;
            m_workers.parallelFor(pieces.size() + 1, [&](std::size_t task, unsigned worker) {
                if (task == 0) { // one thread reads on while the others start parsing
                    more = more && file.readLines(following.assign(text, cuts.back()), blockBytes);
                    return;
                }
                const std::size_t i = task - 1;
                pieces[i] = parseRows(text, cuts[i], cuts[i + 1], layout, m_options, m_feed->sensorNames);
                ReadingBatch readings = std::move(pieces[i].readings);
                readings.sortByTime();
                m_census[worker].add(readings.value);
                m_feed->spool.add(readings);
            });
            for (const ParsedRows& piece : pieces) {
                tally(piece, path, line);
                line += piece.lines;
            }
            const double share =
                double(m_doneBytes + file.bytesRead()) / double(std::max<std::uint64_t>(m_totalBytes, 1));
            m_listener.progress(m_feed->counts, share <= 1 ? std::optional{share} : std::nullopt);
            if (last)
                break;
        }
        m_doneBytes += file.bytesRead();
    }

    void tally(const ParsedRows& piece, const std::string& path, std::size_t linesBefore) {
        RowCounts& counts = m_feed->counts;
        for (std::size_t i = 0; i < piece.rejects.size() && counts.rejected + i < ParsedRows::mostExamples; ++i)
            m_rejects.push_back(path + ":" + std::to_string(linesBefore + piece.rejects[i].line) + ": " +
                                piece.rejects[i].reason);
        if (piece.swallowingLine && !std::exchange(m_warnedOfQuotes, true))
            warn(path + ":" + std::to_string(linesBefore + *piece.swallowingLine) +
                 ": a quoted field runs over lines that look like rows, and they are not read as such; if its quote is "
                 "a stray one, remove it");
        counts.used += piece.counts.used;
        counts.rejected += piece.counts.rejected;
        counts.missing += piece.counts.missing;
        for (const std::string& unit : piece.units)
            if (m_units.size() < ParsedRows::mostExamples)
                m_units.insert(asUtf8(unit));
    }

    void describe() {
        FeedInfo& info = m_feed->description;
        info.crs = m_options.crs.value_or(Crs{});
        info.first = m_feed->spool.first();
        info.last = m_feed->spool.last();
        info.expectedReadings = double(m_feed->counts.used);

        Scene& scene = info.scene;
        scene.title = std::filesystem::path{m_paths[0]}.filename().string();
        if (m_paths.size() > 1)
            scene.title += " and " + countOf(m_paths.size() - 1, "more file");
        if (!m_options.timezone.empty())
            scene.zone = TimeZone::named(m_options.timezone).value();
        // Once scaled, the values are no longer in the file's unit.
        scene.unit = m_options.unit.value_or(m_units.size() == 1 && m_options.scale == 1 ? *m_units.begin() : "");
        if (m_units.size() > 1)
            warn("the values are in different units (" + join({m_units.begin(), m_units.end()}) +
                 ") but are mapped as one; keep the rows of one unit");
        for (std::size_t worker = 1; worker < m_census.size(); ++worker)
            m_census[0].add(m_census[worker]);
        scene.range = m_census[0].range();
    }

    /// Other ways to write a date are numbers too.
    void warnOfSuspectTimes() const {
        const auto allWithin = [&](double first, double last) {
            return toSeconds(m_feed->spool.first().time_since_epoch()) >= first &&
                   toSeconds(m_feed->spool.last().time_since_epoch()) <= last;
        };
        if (allWithin(25'000, 60'000) || allWithin(19'000'101, 21'001'231) || allWithin(1'970'010'100, 2'100'123'124))
            warn("the times are read as Unix seconds, from " + formatTime(m_feed->spool.first()) +
                 ", but look like spreadsheet days, YYYYMMDD or YYYYMMDDHH; if they are, write them as "
                 "2011-03-15T09:00:00Z");
    }

    const std::vector<std::string>& m_paths;
    const ReadOptions& m_options;
    const Workers& m_workers;
    const LoadListener& m_listener;
    std::shared_ptr<FileFeed> m_feed = std::make_shared<FileFeed>();
    std::vector<ValueCensus> m_census; // for each worker
    std::set<std::string> m_units;
    std::vector<std::string> m_rejects;
    bool m_warnedOfQuotes = false;
    std::uint64_t m_totalBytes = 0;
    std::uint64_t m_doneBytes = 0;
};

} // namespace

std::shared_ptr<const Feed> openFiles(const std::vector<std::string>& paths, const ReadOptions& options,
                                      const Workers& workers, const LoadListener& listener) {
    return Loader{paths, options, workers, listener}.load();
}

} // namespace isofield
