#pragma once

#include "engine/model/reading.h"

namespace isofield {

/// Sorts readings into the order that count windows use: time, the id's text, x, y, value.
[[nodiscard]] ReadingBatch inTotalOrder(const ReadingBatch& batch, const SensorNames& sensors);

/// Puts a stream that is sorted by time into total order.
class TotalOrder {
public:
    explicit TotalOrder(const SensorNames& names) : m_names{names} {}

    /// Takes a batch that is not empty. Holds back the latest instant, which may go on in the next batch.
    [[nodiscard]] ReadingBatch add(const ReadingBatch& batch);
    /// Returns the readings that were held back.
    [[nodiscard]] ReadingBatch flush();

private:
    const SensorNames& m_names;
    ReadingBatch m_held;
};

} // namespace isofield
