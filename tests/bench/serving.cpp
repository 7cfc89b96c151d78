#include "engine/base/text.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/bench/bench.h"
#include "tests/support/made_image.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/served.h"

#include <cmath>

namespace isofield::bench {
namespace {

using Bound = Scoreboard::Bound;

/// A GOES scan of the United States, at 2 km.
constexpr int columns = 2500, rows = 1500, scans = 8;
constexpr double west = 300'000, north = 4'400'000, cell = 100;
const std::string wholeNdvi = "SELECT NDVI(nir, red) FROM nir, red";

double ownFigure(const std::string& file, const std::string& key) {
    return numbersAfter(key, contentsOf("/proc/self/" + file)).at(0);
}

Project scansIn(const ScratchFolder& folder) {
    const Grid grid{Crs::parse("EPSG:32610").value(), west, north, cell, columns, rows};
    Project project;
    for (const std::string band : {"nir", "red"})
        for (int scan = 1; scan <= scans; ++scan) {
            const Painting noise = speckles(std::uint64_t(band[0]) * 16 + std::uint64_t(scan));
            const MadeImage image{
                grid,
                {[&](int column, int row) { return 1000 + 40 * noise(column / 64, row / 64) + noise(column, row); }},
                "UInt16",
                "GTiff",
                {"TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1"}};
            project.spec.streams[band].push_back(
                image.write(folder.path(join({band, "-2024070", std::to_string(scan), ".tif"}, ""))));
        }
    return project;
}

/// An NDVI query over a box at a random place, which covers 0.5% of the frame.
std::string boxedNdvi(SeededRng& rng) {
    const double side = std::sqrt(0.005), width = side * columns * cell, height = side * rows * cell;
    const double left = west + rng.uniform() * (columns * cell - width),
                 top = north - rng.uniform() * (rows * cell - height);
    return "SELECT RESTRICT(NDVI(nir, red), BOX(" +
           join({formatNumber(left), formatNumber(top - height), formatNumber(left + width), formatNumber(top)}) +
           ", 'EPSG:32610')) FROM nir, red";
}

/// The costs of each scan but the first, during which the queries are registered.
struct Costs {
    std::vector<double> wallMs;
    std::vector<double> processorMs;
    std::vector<double> megabytesRead;
    std::vector<double> scanReads;
    std::vector<double> encodings;
    bool gotPictures = true;
};

/// Plays the scans to clients. Each client waits for the event of its query, and then fetches the picture.
Costs play(const Project& project, const std::vector<std::string>& queries, std::size_t clientsEach) {
    Served served{project};
    struct Client {
        std::string path;
        Caller events;
        Caller requests;
    };
    std::vector<Client> clients;
    for (const std::string& query : queries) {
        const std::string path = served.add(query);
        for (std::size_t i = 0; i < clientsEach; ++i)
            clients.emplace_back(Client{path + "/latest.png", served.listen(path), Caller{served.port}})
                .events.nextEvent();
    }
    Costs costs;
    const ServerMetrics& metrics = served.registry.metrics();
    for (int scan = 1; scan < scans; ++scan) {
        const double bytes = ownFigure("io", "rchar:");
        const std::uint64_t reads = served.registry.pipeline().scanReads(), encodings = metrics.encodings;
        const std::clock_t start = std::clock();
        std::atomic<bool> isWhole = true;
        costs.wallMs.push_back(millisecondsOf([&] {
            std::vector<std::jthread> threads(clients.size());
            served.step();
            for (std::size_t i = 0; i < clients.size(); ++i)
                threads[i] = std::jthread{[&, &client = clients[i]] {
                    if (!client.events.nextEvent() ||
                        !client.requests.call("GET", client.path).body.starts_with("\x89PNG"))
                        isWhole = false;
                }};
        }));
        costs.processorMs.push_back(1000.0 * double(std::clock() - start) / CLOCKS_PER_SEC);
        costs.megabytesRead.push_back((ownFigure("io", "rchar:") - bytes) / 1e6);
        costs.scanReads.push_back(double(served.registry.pipeline().scanReads() - reads));
        costs.encodings.push_back(double(metrics.encodings - encodings));
        costs.gotPictures = costs.gotPictures && isWhole;
    }
    return costs;
}

bool allAre(const std::vector<double>& figures, double wanted) {
    return std::all_of(figures.begin(), figures.end(), [&](double figure) { return figure == wanted; });
}

void measureSharing(Scoreboard& board, const Project& project) {
    SeededRng rng{1};
    std::vector<std::string> boxes(200);
    std::generate(boxes.begin(), boxes.end(), [&] { return boxedNdvi(rng); });
    const Costs whole = play(project, {wholeNdvi}, 1), many = play(project, boxes, 1),
                crowd = play(project, {wholeNdvi}, 50);
    board.require(whole.gotPictures && many.gotPictures && crowd.gotPictures, "every client gets every picture");
    board.require(allAre(many.scanReads, 2) && allAre(many.encodings, 200),
                  "200 queries read each band once, for 200 pictures");
    board.ratio("200 boxes / the whole frame: processor ms a scan", medianOf(many.processorMs),
                medianOf(whole.processorMs), Bound::AtMost, 3);
    board.ratio("200 boxes / the whole frame: wall ms a scan", medianOf(many.wallMs), medianOf(whole.wallMs),
                Bound::AtMost, 3);
    board.ratio("200 boxes / the whole frame: MB read a scan", medianOf(many.megabytesRead),
                medianOf(whole.megabytesRead), Bound::AtMost, 1.05);
    board.require(allAre(crowd.encodings, 1), "50 clients share one encoding");
    board.ratio("50 clients / one client: processor ms a scan", medianOf(crowd.processorMs),
                medianOf(whole.processorMs), Bound::AtMost, 2);
}

/// Measures memory while queries come and go. Each gives a frame and a picture before its removal. They come in
/// hundreds, so that the replay also ends and restarts.
void measureMemory(Scoreboard& board, const Project& project) {
    const Served served{project};
    SeededRng rng{2};
    const auto churn = [&](int hundreds) {
        for (int round = 0; round < hundreds; ++round) {
            std::vector<std::string> paths(100);
            std::generate(paths.begin(), paths.end(), [&] { return served.add(boxedNdvi(rng)); });
            for (const std::string& path : paths) {
                served.listen(path).nextEvent();
                board.require(served.get(path + "/latest.png").status == 200 &&
                                  served.call("DELETE", path).status == 204,
                              "each query has a picture, and goes");
            }
        }
        std::this_thread::sleep_for(std::chrono::seconds{1}); // the server frees memory once removals pause
        return ownFigure("status", "VmRSS:") * 1024 / 1e6;
    };
    const double before = churn(5), after = churn(100);
    board.ratio("Resident MB after 10,000 more queries / after the first 500", after, before, Bound::AtMost, 1.1);
}

} // namespace

void measureServing(Scoreboard& board) {
    const ScratchFolder folder;
    const Project project = scansIn(folder);
    measureMemory(board, project); // first, so that leftover memory cannot hide growth
    measureSharing(board, project);
}

} // namespace isofield::bench
