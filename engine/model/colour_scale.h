#pragma once

#include "engine/model/method.h"
#include "engine/model/scene.h"

namespace isofield {

/// Places values along a colour map, in two halves that meet at the threshold. A scale depends on no frame, so the
/// same colour means the same value all through a replay. shaders/colour.glsl does the same sums.
struct ColourScale {
    ColourScale() = default;
    ColourScale(const ValueRange& range, const Condition& condition, bool wantLogarithmic);

    /// A value's position: from 0 at `low`, through 0.5 at `anchor`, to 1 at `high`.
    [[nodiscard]] double positionOf(double value) const;
    /// A value's place in a colour map. Only values on the hazard's side of the anchor reach the upper half.
    [[nodiscard]] int stepOf(float value) const;
    /// Round values between the ends, roundest first, for a legend to use as far as it has room.
    [[nodiscard]] std::vector<double> ticks() const;

    float low = 0;
    float anchor = 0.5F;
    float high = 1;
    /// False, whatever was wanted, for a threshold of zero or less.
    bool logarithmic = false;
    /// Low values are the hazard, and take the bright end.
    bool reversed = false;
};

} // namespace isofield
