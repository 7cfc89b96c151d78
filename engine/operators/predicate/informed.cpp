#include "engine/operators/predicate/algorithm.h"
#include "engine/operators/predicate/tile_expansion.h"

namespace isofield {
namespace {

/// Whether any of `count` bits from `first` on is set. `count` is at most 32.
bool anyOf(std::span<const CellMask::Word> words, std::size_t first, int count) {
    const std::size_t word = first / CellMask::wordBits;
    const std::uint64_t pair =
        words[word] | (word + 1 < words.size() ? std::uint64_t{words[word + 1]} << CellMask::wordBits : 0);
    return (pair >> first % CellMask::wordBits & ((std::uint64_t{1} << count) - 1)) != 0;
}

/// Sorts tiles by whether their interpolated cells passed: all, some, or none.
Tiling classify(const Search& search, int side) {
    Tiling tiling{search.grid(), side};
    TileClass* tile = tiling.classes.data();
    std::vector<CellMask::Word> passed, failed;
    for (int top = 0; top < search.grid().rows; top += side) {
        passed.assign(search.frame().passing.row(0).size(), 0);
        failed = passed;
        for (int row = top; row < std::min(top + side, search.grid().rows); ++row)
            for (std::size_t i = 0; i < passed.size(); ++i) {
                passed[i] |= search.frame().passing.row(row)[i];
                failed[i] |= search.trace.interpolated.row(row)[i] & ~search.frame().passing.row(row)[i];
            }
        for (int left = 0; left < search.grid().columns; left += side) {
            const bool some = anyOf(passed, std::size_t(left), side), others = anyOf(failed, std::size_t(left), side);
            *tile++ = some ? (others ? TileClass::Boundary : TileClass::Interior)
                           : (others ? TileClass::Exterior : TileClass::NoData);
        }
    }
    return tiling;
}

/// Tile expansion that knows the previous window, and so does not expand from the inside of a region.
class Informed final : public PredicateAlgorithm {
public:
    explicit Informed(int side) : m_side{side} {}

    void run(Search& search) override {
        if (!m_number)
            m_before = m_after = {search.grid(), m_side};
        if (m_number != search.frame().number)
            m_before = m_after;
        m_number = search.frame().number;
        expandTiles(m_before, search);
        m_after = classify(search, m_side);
    }

private:
    int m_side;
    /// The latest window, and the classes before and after it.
    std::optional<std::size_t> m_number;
    Tiling m_before;
    Tiling m_after;
};

} // namespace

std::unique_ptr<PredicateAlgorithm> makeInformed(int tileSide) {
    return std::make_unique<Informed>(tileSide);
}

} // namespace isofield
