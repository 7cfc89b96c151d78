#pragma once

#include <algorithm>
#include <vector>

namespace isofield {

/// The median of `numbers`, which must not be empty.
[[nodiscard]] inline double medianOf(std::vector<double> numbers) {
    std::sort(numbers.begin(), numbers.end());
    return (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
}

} // namespace isofield
