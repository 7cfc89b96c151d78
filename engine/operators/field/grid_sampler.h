#pragma once

#include "engine/base/thread_pool.h"
#include "engine/model/method.h"
#include "engine/model/uncertainty.h"
#include "engine/operators/field/patch.h"
#include "engine/operators/window/window.h"

namespace isofield {

/// The cells that hold a reading which passes a condition.
struct Seeds {
    CellMask inside;
    /// The seeds beyond the grid, in the cells that it would have if it were extended.
    std::vector<Cell> outside;
};

/// A patch's estimates, and the layers of their `Uncertainty`.
struct UncertainPatch {
    PatchCells value, scale, confidence;
};

/// Turns the readings of one window at a time into values at the centres of a grid's cells.
class GridSampler {
public:
    virtual ~GridSampler() = default;

    [[nodiscard]] virtual const Grid& grid() const = 0;

    /// Indexes a window, doing all the work that is per reading. The other methods refer to the latest prepared window.
    virtual void prepare(const Window& window, const Workers& workers) = 0;
    /// How many readings lie too far from the grid to matter.
    [[nodiscard]] virtual std::size_t offGrid() const = 0;
    /// The readings that may matter, in no promised order.
    [[nodiscard]] virtual std::vector<Reading> readings() const = 0;
    /// Those of `readings` that pass.
    [[nodiscard]] virtual std::vector<Reading> readingsThatPass(const Condition& condition, const Workers&) const {
        std::vector<Reading> found = readings();
        std::erase_if(found, [&](const Reading& reading) { return !condition.passes(reading.value); });
        return found;
    }

    [[nodiscard]] virtual Seeds seeds(const Condition& condition, const Workers& workers) const = 0;
    /// How many cells away a reading can matter.
    [[nodiscard]] virtual double reach() const = 0;
    /// For each patch, the blocks that may hold a passing cell, or a cell without data beside a passing one. The result
    /// does not depend on the order of the readings.
    [[nodiscard]] virtual std::vector<BlockSet> blocksThatMayPass(const Condition& condition) const = 0;

    /// Writes the `wanted` blocks of the patch whose north-west cell is `corner`. A cell's bits depend neither on what
    /// else is wanted nor on the order of the readings. Threads may call this at once, each as its own `worker` of the
    /// pool that prepared the window.
    virtual void evaluate(Cell corner, BlockSet wanted, PatchCells& out, unsigned worker) const = 0;

    /// Like `evaluate`, but may take blocks that no changed reading reaches from an earlier window, and returns those.
    /// One
    /// thread at a time has each patch.
    virtual BlockSet evaluateReusing(Cell corner, BlockSet wanted, PatchCells& out, unsigned worker) const {
        evaluate(corner, wanted, out, worker);
        return 0;
    }
    /// Whether `evaluateReusing` keeps blocks for later windows.
    [[nodiscard]] virtual bool keepsBlocks() const { return false; }
    /// The prepared window without the readings that the repeats rule leaves out; null unless that is at hand.
    [[nodiscard]] virtual const Window* thinned() const { return nullptr; }

    /// Attaches further values to the readings of a prepared window of one whole pane, so that one search serves them
    /// all. Returns false if the cells would differ from those of separate searches.
    virtual bool attach(const std::vector<std::span<const float>>&) { return false; }
    /// Like `evaluate`, with a further patch for each attached list of values.
    virtual void evaluateAll(Cell corner, BlockSet wanted, std::span<PatchCells> out, unsigned worker) const {
        evaluate(corner, wanted, out[0], worker);
    }

    /// The transform of the window's uncertainty; null if the sampler knows none.
    [[nodiscard]] virtual const ValueTransform* transform() const { return nullptr; }
    /// Like `evaluate`, with the uncertainty, for a sampler that has a transform.
    virtual void evaluateUncertain(Cell corner, BlockSet wanted, UncertainPatch& out, unsigned worker) const {
        evaluate(corner, wanted, out.value, worker);
    }
};

[[nodiscard]] std::unique_ptr<GridSampler> makeStIdw(const Grid& grid, const IdwMethod& method);

} // namespace isofield
