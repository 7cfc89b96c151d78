#include "engine/io/formats/imagery/image_times.h"

#include "engine/base/text.h"

#include <cmath>
#include <regex>

namespace isofield {
namespace {

std::string padded(const std::ssub_match& digits, std::size_t length) {
    return std::string(length - std::min(length, std::size_t(digits.length())), '0') + digits.str();
}

/// Builds an ISO time from six groups of a match, starting with the group `year`.
std::string isoOf(const std::smatch& match, std::size_t year) {
    return padded(match[year], 4) + "-" + padded(match[year + 1], 2) + "-" + padded(match[year + 2], 2) + "T" +
           padded(match[year + 3], 2) + ":" + padded(match[year + 4], 2) + ":" + padded(match[year + 5], 2);
}

} // namespace

std::optional<NamedTime> timeInName(const std::string& name, const TimeZone& zone) {
    // A bare hour with a letter after it is some other number, such as the 10 of "10m".
    static const std::regex full{
        R"((^|\D)(19[7-9]\d|20\d\d)[-_.]?(\d\d)[-_.]?(\d\d))"
        R"((?:[-_.T ]?(\d\d)(?:[-_.:h]?(\d\d)(?:[-_.:]?(\d\d)(\d{3})?)?|(?![a-gi-yA-Y])))?(Z|\+\d\d:?\d\d)?(?!\d))"},
        dayOfYear{R"((^|[-_.])(?:A|doy)(19[7-9]\d|20\d\d)(\d{3})(?:\.(\d\d)(\d\d))?(?!\d)(?:.*?\.\d{13})?)"},
        month{R"((^|\D)(19[7-9]\d|20\d\d)[-_](\d\d)(?!\d))"};
    std::smatch match;
    const auto found = [&](Time time) {
        // A second date tells when the file was processed, and differs within a series too.
        const std::string after = match.suffix().str();
        const auto later = timeInName(after, zone);
        return NamedTime{time, name.substr(0, std::size_t(match.position(1) + match.length(1))) +
                                   (later ? later->rest : after)};
    };
    for (std::sregex_iterator each{name.begin(), name.end(), full}, end; each != end; ++each)
        if (const auto time =
                parseTime(isoOf(*each, 2) + ((*each)[8].matched ? "." : "") + each->str(8) + each->str(9), zone)) {
            match = *each;
            return found(*time);
        }
    if (std::regex_search(name, match, dayOfYear))
        if (const auto time =
                parseTime(match.str(2) + "-01-01T" + padded(match[4], 2) + ":" + padded(match[5], 2), zone))
            return found(*time + std::chrono::days{std::stoi(match.str(3)) - 1});
    if (std::regex_search(name, match, month))
        if (const auto time = parseTime(match.str(2) + "-" + match.str(3) + "-01T00:00", zone))
            return found(*time);
    return std::nullopt;
}

std::optional<UnitConversion> unixSecondsIn(const std::string& units, const std::string& calendar) {
    constexpr double week = 7 * 86'400;
    static const std::regex pattern{R"(\s*(\w+) since (\d{1,4})-(\d\d?)-(\d\d?)(.*))", std::regex::icase};
    const std::string text = units.substr(0, 100);
    std::smatch match;
    if (!std::regex_match(text, match, pattern))
        return std::nullopt;
    // From 1901 to 2099 the Julian calendar has the same leap years. NASA's IMERG names it for ordinary dates.
    if (!calendar.empty() && calendar != "standard" && !calendar.ends_with("gregorian") &&
        !(calendar == "julian" && std::stoi(match.str(2)) > 1900))
        return std::nullopt;
    // UDUNITS-2 counts Julian days before 1582. The proleptic calendar repeats every 400 years, so a later origin
    // serves.
    const int cycles = calendar == "proleptic_gregorian" && std::stoi(match.str(2)) < 1600 ? 4 : 0;
    std::optional<UnitConversion> conversion =
        toUnixSeconds(lowerCase(match.str(1)) + " since " + std::to_string(std::stoi(match.str(2)) + 400 * cycles) +
                      "-" + match.str(3) + "-" + match.str(4) + match.str(5));
    if (conversion)
        conversion->offset -= cycles * 146'097 * 86'400.0;
    return conversion && conversion->factor <= week ? conversion : std::nullopt;
}

} // namespace isofield
