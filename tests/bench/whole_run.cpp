
#include "tests/bench/bench.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/workload.h"

#include <fcntl.h>

#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

namespace isofield::bench {
namespace {

struct Outcome {
    double milliseconds = 0;
    double peakMegabytes = 0;
    std::string output;
};

Outcome execute(std::vector<std::string> words, const std::string& outputFile) {
    // A child of this large process would be charged with its memory, so GNU time stands between them.
    const std::string memoryFile = outputFile + ".memory";
    words.insert(words.begin(), {"time", "--format=%M", "--output=" + memoryFile});
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    int status = 0;

    const double milliseconds = millisecondsOf([&] {
        const pid_t child = fork();
        if (child == 0) {
            dup2(open(outputFile.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
            execvp(arguments[0], arguments.data());
            _exit(127);
        }
        waitpid(child, &status, 0);
    });
    if (status != 0)
        throw std::runtime_error{words[3] + " failed, or GNU time is missing"};
    return {milliseconds, std::stod(contentsOf(memoryFile)) * 1024 / 1e6, contentsOf(outputFile)};
}

} // namespace

void measureWholeRun(Scoreboard& board, const std::filesystem::path& programFolder) {
    const ScratchFolder folder;
    const std::string feed = folder.path("feed.csv"), output = folder.path("output");
    const auto appendWindows = [&](int from, int to) {
        std::ofstream file{feed, std::ios::app};
        for (int number = from; number < to; ++number)
            file << asCsv(readingsOf(Workload{}.window(number)), number == 0);
    };
    const auto runOurs = [&] {
        return execute({(programFolder / "../isofield").string(), "run", feed, "--source-crs=EPSG:32654",
                        "--extent=200000,3900000,712000,4412000", "--cell=1km", "--window=1h", "--radius=16km",
                        "--above=47"},
                       output);
    };

    appendWindows(0, 12);
    std::vector<double> ourTimes, peerTimes;
    Outcome ours, peer;
    for (int round = 0; round < 7; ++round) {
        ourTimes.push_back((ours = runOurs()).milliseconds);
        peerTimes.push_back((peer = execute({(programFolder / "csv_peer").string(), feed, "47"}, output)).milliseconds);
    }
    const double ourCells = std::stod(ours.output.substr(ours.output.find("\"passing\":") + 10));
    board.require(std::abs(ourCells / std::stod(peer.output) - 1) < 0.001, "the peer finds the same cells");
    board.ratio("Whole run, 12 windows: from_chars and nanoflann / isofield", medianOf(peerTimes), medianOf(ourTimes),
                Scoreboard::Bound::AtLeast, 3);
    board.ratio("Peak memory, 12 windows, MB", ours.peakMegabytes, 1, Scoreboard::Bound::AtMost, 250);

    appendWindows(12, 48);
    board.ratio("Peak memory, 48 windows / 12 windows", runOurs().peakMegabytes, ours.peakMegabytes,
                Scoreboard::Bound::AtMost, 1.1);
}

} // namespace isofield::bench
