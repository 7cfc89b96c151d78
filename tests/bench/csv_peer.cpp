// The peer of a whole run: parses the benchmark's CSV with from_chars, calls nanoflann for each hour of it, and prints
// how many cells pass. Usage: csv_peer FILE THRESHOLD
#include "tests/bench/peer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>
#include <thread>

int main(int argc, char** argv) {
    using namespace isofield::bench;
    if (argc != 3)
        return 2;
    std::ifstream file{argv[1], std::ios::binary | std::ios::ate};
    std::string text(std::size_t(std::max<std::streamoff>(file.tellg(), 0)), '\0');
    file.seekg(0).read(text.data(), std::streamsize(text.size()));
    const float threshold = std::strtof(argv[2], nullptr);

    std::vector<PeerPoint> points;
    const auto closeWindow = [&] {
        if (points.empty())
            return;
        const std::vector<float> field = peerField(points, 512, 4, 16, std::thread::hardware_concurrency());
        std::printf("%td\n", std::count_if(field.begin(), field.end(), [&](float value) { return value > threshold; }));
        points.clear();
    };
    double windowEnd = 0;
    for (const char *at = text.data() + text.find('\n') + 1, *end = text.data() + text.size(); at < end;) {
        std::array<double, 5> fields{};
        for (double& field : fields)
            at = std::from_chars(at, end, field).ptr + 1;
        const auto [id, time, x, y, value] = fields;
        if (time > windowEnd) {
            closeWindow();
            windowEnd = std::ceil(time / 3600) * 3600;
        }
        points.push_back({float((x - 200'000) / 1000), float((4'412'000 - y) / 1000), float((windowEnd - time) / 900),
                          float(value)});
    }
    closeWindow();
}
