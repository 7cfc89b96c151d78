#pragma once

#include "engine/model/scan.h"
#include "engine/operators/raster/cascade_tree.h"
#include "engine/operators/raster/cells.h"
#include "engine/operators/raster/stage.h"

#include <deque>

namespace isofield {

/// Stages joined into a graph, through which a frame flows as strips of rows. One thread at a time.
///
/// Each scan is read once for all that use it, and only where some of them do. A raster is whole only if it is kept;
/// of the others, just the rows that some stage still needs are held.
class Pass {
public:
    enum class Slot : std::size_t {};

    /// The most rows that are read or made at once.
    static constexpr int stripRows = 32;

    /// Cells that come from outside. With `readsAll`, those that no stage needs are read too.
    Slot addSource(const CellBox& box, bool readsAll = false);
    /// The boxes of its inputs must hold its needs. No frame outside `times`, in microseconds, will be asked of it.
    Slot add(std::shared_ptr<const Stage> stage, std::vector<Slot> inputs, CascadeTree::Span times = {});

    // These hold for the next run.
    void feed(Slot source, ScanPtr scan);
    /// A raster of the source's box, or a number.
    void feed(Slot source, Cells cells);
    /// Asks for a slot's cells, in a raster of its box. What leads to none that is kept is not run.
    void keep(Slot slot, std::shared_ptr<Raster> raster);

    /// `progress` hears, after each strip, what share of the scans has been read. A scan that cannot be read costs only
    /// what depends on it.
    void run(Time time, const Workers& workers, const std::function<void(double)>& progress = {});

    // These are about the latest run, or that which is under way.
    [[nodiscard]] int rowsMade(Slot slot) const;
    /// Why it is not complete; empty if it is.
    [[nodiscard]] const std::string& failureOf(Slot slot) const { return m_parts[std::size_t(slot)].failure; }
    /// The most rows that it has had room for, unless it is kept.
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
        /// By their ids in the tree.
        std::vector<Use> uses;
        CascadeTree tree;

        ScanPtr scan;
        Cells given;
        std::shared_ptr<Raster> kept;
        std::unique_ptr<RowReader> reader;
        bool active = false;
        std::string failure;
        /// The first row that is not there yet.
        int next = 0;
        Rows rows;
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

/// All of a stage's box, from one whole raster.
[[nodiscard]] Raster applied(const Stage& stage, const Raster& from, const Grid& to, const Workers& workers);

} // namespace isofield
