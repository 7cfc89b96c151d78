#pragma once

#include "engine/operators/field/samples.h"

#include <bit>
#include <span>

namespace isofield {

/// Picks out the items that share the leading bits of their hash with another: all repeats, and a few percent of the
/// rest. The filter takes two passes over the same items, and neither branches on the data.
class RepeatFilter {
public:
    struct Memory {
        Scratch<std::uint32_t> bits;
        Scratch<std::uint32_t> found;
    };

    RepeatFilter(Memory& memory, std::uint32_t items)
        : m_words{std::bit_ceil(std::clamp(items, 2U, 1U << 26))}, m_shift{32 - std::countr_zero(m_words)},
          m_bits{memory.bits.resize(m_words)}, m_found{memory.found.resize(items)} {
        std::fill_n(m_bits, m_words, 0U);
    }

    void firstPass(std::uint32_t hash) {
        std::uint32_t& word = m_bits[hash >> m_shift];
        const std::uint32_t seen = word;
        word = seen | bitOf(hash);
        m_found[m_count] = hash;
        m_count += (seen & bitOf(hash)) != 0;
    }

    void betweenPasses() {
        std::fill_n(m_bits, m_words, 0U);
        for (const std::uint32_t hash : suspects())
            m_bits[hash >> m_shift] |= bitOf(hash);
        m_count = 0;
    }

    void secondPass(std::uint32_t hash, std::uint32_t item) {
        m_found[m_count] = item;
        m_count += (m_bits[hash >> m_shift] & bitOf(hash)) != 0;
    }

    [[nodiscard]] std::span<const std::uint32_t> suspects() const { return {m_found, m_count}; }

private:
    static std::uint32_t bitOf(std::uint32_t hash) { return 1U << (hash & 31); }

    std::size_t m_words;
    std::ptrdiff_t m_shift;
    std::uint32_t* m_bits;
    std::uint32_t* m_found;
    std::size_t m_count = 0;
};

} // namespace isofield
