#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace isofield {

/// Looks for numbers such as -999 that most likely stand for a missing value. They are warned of, never dropped.
class Sentinels {
public:
    /// Takes a value as its source has it, before any scale.
    void add(double value) {
        if ((value <= -99 || value >= 999) && countSuspect(value))
            return;
        m_least = value < m_least ? value : m_least;
        m_most = value > m_most ? value : m_most;
    }
    void add(const Sentinels& other);

    /// Warns of the suspects that are at least twice as far from zero as any other value on their side.
    [[nodiscard]] std::optional<std::string> warning() const;

private:
    static constexpr std::array suspects{-99.0,   -99.9,   -99.99,  -777.0,  -888.0,   -999.0,   -999.9,   -999.99,
                                         -7777.0, -8888.0, -9999.0, -9999.9, -32767.0, -32768.0, -99999.0, -999999.0,
                                         999.0,   999.9,   9999.0,  9999.9,  32767.0,  65535.0,  99999.0,  999999.0};

    bool countSuspect(double value);

    std::array<std::uint64_t, suspects.size()> m_counts{};
    double m_least = std::numeric_limits<double>::infinity();
    double m_most = -std::numeric_limits<double>::infinity();
};

} // namespace isofield
