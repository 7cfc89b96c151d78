#include "engine/model/levels.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/model/reading.h"

#include <algorithm>
#include <cmath>

namespace isofield {
namespace {

/// Reduces the many spellings of a unit to one.
std::string plainUnit(std::string unit) {
    std::erase(unit, ' ');
    for (const auto& [from, to] : {std::pair<std::string, std::string>{"µ", "u"},
                                   {"μ", "u"},
                                   {"micro", "u"},
                                   {"³", "3"},
                                   {"^", ""},
                                   {"/hour", "/h"},
                                   {"/hr", "/h"},
                                   {"m-3", "/m3"},
                                   {"h-1", "/h"}}) {
        unit = lowerCase(unit);
        if (const std::size_t place = unit.find(from); place != std::string::npos)
            unit.replace(place, from.size(), to);
    }
    return unit;
}

} // namespace

const std::vector<LevelSet>& levelPresets() {
    static const std::vector<LevelSet> presets{
        {"dose", "Dose rate", "µSv/h", {{"Clean-up goal", 0.23F}, {"Evacuation zone", 3.8F}, {"Relocate", 20}}},
        {"pm25",
         "PM2.5",
         "µg/m³",
         {{"Moderate", 9},
          {"Sensitive groups", 35.4F},
          {"Unhealthy", 55.4F},
          {"Very unhealthy", 125.4F},
          {"Hazardous", 225.4F}}}};
    return presets;
}

LevelSet LevelSet::parse(const std::string& text) {
    const auto refusal = [](const std::string& cause) {
        return UsageError{"--levels", cause, "give dose, pm25, or a list such as Watch=50,Leave=120"};
    };
    for (const LevelSet& preset : levelPresets())
        if (lowerCase(trimmed(text)) == preset.key)
            return preset;
    LevelSet set;
    if (trimmed(text).empty() || text == "none")
        return set;
    for (const std::string& part : split(text, ',')) {
        const std::size_t equals = part.rfind('=');
        const auto value = parseNumber(trimmed(std::string_view{part}.substr(equals + 1)));
        if (equals == std::string::npos || !value || !(std::abs(*value) <= largestValue))
            throw refusal(inQuotes(part) + " is not NAME=NUMBER");
        set.levels.push_back({std::string{trimmed(std::string_view{part}.substr(0, equals))}, float(*value)});
    }
    if (set.levels.size() > mostLevels)
        throw refusal("there are more than " + std::to_string(mostLevels));
    std::sort(set.levels.begin(), set.levels.end(), [](const Level& a, const Level& b) { return a.value < b.value; });
    if (std::adjacent_find(set.levels.begin(), set.levels.end(),
                           [](const Level& a, const Level& b) { return a.value == b.value; }) != set.levels.end())
        throw refusal("two have the same value");
    return set;
}

std::string LevelSet::objectionTo(const std::string& valuesUnit) const {
    if (unit.empty() || plainUnit(unit) == plainUnit(valuesUnit))
        return {};
    return "these levels are in " + unit +
           (valuesUnit.empty()
                ? ", and the map has no unit; name it with --unit"
                : ", and the map is in " + inQuotes(valuesUnit) + "; convert it with --scale and --unit");
}

} // namespace isofield
