#include "engine/base/text.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/program.h"
#include "tests/suites.h"
#include "tests/support/query_job.h"
#include "tests/support/scratch_folder.h"

namespace isofield::sentinels_suite {

namespace {

/// Twelve stations in a row, of which each minute's string gives the values; those that it leaves out read 10.
std::string rowsOf(const std::vector<std::string>& minutes) {
    std::string rows = "id,time,lon,lat,value\n";
    for (std::size_t minute = 0; minute < minutes.size(); ++minute) {
        std::vector<std::string> values = split(minutes[minute], ' ');
        values.resize(12, "10");
        for (std::size_t i = 0; i < values.size(); ++i)
            rows += join({"s" + std::to_string(i), std::to_string(60 * minute + 60),
                          formatNumber(10 + 0.01 * double(i)), "45", values[i] + "\n"},
                         ",");
    }
    return rows;
}

} // namespace

class TestSentinels : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCodeIsMissingUnlessRealValuesComeNear_data() {
        QTest::addColumn<QString>("minutes");
        QTest::addColumn<QString>("option");
        QTest::addColumn<int>("missing");
        const auto row = [](const char* title, const char* minutes, int missing,
                            const char* option = "--sentinels=on") {
            QTest::newRow(title) << minutes << option << missing;
        };
        row("a low code", "10|-999|-999|10", 2);
        row("a high code", "10|9999|10", 1);
        row("from the first row on", "-9999 -999.9 65535", 3);
        row("scaled", "10|-999|10", 1, "--scale=0.001");
        row("off", "10|-999|9999", 0, "--sentinels=off");
        row("a sensor that climbs to its limit and stays", "400|700|999.9|999.9|999.9|999.9|999.9|999.9|999.9|999.9",
            0);
        row("long after its own high value", "700|1|1|1|1|1|1|999.9", 1);
        row("beside a high neighbour", "10|10|9999 8000", 0);
        row("radio levels", "-95|-99|-101", 0);
        row("999 is a number", "10|999", 0);
    }
    void aCodeIsMissingUnlessRealValuesComeNear() {
        QFETCH(QString, minutes);
        QFETCH(QString, option);
        QFETCH(int, missing);
        const ScratchFolder folder;
        const std::string rows = rowsOf(split(minutes.toStdString(), '|'));
        for (const QString& source : {QString::fromStdString(folder.write("feed.csv", rows)), QString{"-"}}) {
            Program run{{"run", source, option, "--size=16", "--window=1min"}};
            run.process.write(rows.c_str());
            run.process.closeWriteChannel();
            QCOMPARE(run.finish(), 0);
            QCOMPARE(run.lines().back()["missing"].toInt(), missing);
            QCOMPARE(run.lines().back()["rows"].toInt(), 12 * (minutes.count('|') + 1));
            QCOMPARE(run.err.contains("from 's0'"), missing > 0);
        }
    }

    void aHighValueFarAwayVouchesForNoCode() {
        const ScratchFolder folder;
        const QueryJob job{
            {{{defaultStream, {folder.write("feed.csv", rowsOf({"10", "10", "9999 1 1 1 1 1 1 1 1 1 1 8000"}))}}}},
            {{"size", "16"}}};
        QCOMPARE(job.rows.missing, 1);
        VERIFY_HAS(QString::fromStdString(join(job.warnings)),
                   "1 value of 9999, from 's0', is taken as a code for a missing reading");
    }

    void theOrderOfAFilesRowsMakesNoDifference() {
        std::vector<std::string> lines =
            split(rowsOf({"700", "999.9 -999", "999.9 1 1 1 1 1 1 1 1 1 1 999.9", "1"}), '\n');
        SeededRng rng{1};
        for (int round = 0; round < 4; ++round) {
            const ScratchFolder folder;
            QCOMPARE(QueryJob({{{defaultStream, {folder.write("feed.csv", join(lines, "\n"))}}}}, {{"size", "16"}})
                         .rows.missing,
                     2);
            for (std::size_t i = 2; i < lines.size(); ++i)
                std::swap(lines[i], lines[1 + std::size_t(rng.uniform() * double(i))]);
        }
    }

    void aCodeInOneColumnCostsNoOther() {
        const ScratchFolder folder;
        const QueryJob job{
            {{{defaultStream,
               {folder.write(
                   "feed.csv",
                   "id,time,lon,lat,heat,wind\na,60,10,45,-999,3\nb,60,10.1,45,20,9999\nc,60,10.2,45,-999,-999\n")}}},
             {"SELECT ST-IDW(loc, heat) AS h, ST-IDW(loc, wind) AS w FROM sensors"}},
            {{"size", "16"}}};
        QCOMPARE(job.rows.used, 2);
        QCOMPARE(job.rows.missing, 1);
        for (const auto& [frame, wanted] : {std::pair{job.frames.at(0), 20.0F}, {job.frames.at(1), 3.0F}})
            QVERIFY(std::ranges::all_of(frame->field.cells(), [value = wanted](float cell) {
                return std::isnan(cell) || std::abs(cell - value) < 1e-4;
            }));
    }
};

const bool registered = registerSuite<TestSentinels>("sentinels");

} // namespace isofield::sentinels_suite

#include "tst_sentinels.moc"
