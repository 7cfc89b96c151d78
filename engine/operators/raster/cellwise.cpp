#include "engine/operators/raster/cellwise.h"

#include "engine/operators/raster/cell_kernels.h"

#include <numeric>

namespace isofield {

Cellwise::Step Cellwise::add(Instruction instruction) {
    m_program.push_back(std::move(instruction));
    return Step{m_program.size() - 1};
}

Cellwise::Step Cellwise::add(Input input) {
    const auto spanOf = [](const std::vector<int>& places) {
        std::pair span{INT32_MAX, 0};
        for (const int place : places)
            if (place >= 0)
                span = {std::min(span.first, place), std::max(span.second, place + 1)};
        return span;
    };
    const auto [left, right] = spanOf(input.columns);
    const auto [top, bottom] = spanOf(input.rows);
    const CellBox need{left, top, right, bottom};
    if (m_needs.emplace_back(need.within(need)).empty())
        std::fill(input.rows.begin(), input.rows.end(), -1);
    input.inStep =
        input.columns[0] >= 0 && std::adjacent_find(input.columns.begin(), input.columns.end(),
                                                    [](int a, int b) { return b != a + 1; }) == input.columns.end();
    input.firstInside = m_box.top + int(std::find(input.rows.begin(), input.rows.end(), top) - input.rows.begin());
    m_inputs.push_back(std::move(input));
    return add(Instruction{Instruction::Kind::Input, m_inputs.size() - 1});
}

Cellwise::Step Cellwise::input(const Grid& grid) {
    const auto within = [](double place, int count) { return place >= 0 && place < count ? int(place) : -1; };
    Input made;
    for (int column = m_box.left; column < m_box.right; ++column)
        made.columns.push_back(within(grid.placeOf(m_grid.centreOf({column, 0})).x, grid.columns));
    for (int row = m_box.top; row < m_box.bottom; ++row)
        made.rows.push_back(within(grid.placeOf(m_grid.centreOf({0, row})).y, grid.rows));
    return add(std::move(made));
}

Cellwise::Step Cellwise::input(std::shared_ptr<const Clip> clip) {
    Input made{std::vector<int>(std::size_t(m_box.width())), std::vector<int>(std::size_t(m_box.height()))};
    std::iota(made.columns.begin(), made.columns.end(), clip->box().left + m_box.left);
    std::iota(made.rows.begin(), made.rows.end(), clip->box().top + m_box.top);
    made.clip = std::move(clip);
    return add(std::move(made));
}

Cellwise::Step Cellwise::number() {
    return add(Instruction{.kind = Instruction::Kind::Number, .cells = std::vector(piece, noData)});
}

Cellwise::Step Cellwise::operation(Op op, Step a, Step b) {
    return add(Instruction{Instruction::Kind::Operation, std::size_t(a), std::size_t(b), op});
}

Cellwise::Step Cellwise::predicate(const Condition& condition, Step values, Step truths) {
    return add(Instruction{Instruction::Kind::Predicate, std::size_t(values), std::size_t(truths), {}, condition});
}

void Cellwise::setNumber(Step step, float value) {
    m_program[std::size_t(step)].cells.assign(piece, value);
}

Stage::RowSpan Cellwise::rowsFor(std::size_t input, int row) const {
    const std::vector<int>& rows = m_inputs[input].rows;
    if (const int own = rows[std::size_t(row - m_box.top)]; own >= 0)
        return {own, own + 1};
    const CellBox& need = m_needs[input];
    return row < m_inputs[input].firstInside ? RowSpan{need.top, need.top} : RowSpan{need.bottom, need.bottom};
}

const float* Cellwise::fetch(const Input& input, const CellRows& rows, Cell first, int count, float* room) const {
    const int row = input.rows[std::size_t(first.row - m_box.top)];
    const int* columns = &input.columns[std::size_t(first.column - m_box.left)];
    if (row >= 0 && input.inStep && !input.clip)
        return rows.at(columns[0], row);
    std::fill_n(room, count, noData);
    if (input.clip) {
        for (const Clip::Run run : input.clip->runsIn(row))
            if (const int left = std::max(run.left, columns[0]), right = std::min(run.right, columns[0] + count);
                left < right)
                std::copy_n(rows.at(left, row), right - left, room + (left - columns[0]));
    } else if (row >= 0) {
        const float* cells = rows.at(rows.first.column, row);
        for (int i = 0; i < count; ++i)
            if (columns[i] >= 0)
                room[i] = cells[columns[i] - rows.first.column];
    }
    return room;
}

void Cellwise::makeRow(int row, std::span<const CellRows> inputs, const CellRows& out) const {
    thread_local std::vector<float> registers;
    thread_local std::vector<const float*> results;
    registers.resize(std::max(registers.size(), m_program.size() * piece));
    results.resize(m_program.size());
    for (int left = m_box.left; left < m_box.right; left += piece) {
        const int count = std::min(piece, m_box.right - left);
        float* target = out.at(left, row);
        for (std::size_t i = 0; i < m_program.size(); ++i) {
            const Instruction& step = m_program[i];
            float* room = i + 1 == m_program.size() ? target : &registers[i * piece];
            results[i] = room;
            switch (step.kind) {
            case Instruction::Kind::Input:
                results[i] = fetch(m_inputs[step.a], inputs[step.a], {left, row}, count, room);
                break;
            case Instruction::Kind::Number: results[i] = step.cells.data(); break;
            case Instruction::Kind::Operation:
                operateOnCells(step.op, results[step.a], results[step.b], room, std::size_t(count));
                break;
            case Instruction::Kind::Predicate:
                judgeCells(results[step.a], results[step.b], step.condition.floor(), step.condition.ceiling(), room,
                           std::size_t(count));
                break;
            }
        }
        if (results.back() != target)
            std::copy_n(results.back(), count, target);
    }
}

void Cellwise::make(int top, int bottom, std::span<const CellRows> inputs, const CellRows& out,
                    const Workers& workers) const {
    forEachRow(top, bottom, std::size_t(m_box.width()) / 4, workers, [&](int row) { makeRow(row, inputs, out); });
}

} // namespace isofield
