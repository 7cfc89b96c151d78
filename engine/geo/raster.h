#pragma once

#include "engine/geo/grid.h"

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace isofield {

// A cell without a value holds one of the two NaNs below, so that it passes no comparison.
/// The value of a cell that has no reading in reach.
inline constexpr float noData = std::bit_cast<float>(0x7FC0'0000U);
/// The value of a cell that a predicate left out, because no reader needs it.
inline constexpr float skipped = std::bit_cast<float>(0x7FC0'0001U);

[[nodiscard]] inline bool isNoData(float cell) {
    return cell != cell && std::bit_cast<std::uint32_t>(cell) != std::bit_cast<std::uint32_t>(skipped);
}

/// One float for each cell of a grid, row by row.
class Raster {
public:
    Raster() = default;
    /// Leaves the cells unset. Beyond `mostCellsInMemory` they lie in a scratch file, so this may throw IoError.
    explicit Raster(Grid grid);
    Raster(Raster&&) = default;
    Raster& operator=(Raster&&) = default;

    static constexpr std::size_t mostCellsInMemory = std::size_t{32} << 20;

    /// A raster that shares this one's cells without copying them: all rows, or only the first `count`.
    [[nodiscard]] Raster shared() const { return firstRows(m_grid.rows); }
    [[nodiscard]] Raster firstRows(int count) const;
    /// Marks the rows above `row` as finished for now, so that a large raster need not stay in memory.
    void passed(int row) const;

    [[nodiscard]] const Grid& grid() const { return m_grid; }
    [[nodiscard]] std::span<float> cells() { return {m_cells.get(), m_grid.cellCount()}; }
    [[nodiscard]] std::span<const float> cells() const { return {m_cells.get(), m_grid.cellCount()}; }
    [[nodiscard]] float* row(int index) { return m_cells.get() + std::ptrdiff_t(index) * m_grid.columns; }
    [[nodiscard]] const float* row(int index) const { return m_cells.get() + std::ptrdiff_t(index) * m_grid.columns; }
    [[nodiscard]] float at(Cell cell) const { return row(cell.row)[cell.column]; }

private:
    Grid m_grid;
    std::shared_ptr<float> m_cells;
    bool m_inFile = false;
};

/// An allocator that returns zeroed memory without touching it, so that pages which stay zero cost nothing.
template <class Item>
struct ZeroedAllocator {
    using value_type = Item;
    [[nodiscard]] Item* allocate(std::size_t count) {
        void* memory = std::calloc(count, sizeof(Item));
        return memory ? static_cast<Item*>(memory) : throw std::bad_alloc{};
    }
    void deallocate(Item* items, std::size_t) { std::free(items); }
    void construct(Item*) {}
    friend bool operator==(ZeroedAllocator, ZeroedAllocator) = default;
};

/// One bit for each cell of a grid, clear at first. Threads may write different words at once.
class CellMask {
public:
    using Word = std::uint32_t;
    static constexpr int wordBits = 32;

    CellMask() = default;
    explicit CellMask(const Grid& grid)
        : m_stride{std::size_t((grid.columns + wordBits - 1) / wordBits)}, m_words(m_stride * std::size_t(grid.rows)) {}

    /// The words of one row. The lowest bit of a word is its western cell.
    [[nodiscard]] std::span<Word> row(int index) { return {m_words.data() + std::size_t(index) * m_stride, m_stride}; }
    [[nodiscard]] std::span<const Word> row(int index) const {
        return {m_words.data() + std::size_t(index) * m_stride, m_stride};
    }
    [[nodiscard]] bool at(Cell cell) const {
        return (row(cell.row)[std::size_t(cell.column / wordBits)] >> (cell.column % wordBits)) & 1U;
    }
    void set(Cell cell) { row(cell.row)[std::size_t(cell.column / wordBits)] |= Word{1} << (cell.column % wordBits); }
    /// All words, row after row.
    [[nodiscard]] std::span<Word> words() { return m_words; }
    [[nodiscard]] std::span<const Word> words() const { return m_words; }
    /// Calls `visit` with each set cell of a row, from west to east.
    template <class Visit>
    void forEachIn(int index, Visit visit) const {
        for (std::size_t i = 0; i < m_stride; ++i)
            for (Word bits = row(index)[i]; bits; bits &= bits - 1)
                visit(Cell{int(i) * wordBits + std::countr_zero(bits), index});
    }
    [[nodiscard]] std::size_t count() const {
        std::size_t total = 0;
        for (const Word word : m_words)
            total += std::size_t(std::popcount(word));
        return total;
    }

private:
    std::size_t m_stride = 0;
    std::vector<Word, ZeroedAllocator<Word>> m_words;
};

} // namespace isofield
