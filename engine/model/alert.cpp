#include "engine/model/alert.h"

#include <tuple>

namespace isofield {
namespace {

/// How far the peak is beyond the threshold, in multiples of that threshold.
double excessOf(const Alert& alert) {
    if (!alert.extent) // an impaired monitor may be hiding anything
        return HUGE_VAL;
    const bool seeksLows = alert.condition.seeksLows();
    const double threshold = (seeksLows ? alert.condition.below : alert.condition.above).value_or(0);
    return (seeksLows ? -1 : 1) * (alert.extent->peak - threshold) / (threshold == 0 ? 1 : std::abs(threshold));
}

} // namespace

bool isWorse(const Alert& a, const Alert& b) {
    const auto rankOf = [](const Alert& alert) {
        return std::tuple{alert.isOpen(),
                          !alert.settling,
                          alert.severity,
                          excessOf(alert),
                          alert.extent ? alert.extent->areaKm2 : 0,
                          -std::int64_t(alert.id)};
    };
    return rankOf(a) > rankOf(b);
}

} // namespace isofield
