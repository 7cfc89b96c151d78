#pragma once

#include "engine/model/method.h"
#include "engine/model/operation.h"
#include "engine/operators/raster/clip.h"
#include "engine/operators/raster/stage.h"

namespace isofield {

/// A chain of per-cell operators, run in one go over pieces of a row that stay in the cache. Its inputs may be on other
/// grids of the same CRS, and are taken by nearest cell. The last step that is added is the result.
class Cellwise final : public Stage {
public:
    enum class Step : std::size_t {};

    Cellwise(Grid grid, const CellBox& box) : Stage{box}, m_grid{std::move(grid)} {}

    /// Adds an input to the stage.
    Step input(const Grid& grid);
    /// Adds an input on the grid of a clip, whose cropped grid must be this stage's.
    Step input(std::shared_ptr<const Clip> clip);
    Step number();
    Step operation(Op op, Step a, Step b);
    Step predicate(const Condition& condition, Step values, Step truths);

    /// Sets the value of a step made by `number`. Call it only between passes.
    void setNumber(Step step, float value);

    [[nodiscard]] RowSpan rowsFor(std::size_t input, int row) const override;
    void make(int top, int bottom, std::span<const CellRows> inputs, const CellRows& out,
              const Workers& workers) const override;

private:
    static constexpr int piece = 1024;

    struct Input {
        /// The input's column or row for each column or row of the box; -1 outside the input.
        std::vector<int> columns;
        std::vector<int> rows;
        /// The columns follow one another, and none is outside.
        bool inStep = false;
        /// The first row of the box that lies on the input.
        int firstInside = 0;
        std::shared_ptr<const Clip> clip{};
    };
    struct Instruction {
        enum class Kind { Input, Number, Operation, Predicate } kind;
        /// The operands' steps or, for an input, its index.
        std::size_t a = 0;
        std::size_t b = 0;
        Op op = Op::Add;
        Condition condition{};
        /// A number, repeated to fill one piece of a row.
        std::vector<float> cells{};
    };

    Step add(Instruction instruction);
    Step add(Input input);
    [[nodiscard]] const float* fetch(const Input& input, const CellRows& rows, Cell first, int count,
                                     float* room) const;
    void makeRow(int row, std::span<const CellRows> inputs, const CellRows& out) const;

    Grid m_grid;
    std::vector<Input> m_inputs;
    std::vector<Instruction> m_program;
};

} // namespace isofield
