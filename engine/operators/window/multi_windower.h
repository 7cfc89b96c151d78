#pragma once

#include "engine/model/row_program.h"
#include "engine/model/window_spec.h"
#include "engine/operators/window/windower.h"

namespace isofield {

/// Windows one stream in several ways at once, under one watermark. The windows come in order of their ends, each with
/// the index of its part. Methods that `Windower` also has mean the same here.
class MultiWindower {
public:
    /// The windower of one window spec.
    struct Part {
        WindowSpec spec;
        std::unique_ptr<Windower> windower;
        /// The spec's filter, compiled. It applies to unsorted readings only.
        std::optional<RowProgram> filter{};
        /// A closed window that waits for earlier ones of other parts.
        std::optional<Window> closed{};

        void addUnsorted(const ReadingBatch& batch, std::size_t begin, std::size_t end) const;
    };

    explicit MultiWindower(std::vector<Part> parts = {}) : m_parts{std::move(parts)} {}

    /// Removes the part with this spec, if there is one, so that it can carry on in another MultiWindower.
    [[nodiscard]] std::optional<Part> extract(const WindowSpec& spec);

    /// All parts share the pane.
    void add(const Pane& pane);
    /// Returns how many of the readings were too late for every part.
    std::size_t addUnsorted(const ReadingBatch& batch, std::size_t begin, std::size_t end);

    [[nodiscard]] std::optional<Window> next(Time watermark);
    [[nodiscard]] Time nextClose() const { return earliest(&Windower::nextClose); }
    [[nodiscard]] Time horizon() const { return earliest(&Windower::horizon); }
    /// One preview for each part that has changed.
    [[nodiscard]] std::vector<Window> preview(Time limit);

private:
    [[nodiscard]] Time earliest(Time (Windower::*timeOf)() const) const;

    std::vector<Part> m_parts;
};

} // namespace isofield
