#include "engine/base/text.h"
#include "engine/exec/evaluator.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/bench/bench.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/workload.h"

#include <cstring>
#include <fstream>

namespace isofield::bench {
namespace {

using namespace std::chrono_literals;

/// 20,000 stations, of which another 1% report in each slide.
void measureKeptBlocks(Scoreboard& board) {
    constexpr std::size_t stations = 20'000, perSlide = stations / 100, slides = 60;
    const Workload workload{.readings = int(stations)};
    const std::vector<Reading> first = readingsOf(workload.window());
    const auto pane = std::make_shared<ReadingBatch>();
    SeededRng rng{1};
    for (std::size_t i = 0; i < stations + slides * perSlide; ++i)
        pane->add({SensorId(i % stations), Time{10s * (i / perSlide + 1)}, first[i % stations].position,
                   first[i % stations].value + float(rng.uniform(0, 1))});
    IdwMethod method = Workload::method();
    method.metresPerSecond = 0;
    ThreadPool pool;
    Evaluator keeping{planOf(workload.grid(), method)}, fresh{planOf(workload.grid(), method)};
    std::vector<double> keptMs, freshMs;
    bool agree = true;
    for (std::size_t slide = 0; slide < slides; ++slide) {
        const std::size_t begin = slide * perSlide, end = begin + stations;
        const Window window{pane->time[begin] - 10s, pane->time[end - 1], {{pane, begin, end}}};
        ReadingBatch copy; // a window in a pane of its own has nothing in common with the last
        copy.append(*pane, begin, end);
        const Frame kept = keeping.evaluate(window, pool),
                    anew = fresh.evaluate(windowOf(copy, window.start, window.end), pool);
        keptMs.push_back(kept.ms.index + kept.ms.field);
        freshMs.push_back(anew.ms.index + anew.ms.field);
        agree = agree &&
                std::memcmp(kept.field.cells().data(), anew.field.cells().data(), kept.field.cells().size_bytes()) == 0;
    }
    board.require(agree, "a frame of kept blocks has the bits of a fresh one");
    board.ratio("1% of 20,000 stations report: a frame / a fresh one", medianOf(keptMs), medianOf(freshMs),
                Scoreboard::Bound::AtMost, 0.2);
}

} // namespace

void measureSliding(Scoreboard& board, const std::filesystem::path& programFolder) {
    measureKeptBlocks(board);

    const ScratchFolder folder;
    const std::string feed = folder.path("feed.csv");
    {
        std::ofstream file{feed};
        SeededRng rng{2};
        file << "id,time,lon,lat,value\n";
        for (int round = 0; round < 2160; ++round)
            for (int row = 0, station = 0; row < 11; ++row)
                for (int column = 0; column < 11; ++column, ++station)
                    file << station << ',' << 1'700'002'800 + 10 * round << ',' << 10 + 0.01 * column << ','
                         << 45 + 0.01 * row << ',' << rng.uniform(10, 20) << '\n';
    }
    const auto compare = [&](const std::string& job, const std::array<std::vector<std::string>, 2>& options,
                             double target) {
        std::array<std::vector<double>, 2> times;
        for (std::size_t round = 0; round < 6; ++round) {
            std::vector<std::string> words{(programFolder / "../isofield").string(), "run", "--above=50", "--size=128",
                                           "--interpolator=idw"};
            words.insert(words.end(), options.at(round % 2).begin(), options.at(round % 2).end());
            times.at(round % 2).push_back(execute(words, folder.path("output")).milliseconds);
        }
        board.ratio(job, medianOf(times[0]), medianOf(times[1]), Scoreboard::Bound::AtMost, target);
    };
    compare("Sliding by 10 s: a window of 1 h / one of 6 min",
            {{{feed, "--window=1h", "--slide=10s"}, {feed, "--window=6min", "--slide=10s"}}}, 2);
    compare("The same with a rule",
            {{{feed, "--alert", "--window=1h", "--slide=10s"}, {feed, "--alert", "--window=6min", "--slide=10s"}}}, 2);
    for (const std::string name : {"AVG", "SUM", "MIN", "MAX"}) {
        const auto over = [&](const char* span) {
            return std::vector<std::string>{
                "--window=10s", "--stream=sensors=" + feed,
                join({"--query=SELECT ", name, "(ST-IDW(loc, val), ", span, ") FROM sensors"}, "")};
        };
        compare(name + " over 300 windows / over 30", {over("3000s"), over("300s")}, 1.5);
    }
}

} // namespace isofield::bench
