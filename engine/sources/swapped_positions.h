#pragma once

#include "engine/model/reading.h"

#include <map>

namespace isofield {

/// Looks for lon/lat positions that are valid, but most likely have the two the wrong way round.
class SwappedPositions {
public:
    void add(const ReadingBatch& batch);
    void add(const SwappedPositions& other);

    /// The surroundings of most positions, if a position with the two swapped would lie far outside them.
    [[nodiscard]] std::optional<Box> surroundings() const;
    /// Whether the sample has positions that would lie within the surroundings once swapped.
    [[nodiscard]] bool hasAny(const Box& surroundings) const;
    [[nodiscard]] bool isWhole() const { return m_limit == ~std::uint64_t{0}; }
    /// Swaps such positions, and returns a warning if there were any.
    static std::optional<std::string> correct(ReadingBatch& batch, const Box& surroundings);

    /// A warning if swapping would bring all positions from the sea or Antarctica to other land.
    [[nodiscard]] std::optional<std::string> warning() const;

private:
    [[nodiscard]] Polyline sample() const;
    void add(std::uint64_t hash, Point position);

    /// The distinct positions with the lowest hashes, which does not depend on their order.
    std::map<std::uint64_t, Point> m_sample;
    std::uint64_t m_limit = ~std::uint64_t{0};
};

} // namespace isofield
