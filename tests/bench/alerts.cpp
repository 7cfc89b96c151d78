#include "engine/base/text.h"
#include "tests/bench/bench.h"
#include "tests/support/scratch_folder.h"

namespace isofield::bench {
namespace {

/// Rounds of a square network, of which every fourth station passes and has an alert of its own.
std::string hotNetwork(int side, int rounds = 20) {
    std::string text = "id,time,lon,lat,value\n";
    for (int round = 1; round <= rounds; ++round)
        for (int row = 0; row < side; ++row)
            for (int column = 0; column < side; ++column)
                text += join({"s" + std::to_string(row * side + column), std::to_string(60 * round),
                              formatNumber(10 + 0.01 * column), formatNumber(45 + 0.01 * row),
                              row % 2 == 1 && column % 2 == 1 ? "100\n" : "10\n"},
                             ",");
    return text;
}

std::string smallZones(int count) {
    std::vector<std::string> features;
    for (int zone = 0; zone < count; ++zone) {
        const double lon = 10 + 0.003 * (zone % 100), lat = 45 + 0.003 * int(zone / 100);
        const auto corner = [](double x, double y) { return "[" + formatNumber(x) + "," + formatNumber(y) + "]"; };
        features.push_back(
            R"({"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[[)" +
            join({corner(lon, lat), corner(lon + 0.002, lat), corner(lon, lat + 0.002), corner(lon, lat)}) + "]]}}");
    }
    return R"({"type":"FeatureCollection","features":[)" + join(features) + "]}";
}

} // namespace

void measureAlerts(Scoreboard& board, const std::filesystem::path& programFolder) {
    constexpr int zones = 5000;
    const ScratchFolder folder;
    const std::string round = folder.write("round.csv", hotNetwork(32, 1));
    const std::vector<std::vector<std::string>> jobs{
        {folder.write("idle.csv", hotNetwork(2, 1)), "--above=50"},
        {folder.write("small.csv", hotNetwork(45)), "--above=50"},
        {folder.write("large.csv", hotNetwork(141)), "--above=50"},
        {round, "--above=500"},
        {round, "--above=500", "--zones", folder.write("zones.geojson", smallZones(zones))}};
    std::vector<std::vector<double>> times(jobs.size());
    for (std::size_t run = 0; run < 5 * jobs.size(); ++run) {
        std::vector<std::string> words{(programFolder / "../isofield").string(), "run", "--alert", "--window=1min"};
        words.insert(words.end(), jobs[run % jobs.size()].begin(), jobs[run % jobs.size()].end());
        const Execution execution = execute(words, folder.path("output"));
        times[run % jobs.size()].push_back(execution.milliseconds);
        if (run == 2)
            board.require(execution.output.find(R"("id":4900,"severity")") != std::string::npos,
                          "each hot station has an alert");
    }
    const auto msOf = [&](std::size_t job) { return medianOf(times[job]); };
    board.ratio("4,900 alerts against 484, ms less starting", msOf(2) - msOf(0), msOf(1) - msOf(0),
                Scoreboard::Bound::AtMost, 15);
    board.ratio("ms to start, over the number of zones", msOf(4) - msOf(3), zones, Scoreboard::Bound::AtMost, 1);
}

} // namespace isofield::bench
