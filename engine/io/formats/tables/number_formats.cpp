#include "engine/io/formats/tables/number_formats.h"

#include "engine/base/text.h"
#include "engine/base/time.h"

#include <algorithm>
#include <cmath>

namespace isofield {

/// ECMA-376 fixes these numbers, in section 18.8.30.
Shown shownByNumber(std::size_t format) {
    const auto isIn = [&](std::size_t first, std::size_t last) { return format >= first && format <= last; };
    return isIn(18, 21) || isIn(32, 33) || isIn(45, 47)   ? Shown::TimeOfDay
           : isIn(14, 22) || isIn(27, 36) || isIn(50, 58) ? Shown::Date
                                                          : Shown::Number;
}

Shown shownByCode(std::string_view code) {
    std::string letters;
    for (std::size_t at = 0; at < code.size(); ++at)
        if (code[at] == '"' || code[at] == '[')
            at = std::min(code.find(code[at] == '"' ? '"' : ']', at + 1), code.size());
        else if (code[at] == '\\' || code[at] == '_' || code[at] == '*')
            ++at;
        else
            letters += code[at];
    letters = lowerCase(letters);
    const auto hasAny = [&](const char* some) { return letters.find_first_of(some) != std::string::npos; };
    const std::size_t zero = letters.find('0'); // in a time, zeros stand only for fractions of a second
    const bool hasDigits = hasAny("#?") || (zero != std::string::npos && !(zero >= 2 && letters[zero - 2] == 's'));
    return hasDigits || letters.starts_with("general") || letters.starts_with("standard") ? Shown::Number
           : hasAny("yd")                                                                 ? Shown::Date
           : hasAny("hms")                                                                ? Shown::TimeOfDay
                                                                                          : Shown::Number;
}

std::string textOfCell(double number, Shown shown, bool countsFrom1904) {
    using namespace std::chrono_literals;
    if (shown == Shown::Number || !(number >= 0 && number < 2'900'000))
        return formatNumber(number);
    const Time epoch = std::chrono::sys_days{countsFrom1904 ? 1904y / 1 / 1 : 1899y / 12 / 30};
    std::string text = formatTime(epoch + std::chrono::milliseconds{std::llround(number * 86'400'000)});
    text.pop_back(); // a sheet's times name no zone
    return number < 1 ? text.substr(text.find('T') + 1) : number == 1 && shown == Shown::TimeOfDay ? "24:00:00" : text;
}

} // namespace isofield
