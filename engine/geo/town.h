#pragma once

#include "engine/geo/geometry.h"

#include <string>

namespace isofield {

struct Town {
    std::string name;
    Point position;
    double population = 0;
};

} // namespace isofield
