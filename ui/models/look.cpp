#include "ui/models/look.h"

#include "engine/carto/colour_map.h"

namespace isofield {

const ColourMap* colourMapCalled(std::string_view name) {
    for (const ColourMap& map : colourMaps())
        if (map.name == name)
            return &map;
    return nullptr;
}

} // namespace isofield
