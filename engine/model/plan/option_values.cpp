#include "engine/model/plan/option_values.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <cmath>

namespace isofield {
namespace {

std::optional<double> numberBefore(std::string_view unit, const std::string& text) {
    const std::string lower = lowerCase(trimmed(text));
    if (!lower.ends_with(unit))
        return std::nullopt;
    return parseNumber(trimmed(std::string_view{lower}.substr(0, lower.size() - unit.size())));
}

} // namespace

double readNumber(const std::string& text, double least, double most) {
    const auto number = parseNumber(trimmed(text));
    if (!number)
        throw BadValue{"give a number, with a point before any decimals"};
    if (!(*number >= least && *number <= most))
        throw BadValue{"give a number from " + formatNumber(least) + " to " + formatNumber(most)};
    return *number;
}

int readInteger(const std::string& text, int least, int most) {
    const auto number = parseNumber(trimmed(text));
    if (!number || !(*number >= least && *number <= most) || *number != std::floor(*number))
        throw BadValue{"give a whole number from " + std::to_string(least) + " to " + std::to_string(most)};
    return int(*number);
}

Length readLength(const std::string& text) {
    std::optional<Length> length;
    for (const std::string_view unit : {"cells", "cell", "km", "m", ""})
        if (const auto number = numberBefore(unit, text))
            length = {unit == "km" ? roundToDigits(*number * 1000, 15) : *number, unit.starts_with("cell")};
    if (!length || !(length->amount >= 0.001 && length->amount <= 4e7))
        throw BadValue{"give a length above 0, such as 500m, 16km or 16cells, from a millimetre to 40000km"};
    return *length;
}

WindowLength readWindowLength(const std::string& text) {
    for (const std::string_view unit : {"rows", "row"})
        if (const auto rows = numberBefore(unit, text);
            rows && *rows >= 1 && *rows <= 1e9 && *rows == std::floor(*rows))
            return std::int64_t(*rows);
    if (const auto duration = parseDuration(text); duration && *duration > Duration{})
        return *duration;
    throw BadValue{
        "give a duration above 0 and up to 100 years, such as 90s, 5min, 1h or 2d, or a count such as 1000rows"};
}

Centre readCentre(const std::string& text) {
    if (const auto before = parseDuration(text))
        return {Centre::Anchor::End, *before};
    try {
        return {Centre::Anchor(readChoice(text, {"start", "middle", "end"})), {}};
    } catch (const BadValue&) {
        throw BadValue{"give start, middle, end, or a duration before the end such as 5min"};
    }
}

Crs readCrs(const std::string& text) {
    const bool bareCode = !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
    if (const auto crs = Crs::parse(bareCode ? "EPSG:" + text : text))
        return *crs;
    throw BadValue{"give a known geographic or projected CRS: a code such as EPSG:32654, a PROJ string or WKT"};
}

Box readBox(const std::string& text) {
    std::vector<double> sides;
    for (const std::string& part : split(text, ','))
        sides.push_back(parseNumber(part).value_or(NAN));
    if (sides.size() != 4 ||
        !std::all_of(sides.begin(), sides.end(), [](double side) { return std::abs(side) <= 1e9; }) ||
        sides[0] == sides[2] || sides[1] >= sides[3])
        throw BadValue{"give west,south,east,north, with the south below the north"};
    return {sides[0], sides[1], sides[2], sides[3]};
}

std::size_t readChoice(const std::string& text, const std::vector<std::string>& choices) {
    const auto found = std::find(choices.begin(), choices.end(), lowerCase(trimmed(text)));
    if (found == choices.end())
        throw BadValue{"choose from " + join(choices)};
    return std::size_t(found - choices.begin());
}

void readOption(const std::string& name, const std::string& text, const std::function<void()>& read) {
    try {
        read();
    } catch (const BadValue& wanted) {
        throw UsageError{"--" + name, inQuotes(text) + " cannot be used", wanted.what()};
    }
}

} // namespace isofield
