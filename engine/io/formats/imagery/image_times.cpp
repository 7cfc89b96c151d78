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

std::optional<Time> timeSince(const std::string& units, double amount) {
    static const std::regex pattern{
        R"(\s*(\w+) since (\d{1,4})-(\d\d?)-(\d\d?)(?:[ t](\d\d?)(?::(\d\d?)(?::(\d\d?)(\.\d+)?)?)?)?\s*(?:z|utc|gmt|([-+])(\d\d?):?(\d\d)?)?\s*)"};
    const std::string text = lowerCase(units.substr(0, 100));
    std::smatch match;
    if (!std::regex_match(text, match, pattern))
        return std::nullopt;
    const auto origin =
        parseTime(isoOf(match, 2) + match.str(8) +
                  (match[9].matched ? match.str(9) + padded(match[10], 2) + ":" + padded(match[11], 2) : "Z"));
    for (const auto& [name, seconds] : {std::pair{"nano", 1e-9},
                                        {"micro", 1e-6},
                                        {"milli", 1e-3},
                                        {"sec", 1.0},
                                        {"min", 60.0},
                                        {"h", 3600.0},
                                        {"d", 86'400.0}})
        if (origin && match.str(1).starts_with(name) && std::abs(amount * seconds) < 1e11)
            return *origin + std::chrono::milliseconds{std::llround(amount * seconds * 1e3)};
    return std::nullopt;
}

} // namespace isofield
