#pragma once

#include "engine/model/scan.h"
#include "engine/operators/raster/cascade_tree.h"
#include "engine/operators/raster/cells.h"
#include "engine/operators/raster/stage.h"

#include <deque>

namespace isofield {

/// Stages joined into a graph, through which a frame flows as strips of rows. Use it on one thread at a time.
///
/// Each scan is read once for all stages that use it, and only where one of them needs it. Only a kept raster is held
/// whole. Other rasters hold just the rows that some stage still needs.
class Pass {
public:
    enum class Slot : std::size_t {};

    /// The most rows that are read or made at once.
    static constexpr int stripRows = 32;

    /// Adds a slot for cells from outside. With `readsAll`, cells that no stage needs are read too.
    Slot addSource(const CellBox& box, bool readsAll = false);
    /// Adds a stage, whose needs must lie within the boxes of its inputs. It will be asked for no frame outside
    /// `times`, which are in microseconds.
    Slot add(std::shared_ptr<const Stage> stage, std::vector<Slot> inputs, CascadeTree::Span times = {});

    // `feed` and `keep` apply to the next run.
    void feed(Slot source, ScanPtr scan);
    /// Feeds a source with a raster of its box, or with a number.
    void feed(Slot source, Cells cells);
    /// Asks for a slot's cells, in a raster of its box. Stages that lead to no kept slot are not run.
    void keep(Slot slot, std::shared_ptr<Raster> raster);

    /// Runs one frame. After each strip, `progress` is given the share of the scans that has been read. A scan that
    /// cannot be read fails only the slots that depend on it.
    void run(Time time, const Workers& workers, const std::function<void(double)>& progress = {});

    // The next three methods describe the latest run, or the run in progress.
    [[nodiscard]] int rowsMade(Slot slot) const;
    /// Why a slot is incomplete; empty if it is complete.
    [[nodiscard]] const std::string& failureOf(Slot slot) const { return m_parts[std::size_t(slot)].failure; }
    /// The most rows that a slot has had room for, unless the slot is kept.
    [[nodiscard]] int rowsHeld(Slot slot) const { return m_parts[std::size_t(slot)].ringRows; }

private:
    struct Use {
        std::size_t user = 0;
        std::size_t input = 0;
    };
    struct Part {
        CellBox box;
        std::shared_ptr<const Stage> stage;
        std::vector<Slot> inputs;
        bool readsAll = false;
        /// The part's uses, by their ids in `tree`.
        std::vector<Use> uses;
        CascadeTree tree;

        ScanPtr scan;
        Cells given;
        std::shared_ptr<Raster> kept;
        std::unique_ptr<RowReader> reader;
        bool active = false;
        std::string failure;
        /// The first row that has not been read or made yet.
        int next = 0;
        CellRows rows;
        std::unique_ptr<float[]> ring;
        int ringRows = 0;
        /// The uses that have had rows, and may need them still.
        std::vector<CascadeTree::Id> open;
    };

    [[nodiscard]] Part& operator[](Slot slot) { return m_parts[std::size_t(slot)]; }
    void start();
    void finish();
    [[nodiscard]] CellBox route(Part& part, int bottom);
    void makeRoom(Part& part, int bottom);
    void readStrip(Part& source);
    void makeReadyRows(Part& part, const Workers& workers);
    void handOn(Part& part, const Workers& workers);
    void fail(Part& part, const std::string& reason);

    std::deque<Part> m_parts;
    std::int64_t m_micros = 0;
};

/// Applies a stage to one whole raster, and returns all of the stage's box.
[[nodiscard]] Raster applied(const Stage& stage, const Raster& from, const Grid& to, const Workers& workers);

} // namespace isofield
