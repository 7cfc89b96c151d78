#include "engine/model/colour_scale.h"

#include "engine/base/text.h"
#include "engine/model/colour_map.h"

#include <cmath>

namespace isofield {

ColourScale::ColourScale(const ValueRange& range, const Condition& condition, bool wantLogarithmic)
    : reversed{condition.seeksLows()} {
    const std::optional<float> threshold = condition.above ? condition.above : condition.below;
    logarithmic = wantLogarithmic && range.high > 0 && threshold.value_or(1) > 0;
    low = float(logarithmic ? range.lowestPositive : range.low);
    high = float(range.high);
    anchor = threshold.value_or(logarithmic ? std::sqrt(low) * std::sqrt(high) : (low + high) / 2);

    // Each half needs some room, also for a threshold beyond all values or a field that is constant.
    const float room = std::max(high - low, anchor != 0 ? std::abs(anchor) / 10 : 1);
    if (low >= anchor)
        low = float(roundToDigits(logarithmic ? anchor / 10 : anchor - room, 3));
    if (high <= anchor)
        high = float(roundToDigits(logarithmic ? anchor * 10 : anchor + room, 3));
}

double ColourScale::positionOf(double value) const {
    const auto warp = [&](double v) { return logarithmic ? std::log(v) : v; };
    value = std::clamp<double>(value, low, high);
    return 0.5 + 0.5 * (warp(value) - warp(anchor)) / std::abs(warp(value > anchor ? high : low) - warp(anchor));
}

int ColourScale::stepOf(float value) const {
    constexpr int half = ColourMap::steps / 2;
    const int fromAnchor = std::min(int(std::abs(positionOf(value) - 0.5) * ColourMap::steps), half - 1);
    return (reversed ? value < anchor : value > anchor) ? half + fromAnchor : half - 1 - fromAnchor;
}

std::vector<double> ColourScale::ticks() const {
    std::vector<double> found;
    const auto offer = [&](double value) {
        if (value > low && value < high)
            found.push_back(roundToDigits(value, 9));
    };
    if (logarithmic) {
        for (const double leading : {1, 3})
            for (int exponent = int(std::floor(std::log10(low))); exponent <= int(std::log10(high)); ++exponent)
                offer(leading * std::pow(10.0, exponent));
        return found;
    }
    for (const auto& [from, to] : {std::pair<double, double>{low, anchor}, {anchor, high}}) {
        const double step = roundDownTo125((to - from) / 2);
        for (int i = 0; (std::ceil(from / step) + i) * step < to; ++i)
            offer((std::ceil(from / step) + i) * step);
    }
    return found;
}

} // namespace isofield
