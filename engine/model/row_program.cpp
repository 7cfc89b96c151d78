#include "engine/model/row_program.h"

namespace isofield {

using Kind = Formula::Kind;

RowProgram::RowProgram(const Formula& formula, const SensorNames& names, const Crs& crs)
    : m_kind{formula.kind}, m_op{formula.op},
      m_number{formula.kind == Kind::Text ? cellOf(names.idOf(formula.text)) : formula.number} {
    if (formula.area)
        m_area = formula.area->in(crs);
    for (const Formula& operand : formula.operands) {
        RowProgram program{operand, names, crs};
        if (m_kind != Kind::OneOf || m_operands.empty())
            m_operands.push_back(std::move(program));
        else if (const double choice = program({}); !std::isnan(choice))
            m_choices.push_back(choice);
    }
    std::sort(m_choices.begin(), m_choices.end());
}

double RowProgram::operator()(const RowView& row) const {
    switch (m_kind) {
    case Kind::Number:
    case Kind::Text: return m_number;
    case Kind::Value: return row.value;
    case Kind::Id: return cellOf(row.id);
    case Kind::Time: return row.micros;
    case Kind::X: return row.position.x;
    case Kind::Y: return row.position.y;
    case Kind::Lon: return row.lonLat.x;
    case Kind::Lat: return row.lonLat.y;
    case Kind::Column: return std::size_t(m_number) < row.columns.size() ? row.columns[std::size_t(m_number)] : NAN;
    case Kind::Inside: return std::isnan(row.position.x) ? NAN : double(m_area->contains(row.position));
    default: break;
    }
    const double first = m_operands[0](row);
    if (m_kind == Kind::OneOf)
        return std::isnan(first) ? NAN : double(std::binary_search(m_choices.begin(), m_choices.end(), first));
    if ((m_op == Op::And && first == 0) || (m_op == Op::Or && first == 1))
        return first;
    return operate(m_op, first, isUnary(m_op) ? 0.0 : m_operands[1](row));
}

std::vector<double> RowProgram::over(const ReadingBatch& batch, std::size_t begin, std::size_t end) const {
    if (const auto column = std::size_t(m_kind == Kind::Column ? m_number : 0);
        m_kind == Kind::Column && column < batch.extra.size())
        return {batch.extra[column].data() + begin, batch.extra[column].data() + end};
    std::vector<double> results(end - begin), cells(batch.extra.size());
    for (std::size_t i = begin; i < end; ++i) {
        for (std::size_t column = 0; column < cells.size(); ++column)
            cells[column] = batch.extra[column][i];
        results[i - begin] = (*this)({batch.id[i],
                                      double(batch.time[i].time_since_epoch().count()),
                                      {batch.x[i], batch.y[i]},
                                      batch.value[i],
                                      cells});
    }
    return results;
}

ReadingBatch RowProgram::filter(const ReadingBatch& batch, std::size_t begin, std::size_t end) const {
    const std::vector<double> truths = over(batch, begin, end);
    std::vector<std::uint32_t> places;
    for (std::size_t i = begin; i < end; ++i)
        if (truths[i - begin] == 1)
            places.push_back(std::uint32_t(i));
    return batch.picked(places);
}

} // namespace isofield
