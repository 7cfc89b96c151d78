#pragma once

#include "engine/model/reading.h"

#include <map>

namespace isofield {

/// Looks for lon/lat positions that are valid, but most likely have the two the wrong way round.
class SwappedPositions {
public:
    void add(const ReadingBatch& batch);
    void add(const SwappedPositions& other);

    /// A warning if swapping would bring outlying positions among the rest, or all positions from sea to land.
    [[nodiscard]] std::optional<std::string> warning() const;

private:
    void add(std::uint64_t hash, Point position);

    /// The distinct positions with the lowest hashes, which does not depend on their order.
    std::map<std::uint64_t, Point> m_sample;
    std::uint64_t m_limit = ~std::uint64_t{0};
};

} // namespace isofield
