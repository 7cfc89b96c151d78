#include "engine/operators/predicate/algorithm.h"
#include "engine/operators/predicate/tile_expansion.h"

namespace isofield {
namespace {

/// Interpolates the tiles within the radius of one that holds a passing reading.
class Tiles final : public PredicateAlgorithm {
public:
    explicit Tiles(int side) : m_side{side} {}

    void run(Search& search) override { expandTiles({search.grid(), m_side}, search); }

private:
    int m_side;
};

} // namespace

std::unique_ptr<PredicateAlgorithm> makeTiles(int tileSide) {
    return std::make_unique<Tiles>(tileSide);
}

} // namespace isofield
