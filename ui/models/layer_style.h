#pragma once

#include <optional>
#include <string_view>

namespace isofield {

struct ColourMap;

/// Null if there is none.
[[nodiscard]] const ColourMap* colourMapCalled(std::string_view name);

/// In the order of `LayerView::stretchNames`.
enum class StretchMode { Linear, Logarithmic, Equalised, Gaussian };

/// How the user likes one layer drawn. What is unset follows the data. A sensor field has only an opacity here.
struct LayerStyle {
    std::optional<double> opacity{};
    const ColourMap* colours = nullptr;
    StretchMode spread = StretchMode::Linear;
    /// Cells that fail its predicate show what is beneath.
    std::optional<bool> onlyPassing{};
    friend bool operator==(const LayerStyle&, const LayerStyle&) = default;
};

} // namespace isofield
