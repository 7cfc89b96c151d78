#include "engine/model/units.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <udunits2.h>

#include <array>
#include <cmath>
#include <memory>
#include <mutex>
#include <regex>

namespace isofield {
namespace {

struct Spellings {
    /// What UDUNITS-2 reads, and what people read.
    const char* definition;
    const char* symbol;
    /// As `keyOf` gives them.
    const char* keys;
};

/// UDUNITS-2 does not know these spellings, or takes them for something else: C for coulombs, and mb for millibarns.
constexpr auto spellings = std::to_array<Spellings>({
    {"ug/m3", "µg/m³",
     "ug/m3 ug-m3 ugm-3 ugm3 mcg/m3 micrograms/cubicmeter microgramspercubicmeter microgramspercubicmetre"},
    {"mg/m3", "mg/m³", "mg/m3 mg-m3 mgm-3 mgm3 milligrams/cubicmeter milligramspercubicmeter"},
    {"ng/m3", "ng/m³", "ng/m3 ngm-3 ngm3 nanograms/cubicmeter nanogramspercubicmeter"},
    {"ppm", "ppm", "ppm ppmv partspermillion"},
    {"ppb", "ppb", "ppb ppbv partsperbillion"},
    {"percent", "%", "% percent pct %rh percentrelativehumidity"},
    {"degC", "°C", "c °c ℃ degc deg_c celsius degreesc degreescelsius degreescentigrade cel"},
    {"degF", "°F", "f °f ℉ degf deg_f fahrenheit degreesf degreesfahrenheit"},
    {"K", "K", "k °k kelvin degreeskelvin"},
    {"hPa", "hPa", "hpa mb mbar millibar millibars"},
    {"mi/h", "mph", "mph milesperhour"},
    {"km/h", "km/h", "kph kmh kmph km/h km/hr km_h-1"},
    {"knot", "kn", "kn kt kts knot knots"},
    {"m/s", "m/s", "m/s m_s-1 ms-1 mps meters/second"},
    {"ft3/s", "ft³/s", "cfs ft3/s"},
    {"nSv/h", "nSv/h", "nsv/h nsv/hr"},
    {"uSv/h", "µSv/h", "usv/h usv/hr"},
    {"mSv/h", "mSv/h", "msv/h msv/hr"},
    {"count/min", "cpm", "cpm countsperminute"},
    {"count/s", "cps", "cps countspersecond"},
    {"AQI", "AQI", "aqi"},
    {"arc_degree", "°", "° deg degree degrees degt degreest degreestrue degree_true degreescompass degree_(angle)"},
});

/// The WMO's codes name their list, as in "wmoUnit:degC".
std::string_view withoutVocabulary(std::string_view unit) {
    return unit.substr(unit.starts_with("wmoUnit:") ? unit.find(':') + 1 : 0);
}

/// In plain letters, and without the conditions of a concentration, such as LC for local ones.
std::string plainly(std::string_view unit) {
    std::string text{withoutVocabulary(trimmed(unit))};
    for (const auto& [sign, plain] : {std::pair<std::string_view, const char*>{"µ", "u"},
                                      {"μ", "u"},
                                      {"⁻", "-"},
                                      {"−", "-"},
                                      {"¹", "1"},
                                      {"²", "2"},
                                      {"³", "3"},
                                      {"º", "°"},
                                      {"·", "."},
                                      {"**", ""},
                                      {"^", ""}})
        for (std::size_t at = text.find(sign); at != std::string::npos; at = text.find(sign, at))
            text.replace(at, sign.size(), plain);
    for (const std::string_view conditions : {" LC", " (LC)", " STP", " (STP)", " (25 C)"})
        if (text.ends_with(conditions))
            text.resize(text.size() - conditions.size());
    return text;
}

std::string keyOf(std::string_view unit) {
    std::string key = lowerCase(plainly(unit));
    std::erase_if(key, [](char c) { return c == ' ' || c == '.'; });
    return key;
}

const Spellings* spellingsOf(std::string_view unit) {
    const std::string key = " " + keyOf(unit) + " ";
    for (const Spellings& each : spellings)
        if (join({" ", each.keys, " "}, "").find(key) != std::string::npos)
            return &each;
    return nullptr;
}

std::string definitionOf(std::string_view unit) {
    const Spellings* known = spellingsOf(unit);
    return known ? known->definition : plainly(unit);
}

/// Tells apart what has the same dimensions and is not the same.
int familyOf(const std::string& definition) {
    const auto has = [&](const char* word) { return definition.find(word) != std::string::npos; };
    return has("Gy") || has("gray") || has("rad/") ? 1 : has("count") ? 2 : has("arc_") || has("radian") ? 3 : 0;
}

/// The library keeps its state in globals, so one thread uses it at a time.
class UnitSystem {
public:
    using Unit = std::unique_ptr<ut_unit, void (*)(ut_unit*)>;

    UnitSystem() : m_lock{mutex()} {
        static ut_system* const system = (ut_set_error_message_handler(ut_ignore), ut_read_xml(nullptr));
        m_system = system;
        if (!m_system)
            throw IoError{"UDUNITS-2", "its database of units cannot be read", "install libudunits2-data"};
    }

    [[nodiscard]] Unit parse(const std::string& text) const {
        constexpr std::size_t longest = 100;
        return {text.empty() || text.size() > longest ? nullptr : ut_parse(m_system, text.c_str(), UT_UTF8), ut_free};
    }

    /// Reciprocal and logarithmic units convert too, but not along a line.
    [[nodiscard]] std::optional<UnitConversion> convert(const std::string& from, const std::string& to) const {
        const Unit source = parse(from), target = parse(to);
        const std::unique_ptr<cv_converter, void (*)(cv_converter*)> converter{
            source && target ? ut_get_converter(source.get(), target.get()) : nullptr, cv_free};
        if (!converter)
            return std::nullopt;
        const auto at = [&](double value) { return cv_convert_double(converter.get(), value); };
        constexpr double far = 1 << 30;
        const UnitConversion line{roundToDigits((at(far) - at(0)) / far, 12), at(0)};
        const bool fits = std::isfinite(line.factor) && std::isfinite(line.offset) && line.factor > 0 &&
                          std::abs(line(1000) - at(1000)) <= 1e-9 * (std::abs(at(1000)) + std::abs(line.offset));
        return fits ? std::optional{line} : std::nullopt;
    }

private:
    static std::mutex& mutex() {
        static std::mutex one;
        return one;
    }

    std::lock_guard<std::mutex> m_lock;
    ut_system* m_system = nullptr;
};

} // namespace

std::optional<UnitConversion> conversionBetween(std::string_view from, std::string_view to) {
    const std::string source = definitionOf(from), target = definitionOf(to);
    if (source == target)
        return UnitConversion{};
    // Two bare numbers are more likely codes than factors.
    return familyOf(source) == familyOf(target) && !(parseNumber(source) && parseNumber(target))
               ? UnitSystem{}.convert(source, target)
               : std::nullopt;
}

bool isKnownUnit(std::string_view text) {
    return spellingsOf(text) || UnitSystem{}.parse(plainly(text));
}

std::string symbolOf(std::string_view unit) {
    const Spellings* known = spellingsOf(unit);
    constexpr std::size_t longestSymbol = 9;
    return std::string{known && (keyOf(unit).size() > longestSymbol || withoutVocabulary(unit) != unit)
                           ? known->symbol
                           : withoutVocabulary(unit)};
}

bool isDirection(std::string_view quantity, std::string_view unit) {
    static const std::regex words{"(^|[^a-z])(wdir|wd|drct|bearing|heading|azimuth)([^a-z]|$)|"
                                  "direction|direcci|richtung|richting|riktning|風向|风向|"
                                  "(wind|wave|swell|current|mean)[^a-z]?(dir|direc|deg)([^a-z]|$)"};
    static const std::regex abbreviations{"dd|dv|deg|dir"}; // without a unit, "dd" may as well be degree days
    const bool isInDegrees = !unit.empty() && definitionOf(unit) == "arc_degree";
    return quantity.size() < 200 && (unit.empty() || isInDegrees) &&
           (std::regex_search(lowerCase(quantity), words) ||
            (isInDegrees && std::regex_match(lowerCase(quantity), abbreviations)));
}

std::optional<UnitConversion> conversionFor(std::string_view unit, const ReadOptions& options) {
    const std::string& target = options.unit && !options.isScaled ? *options.unit : options.commonUnit;
    if (unit.empty() || target.empty())
        return UnitConversion{};
    const std::optional<UnitConversion> conversion = conversionBetween(unit, target);
    return conversion || isKnownUnit(unit) ? conversion : UnitConversion{};
}

std::optional<UnitConversion> toUnixSeconds(std::string_view unit) {
    const UnitSystem system;
    const std::string text{trimmed(unit)};
    // The step is measured apart from the origin, beside which a nanosecond would be lost.
    const auto step = system.convert(text.substr(0, text.find(' ')), "s");
    const auto origin = step ? system.convert("s" + text.substr(std::min(text.find(' '), text.size())),
                                              "s since 1970-01-01 00:00:00 UTC")
                             : std::nullopt;
    return origin ? std::optional{UnitConversion{step->factor, origin->offset}} : std::nullopt;
}

} // namespace isofield
