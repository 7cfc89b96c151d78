#pragma once

#include "engine/model/plan/plan.h"

namespace isofield {

struct Rewrites {
    /// Filters move into the reader. Otherwise the reader only counts by them, and keeps every reading.
    bool filters = true;
    /// Restrictions limit the cells that are interpolated, read and worked out.
    bool restrictions = true;
    /// The algorithm of each predicate that lies directly on a field.
    Algorithm algorithm = Algorithm::Auto;
    /// Later plans may want other readings of the streams, so readers are left as they are.
    bool sparesReaders = false;
};

/// A plan that gives the same outputs, bit for bit, from less work. Nodes that no output needs are left out.
[[nodiscard]] Plan rewritten(const Plan& plan, const Rewrites& rewrites);

} // namespace isofield
