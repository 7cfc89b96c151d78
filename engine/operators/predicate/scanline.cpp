#include "engine/operators/predicate/algorithm.h"
#include "engine/operators/predicate/region_growth.h"

namespace isofield {
namespace {

/// Grows a region from each seed, a stretch of a row at a time.
class Scanline final : public PredicateAlgorithm {
public:
    void run(Search& search) override {
        /// Cells to look at, from `first` to `last` inclusive.
        struct Stretch {
            int row;
            int first;
            int last;
        };
        struct alignas(64) Stack : std::vector<Stretch> {};
        std::vector<Stack> stacks(search.workers.threads());
        RegionGrowth growth{search};
        growth.run([&](Cell seed, unsigned worker) {
            Stack& stack = stacks[worker];
            for (Stretch stretch{seed.row, seed.column, seed.column};; stack.pop_back()) {
                for (int column = stretch.first; column <= stretch.last; ++column) {
                    if (!growth.visit({column, stretch.row}, worker))
                        continue;
                    int first = column;
                    while (growth.visit({column + 1, stretch.row}, worker))
                        ++column;
                    while (growth.visit({first - 1, stretch.row}, worker))
                        --first;
                    stack.insert(stack.end(), {{stretch.row - 1, first, column}, {stretch.row + 1, first, column}});
                }
                if (stack.empty())
                    return;
                stretch = stack.back();
            }
        });
    }
};

} // namespace

std::unique_ptr<PredicateAlgorithm> makeScanline() {
    return std::make_unique<Scanline>();
}

} // namespace isofield
