#pragma once

#include "engine/model/alert.h"

namespace isofield {

struct LevelSet {
    static constexpr std::size_t mostLevels = 6;

    /// A preset's name as `--levels` takes it, and as people read it.
    std::string key{};
    std::string title{};
    /// The unit of a preset's values. Other levels are in whatever unit the map has.
    std::string unit{};
    /// The levels, from the lowest.
    std::vector<Level> levels{};

    /// Takes a preset's key, "none", or a list such as "Watch=50,Leave=120". Throws UsageError.
    [[nodiscard]] static LevelSet parse(const std::string& text);

    /// Why the levels cannot be drawn on values in `valuesUnit`; empty if they can.
    [[nodiscard]] std::string objectionTo(const std::string& valuesUnit) const;

    friend bool operator==(const LevelSet&, const LevelSet&) = default;
};

[[nodiscard]] const std::vector<LevelSet>& levelPresets();

/// Gives a rule the levels of a preset's key, or of a list such as "Watch=50:moderate,Leave=120". Throws BadValue.
void setAlertLevels(Rule& rule, const std::string& text);
/// The text that `setAlertLevels` reads back as the rule's levels.
[[nodiscard]] std::string formatAlertLevels(const Rule& rule);

} // namespace isofield
