#pragma once

#include "engine/operators/raster/warp_kernels.h"

namespace isofield {

/// Moves a raster onto another grid. One thread at a time.
///
/// Positions in the source are worked out exactly on a lattice, and blended in between wherever that is true to 1/16 of
/// a source cell. The lattice is tied to the whole target grid, so a cell's position does not depend on the box.
class Warp final : public Stage {
public:
    /// What is kept of the mapping. The rest is worked out again for each frame.
    static constexpr std::size_t usualMemory = std::size_t{64} << 20;

    /// With an affinity, that takes `from` to `to`; otherwise their CRSs do. Throws UsageError if nothing can.
    Warp(Grid from, Grid to, const CellBox& box, Resampling resampling, std::optional<AffineTransform> affinity = {},
         std::size_t mostBytes = usualMemory);

    [[nodiscard]] bool fits(const Grid& from, const Grid& to, const CellBox& box) const {
        return from == m_from && to == m_to && box == m_box;
    }
    [[nodiscard]] std::size_t bytes() const { return m_bytes; }

    /// For each cell of the box, row by row, the source's cell that holds it, or else one in row -1. All of the mapping
    /// must have been kept.
    [[nodiscard]] std::vector<Cell> sourceCells() const;

    [[nodiscard]] RowSpan rowsFor(std::size_t input, int row) const override;
    void make(int top, int bottom, std::span<const Rows> inputs, const Rows& out,
              const Workers& workers) const override;

private:
    /// A row of blocks.
    struct Band {
        std::vector<WarpBlock> blocks;
        std::vector<float> exact;
        /// In the source.
        CellBox reach;
    };
    class Lattice;

    /// From cells of the target to cells of the source, both counted from the north-west corner.
    void locate(Polyline& places) const;
    [[nodiscard]] Band bandAt(int index, Lattice& lattice) const;
    [[nodiscard]] WarpBlock exactBlock(Cell first, Band& band) const;
    [[nodiscard]] CellBox reachOf(const Box& places) const;

    Grid m_from;
    Grid m_to;
    Resampling m_resampling;
    std::optional<AffineTransform> m_back;
    OneToOneProjection m_toSource;
    std::vector<Band> m_bands; // without blocks beyond the cap
    std::vector<RowSpan> m_spans;
    std::size_t m_bytes = 0;
};

} // namespace isofield
