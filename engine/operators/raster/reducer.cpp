#include "engine/operators/raster/reducer.h"

#include <cmath>

namespace isofield {

Reducer::Reducer(const Grid& from, int factor, const CellBox& box) : Stage{box}, m_factor{factor} {
    m_needs = {
        CellBox{box.left * factor, box.top * factor, box.right * factor, box.bottom * factor}.within(from.cells())};
}

Stage::RowSpan Reducer::rowsFor(std::size_t, int row) const {
    return {row * m_factor, std::min((row + 1) * m_factor, m_needs[0].bottom)};
}

void Reducer::make(int top, int bottom, std::span<const CellRows> inputs, const CellRows& out,
                   const Workers& workers) const {
    const CellBox& need = m_needs[0];
    forEachRow(top, bottom, std::size_t(need.width()) * std::size_t(m_factor), workers, [&](int row) {
        // Sums down the columns first, which the compiler can vectorise.
        std::vector<double> sums(std::size_t(need.width()));
        std::vector<int> counts(sums.size());
        const RowSpan span = rowsFor(0, row);
        for (int each = span.first; each < span.end; ++each) {
            const float* cells = inputs[0].at(need.left, each);
            for (std::size_t i = 0; i < sums.size(); ++i) {
                const bool valid = !std::isnan(cells[i]);
                sums[i] += valid ? cells[i] : 0.0F;
                counts[i] += valid;
            }
        }
        float* target = out.at(m_box.left, row);
        for (std::size_t i = 0; i < sums.size();) {
            double sum = 0;
            int count = 0;
            for (const std::size_t end = std::min(i + std::size_t(m_factor), sums.size()); i < end; ++i) {
                sum += sums[i];
                count += counts[i];
            }
            *target++ = count > 0 ? float(sum / count) : noData;
        }
    });
}

} // namespace isofield
