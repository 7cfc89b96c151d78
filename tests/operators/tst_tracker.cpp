#include "engine/base/text.h"
#include "engine/io/formats/writers/json_lines.h"
#include "engine/operators/raster/cells.h"
#include "engine/operators/regions/regions.h"
#include "engine/operators/regions/tracker.h"
#include "tests/suites.h"
#include "tests/support/made_image.h"
#include "tests/support/query_job.h"
#include "tests/support/scratch_folder.h"

namespace isofield::tracker_suite {

using namespace std::chrono_literals;

namespace {

/// Frames of 1 km cells an hour apart, drawn as text: '#' passes, '?' has no data, and '/' starts a row.
struct Film {
    /// Its regions' ids, its events and then its unobserved regions.
    std::string next(const std::string& picture, bool preview = false, bool again = false) {
        const std::vector<std::string> rows = split(picture, '/');
        const Grid grid{Crs::equalAreaAt({10, 50}), 0, 0, 1000, int(rows[0].size()), int(rows.size())};
        frame = {};
        frame.number = again ? number - 1 : preview ? number : number++;
        frame.preview = preview;
        frame.end = Time{1h * frame.number};
        frame.condition.above = 0;
        frame.field = painted(grid, [&](int column, int row) {
            const char cell = rows[std::size_t(row)][std::size_t(column)];
            return cell == '?' ? noData : float(cell == '#');
        });
        frame.passing = cellsPassing(frame.field, frame.condition);
        const Labelling labelling = labelRegions(frame.passing, grid);
        frame.regions = findRegions(frame, labelling, Ground{grid}, false);
        tracker.follow(frame, labelling, {[&](Cell cell) { return !isNoData(frame.field.at(cell)); }}, minAreaKm2);
        std::string text;
        for (const Region& region : frame.regions)
            text.append(std::to_string(region.id)).append(" ");
        for (const RegionEvent& event : frame.events) {
            text.append(regionEventNames[int(event.kind)]).append(":").append(std::to_string(event.id));
            for (const int other : event.others)
                text.append(",").append(std::to_string(other));
            text += " ";
        }
        for (const Region& region : frame.unobserved)
            text.append("?").append(std::to_string(region.id)).append(" ");
        return std::string{trimmed(text)};
    }

    double minAreaKm2 = 0;
    Tracker tracker{};
    Frame frame{};
    std::size_t number = 0;
};

} // namespace

class TestTracker : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theLargestPartKeepsTheId() {
        Film film;
        QCOMPARE(film.next("######...."), "1 appear:1");
        QCOMPARE(film.next("#.####..#."), "2 1 3 split:1,2 appear:3");
        QCOMPARE(film.next("..#######."), "1 merge:1,3 vanish:2");
        QCOMPARE(film.frame.regions[0].age, 2h);
        QCOMPARE(film.next("##........"), "4 appear:4 vanish:1");
    }

    void aRegionHasASpeedAHeadingAndAGrowth() {
        Film film;
        film.next("..../###./###./....");
        QVERIFY(!film.frame.regions[0].metresPerSecond && !film.frame.regions[0].growthKm2PerHour);
        film.next(".###/.###/..../....");
        const Region moved = film.frame.regions[0];
        QVERIFY(std::abs(*moved.metresPerSecond - std::sqrt(2) / 3.6) < 1e-3 &&
                std::abs(*moved.headingDegrees - 45) < 0.2);
        film.next(".###/.###/.###/.###");
        QVERIFY(std::abs(*film.frame.regions[0].growthKm2PerHour - 6) < 1e-3 &&
                std::abs(*film.frame.regions[0].headingDegrees - 180) < 0.2);
        film.next(".###/.###/..../.###");
        QVERIFY(!film.frame.regions[0].metresPerSecond);
    }

    void aRegionThatLosesItsDataIsUnobserved() {
        Film film;
        film.next("##..##");
        QCOMPARE(film.next("??..??"), "?1 ?2");
        QCOMPARE(film.next("??...."), "vanish:2 ?1");
        QCOMPARE(film.next(".##..."), "1");
        QVERIFY(film.frame.regions[0].age == 3h && !film.frame.regions[0].metresPerSecond);
    }

    void specksAreInNoEvent() {
        Film film{2.5};
        QCOMPARE(film.next("####..#.#"), "1 2 3 appear:1");
        QCOMPARE(film.next("#.###.###"), "4 1 2 appear:2");
        QCOMPARE(film.next("..#...###"), "1 2");
        QCOMPARE(film.next("......###"), "2 vanish:1");
    }

    void previewsAndSecondLooksLeaveNoTrace() {
        Film film;
        film.next("#....");
        QCOMPARE(film.next("..#.#", true), "2 3 appear:2 appear:3 vanish:1");
        QCOMPARE(film.next("#...#"), "1 2 appear:2");
        QCOMPARE(film.next("#.#..", false, true), "1 2 appear:2");
        QCOMPARE(film.next("#.#.."), "1 2");
    }

    void deadStationsDoNotMakeARegionVanishWhateverIsAskedFor() {
        const ScratchFolder folder;
        // "far" has no neighbour, and "near" has a clean one that fills in for it.
        const std::string path = folder.write(
            "feed.csv",
            "id,time,x,y,value\nfar,60,500500,4000500,9\nnear,60,590500,4000500,9\nclean,60,591500,4000500,1\n"
            "clean,120,591500,4000500,1\nnear,180,590500,4000500,1\nclean,180,591500,4000500,1\n");
        const Options options{{"source-crs", "EPSG:32654"},
                              {"extent", "499000,3999000,595000,4002000"},
                              {"cell", "1km"},
                              {"radius", "1500"},
                              {"window", "1min"},
                              {"above", "5"}};
        for (const bool everyCell : {false, true}) {
            const QueryJob job{{{{defaultStream, {path}}}}, options, {.everyCell = everyCell}};
            QCOMPARE(job.frames.at(1)->unobserved.size(), 2);
            QVERIFY(job.frames[1]->events.empty());
            VERIFY_HAS(QString::fromStdString(frameLine(*job.frames.at(2), false)),
                       R"("events":[{"kind":"vanish","id":2,"others":[]}],"unobserved":[{"id":1,)");
        }
    }
};

const bool registered = registerSuite<TestTracker>("tracker");

} // namespace isofield::tracker_suite

#include "tst_tracker.moc"
