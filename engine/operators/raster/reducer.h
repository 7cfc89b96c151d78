#pragma once

#include "engine/operators/raster/stage.h"

namespace isofield {

/// A stage that turns each square of cells into the mean of those cells that have a value.
class Reducer final : public Stage {
public:
    Reducer(const Grid& from, int factor, const CellBox& box);

    [[nodiscard]] RowSpan rowsFor(std::size_t input, int row) const override;
    void make(int top, int bottom, std::span<const CellRows> inputs, const CellRows& out,
              const Workers& workers) const override;

private:
    int m_factor;
};

} // namespace isofield
