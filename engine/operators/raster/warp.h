#pragma once

#include "engine/operators/raster/warp_kernels.h"

namespace isofield {

/// A stage that resamples a raster onto another grid. Use it on one thread at a time.
///
/// Positions in the source are worked out exactly on a lattice, and blended in between wherever that is true to 1/16 of
/// a source cell. The lattice is tied to the whole target grid, so a cell's position does not depend on the box.
class Warp final : public Stage {
public:
    /// The default cap on the bytes of the mapping that are cached. The rest is computed again for each frame.
    static constexpr std::size_t usualMemory = std::size_t{64} << 20;

    /// Maps `from` to `to` by `affinity` if it is given, and otherwise by their CRSs. Throws UsageError if that is
    /// impossible.
    Warp(Grid from, Grid to, const CellBox& box, Resampling resampling, std::optional<AffineTransform> affinity = {},
         std::size_t mostBytes = usualMemory);

    [[nodiscard]] bool fits(const Grid& from, const Grid& to, const CellBox& box) const {
        return from == m_from && to == m_to && box == m_box;
    }
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }

    /// For each cell of the box, row by row, the source's cell that holds it, or else a cell in row -1. The whole
    /// mapping must be cached.
    [[nodiscard]] std::vector<Cell> sourceCells() const;

    [[nodiscard]] RowSpan rowsFor(std::size_t input, int row) const override;
    void make(int top, int bottom, std::span<const CellRows> inputs, const CellRows& out,
              const Workers& workers) const override;

private:
    /// A row of blocks.
    struct Band {
        std::vector<WarpBlock> blocks;
        std::vector<float> exact;
        /// The source cells that the band reads.
        CellBox reach;
    };
    class Lattice;

    /// Converts positions from cells of the target to cells of the source, both counted from the north-west corner.
    void locate(Polyline& places) const;
    [[nodiscard]] Band bandAt(int index, Lattice& lattice) const;
    [[nodiscard]] WarpBlock exactBlock(Cell first, Band& band) const;
    [[nodiscard]] CellBox reachOf(const Box& places) const;

    Grid m_from;
    Grid m_to;
    Resampling m_resampling;
    std::optional<AffineTransform> m_back;
    OneToOneProjection m_toSource;
    std::vector<Band> m_bands; // bands beyond the cap hold no blocks
    std::vector<RowSpan> m_spans;
    std::size_t m_bytes = 0;
};

} // namespace isofield
