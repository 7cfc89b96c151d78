#pragma once

#include "engine/model/reading.h"

#include <cmath>
#include <numbers>

namespace isofield {

/// Random numbers that follow from a seed and a few keys alone, so that any tick can be made without those before it.
class SeededRng {
public:
    explicit SeededRng(std::uint64_t seed) : m_state{scrambled(seed + step)} {}

    [[nodiscard]] SeededRng keyed(std::uint64_t key) const { return SeededRng{m_state ^ key}; }

    /// A uniform number above 0 and below 1.
    double uniform() { return (double(scrambled(m_state += step) >> 12) + 0.5) * 0x1p-52; }
    double uniform(double least, double most) { return least + (most - least) * uniform(); }
    double normal() {
        const double length = std::sqrt(-2 * std::log(uniform()));
        return length * std::cos(2 * std::numbers::pi * uniform());
    }

private:
    static constexpr std::uint64_t step = 0x9E37'79B9'7F4A'7C15;
    std::uint64_t m_state;
};

} // namespace isofield
