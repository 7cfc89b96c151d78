#pragma once

#include "engine/base/thread_pool.h"
#include "engine/model/method.h"
#include "engine/operators/field/patch.h"
#include "engine/operators/window/window.h"

namespace isofield {

/// Where readings lie that pass a condition.
struct Seeds {
    CellMask inside;
    /// In the cells that the grid would have if it went on.
    std::vector<Cell> outside;
};

/// Turns the readings of one window at a time into values at the centres of a grid's cells.
class GridSampler {
public:
    virtual ~GridSampler() = default;

    [[nodiscard]] virtual const Grid& grid() const = 0;

    /// Does all the work that is per reading. What follows speaks of the window that was last prepared.
    virtual void prepare(const Window& window, const Workers& workers) = 0;
    /// How many readings lie too far from the grid to matter.
    [[nodiscard]] virtual std::size_t offGrid() const = 0;
    /// The readings that may matter, in no promised order.
    [[nodiscard]] virtual std::vector<Reading> readings() const = 0;

    [[nodiscard]] virtual Seeds seeds(const Condition& condition, const Workers& workers) const = 0;
    /// How many cells away a reading can matter.
    [[nodiscard]] virtual double reach() const = 0;
    /// For each patch, blocks outside which no cell passes, and none without data lies beside one that does.
    /// They do not depend on the order of the readings.
    [[nodiscard]] virtual std::vector<BlockSet> blocksThatMayPass(const Condition& condition) const = 0;

    /// Writes the `wanted` blocks of the patch whose north-west cell is `corner`. A cell's bits depend neither on what
    /// else is wanted nor on the order of the readings. Threads may call this at once, each as its own `worker` of the
    /// pool that prepared the window.
    virtual void evaluate(Cell corner, BlockSet wanted, PatchCells& out, unsigned worker) const = 0;

    /// Takes other values for the readings of a prepared window that is one whole pane, to be found by the same search.
    /// False if that would not give the cells of separate ones.
    virtual bool attach(const std::vector<std::span<const float>>&) { return false; }
    /// As `evaluate`, with a further patch for each that is attached.
    virtual void evaluateAll(Cell corner, BlockSet wanted, std::span<PatchCells> out, unsigned worker) const {
        evaluate(corner, wanted, out[0], worker);
    }
};

[[nodiscard]] std::unique_ptr<GridSampler> makeStIdw(const Grid& grid, const IdwMethod& method);

} // namespace isofield
