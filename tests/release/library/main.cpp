// largest_region SOURCE THRESHOLD prints each window's largest region.
#include <isofield/engine.h>

#include <algorithm>
#include <iostream>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: largest_region SOURCE THRESHOLD\n";
        return 2;
    }
    try {
        isofield::Pipeline pipeline{{.streams = {{"sensors", {argv[1]}}}, .options = {{"above", argv[2]}}},
                                    [](const isofield::Notice& notice) { std::cerr << notice.text << '\n'; }};
        for (isofield::Frames frames = pipeline.next(); !frames.empty(); frames = pipeline.next()) {
            const isofield::Frame& frame = *frames[0];
            const auto largest = std::ranges::max_element(frame.regions, {}, &isofield::Region::areaKm2);
            if (largest != frame.regions.end())
                std::cout << isofield::formatTime(frame.end) << ' ' << largest->cells << " cells\n";
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return isofield::exitStatusOf(error);
    }
}
