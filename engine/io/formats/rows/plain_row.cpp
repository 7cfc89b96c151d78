#include "engine/io/formats/rows/plain_row.h"

#include "engine/base/text.h"
#include "engine/base/text_file.h"

#include <bit>
#include <cmath>

// Sixteen bytes are looked at together, since a loop over single ones mispredicts where each field ends. Other
// processors than x86-64 leave all rows to the general reader.
#ifdef __x86_64__
#include <emmintrin.h>

// NOLINTBEGIN(portability-simd-intrinsics): Highway has no 16-byte vectors without a choice at run time for each row
namespace isofield {
namespace {

constexpr std::array<double, 16> powers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

/// A line is looked at in stretches. The text must go on far enough for a number at the end of one to be loaded.
constexpr std::size_t stretchLength = 64;
constexpr std::ptrdiff_t leastLeft = stretchLength + 18;

inline __m128i bytesAt(const char* at) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
}

inline __m128i bytesLike(__m128i bytes, char wanted) {
    // GCC 12 spreads a single byte by way of the stack, and the load then waits for the store.
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi32(int(0x0101'0101U * std::uint8_t(wanted))));
}

/// All bits of the first `count` bytes, of up to 16.
inline __m128i maskOfFirst(std::size_t count) {
    static constexpr std::array<char, 32> ones{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    return bytesAt(ones.data() + 16 - count);
}

/// A bit for each of the next `stretchLength` bytes that ends a field, or that a plain one cannot hold.
inline std::uint64_t endsAt(const char* at, char delimiter) {
    std::uint64_t ends = 0;
    for (std::size_t offset = 0; offset < stretchLength; offset += 16) {
        const __m128i bytes = bytesAt(at + offset);
        ends |= std::uint64_t(_mm_movemask_epi8(bytesLike(bytes, delimiter) | bytesLike(bytes, '\n') |
                                                bytesLike(bytes, '\r') | bytesLike(bytes, '"')))
                << offset;
    }
    return ends;
}

struct Decimal {
    /// The digits, with zeros after them to make 16.
    std::int64_t padded = 0;
    /// 0 for a text that is not up to 16 digits with at most one decimal mark after the first.
    std::size_t whole = 0;
    std::size_t decimals = 0;
};

inline Decimal decimalIn(const char* at, std::size_t size, char mark) {
    const __m128i bytes = bytesAt(at);
    const std::size_t whole = std::min(
                          std::size_t(std::countr_zero(unsigned(_mm_movemask_epi8(bytesLike(bytes, mark))))), size),
                      count = size - std::size_t(whole < size);
    if (count > 16)
        return {};
    const __m128i before = maskOfFirst(whole);
    const __m128i digits = (((bytes & before) | (bytesAt(at + 1) & ~before)) ^ _mm_set1_epi8('0')) & maskOfFirst(count);
    if (_mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(0x7F - 9))) != 0)
        return {};
    const __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 * 0x100 + 1)), 8);
    const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(0x1'0000 + 100));
    const std::int64_t eights =
        _mm_cvtsi128_si64(_mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(0x1'0000 + 10'000)));
    return {(eights & 0xFFFF'FFFF) * 100'000'000 + (eights >> 32), whole, count - whole};
}

/// Up to 15 digits and their power of ten are exact in a double, so one division rounds correctly. False for any other.
inline bool readNumber(std::string_view text, char mark, double& result) {
    const bool negative = *text.data() == '-';
    const Decimal number = decimalIn(text.data() + negative, text.size() - std::size_t(negative), mark);
    if (number.whole == 0 || number.whole + number.decimals >= powers.size())
        return false;
    result = std::bit_cast<double>(std::bit_cast<std::uint64_t>(double(number.padded) / powers[16 - number.whole]) |
                                   std::uint64_t(negative) << 63);
    return true;
}

inline std::optional<Time> secondsIn(std::string_view text) {
    const Decimal seconds = decimalIn(text.data(), text.size(), '.');
    if (seconds.whole == 0 || seconds.whole > 10 || seconds.decimals > 6)
        return std::nullopt;
    return Time{
        Duration{seconds.whole == 10 ? seconds.padded : seconds.padded / std::int64_t(powers[10 - seconds.whole])}};
}

bool isPlain(char c) {
    return c > ' ' && c < '\x7F';
}

} // namespace

std::optional<PlainRow> PlainRow::of(const Layout& layout) {
    if (!layout.delimiter || layout.wide || !layout.position || layout.time.columns.size() != 1 ||
        layout.time.zoneColumn || !layout.idParts.empty() || !layout.values[0].sensor.empty() ||
        layout.values[0].own.flag || layout.position->hemispheres[0].isSet() || layout.position->hemispheres[1].isSet())
        return std::nullopt;
    PlainRow row;
    row.m_delimiter = *layout.delimiter;
    row.m_columns.resize(layout.header.size());
    row.fields.resize(layout.header.size());
    if (layout.time.style.format == TimeFormat::Unix)
        row.m_columns[layout.time.columns[0]].use = Use::Seconds;
    for (const auto& [use, column] :
         {std::pair{Use::X, layout.position->x}, {Use::Y, layout.position->y}, {Use::Value, layout.values[0]}}) {
        if (use == Use::Value && !layout.hasValue)
            break;
        const char mark = column.decimalMark == ',' ? ',' : '.';
        if (row.m_columns[column.index].use != Use::Text || mark == row.m_delimiter)
            return std::nullopt;
        row.m_columns[column.index] = {use, mark};
    }
    return row;
}

const char* PlainRow::scan(const char* at, const char* textEnd) {
    // These characters start comments, JSON and bGeigie lines.
    if (textEnd - at < leastLeft || *at == '#' || *at == '{' || *at == '[' || *at == '$')
        return nullptr;
    const char *const start = at, *stretch = at;
    const char delimiter = m_delimiter;
    std::uint64_t ends = endsAt(stretch, delimiter);
    std::string_view* field = fields.data();
    for (const Column *column = m_columns.data(), *const last = &m_columns.back();; ++column, ends &= ends - 1) {
        while (ends == 0) {
            stretch += stretchLength;
            if (textEnd - stretch < leastLeft)
                return nullptr;
            ends = endsAt(stretch, delimiter);
        }
        const char* end = stretch + std::countr_zero(ends);
        const std::string_view text = *field++ = {at, end};
        if (column->use == Use::Seconds)
            time = secondsIn(text);
        if (column->use >= Use::X ? !readNumber(text, column->decimalMark,
                                                column->use == Use::X   ? position.x
                                                : column->use == Use::Y ? position.y
                                                                        : value)
                                  : !text.empty() && !(isPlain(*at) && isPlain(end[-1])))
            return nullptr;
        if (column == last) {
            end += *end == '\r';
            return *end == '\n' && std::size_t(end - start) <= TextFile::longestLine ? end + 1 : nullptr;
        }
        if (*end != delimiter)
            return nullptr;
        at = end + 1;
    }
}

} // namespace isofield
// NOLINTEND(portability-simd-intrinsics)

#else

namespace isofield {

std::optional<PlainRow> PlainRow::of(const Layout&) {
    return std::nullopt;
}

const char* PlainRow::scan(const char*, const char*) {
    return nullptr;
}

} // namespace isofield

#endif
