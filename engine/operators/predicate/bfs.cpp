#include "engine/operators/predicate/algorithm.h"
#include "engine/operators/predicate/region_growth.h"

namespace isofield {
namespace {

/// Grows a region from each seed, ring by ring.
class Bfs final : public PredicateAlgorithm {
public:
    void run(Search& search) override {
        struct alignas(64) Queue : std::vector<Cell> {};
        std::vector<Queue> queues(search.workers.threads());
        RegionGrowth growth{search};
        growth.run([&](Cell seed, unsigned worker) {
            if (!growth.visit(seed, worker))
                return;
            Queue& queue = queues[worker];
            queue.assign(1, seed);
            for (std::size_t head = 0; head < queue.size(); ++head) {
                const auto [column, row] = queue[head];
                for (const Cell next : {Cell{column, row - 1}, {column + 1, row}, {column, row + 1}, {column - 1, row}})
                    if (growth.visit(next, worker))
                        queue.push_back(next);
            }
        });
    }
};

} // namespace

std::unique_ptr<PredicateAlgorithm> makeBfs() {
    return std::make_unique<Bfs>();
}

} // namespace isofield
