#include "engine/operators/predicate/algorithm.h"

namespace isofield {

std::unique_ptr<PredicateAlgorithm> makeAlgorithm(Algorithm algorithm, int tileSide) {
    switch (algorithm) {
    case Algorithm::Naive: return makeNaive();
    case Algorithm::Bfs: return makeBfs();
    case Algorithm::Scanline: return makeScanline();
    case Algorithm::Tiles: return makeTiles(tileSide);
    case Algorithm::Informed: return makeInformed(tileSide);
    case Algorithm::Auto: break;
    }
    return makeAuto();
}

} // namespace isofield
