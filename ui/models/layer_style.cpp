#include "ui/models/layer_style.h"

#include "engine/model/colour_map.h"

namespace isofield {

const ColourMap* colourMapCalled(std::string_view name) {
    for (const ColourMap& map : colourMaps())
        if (map.name == name)
            return &map;
    return nullptr;
}

} // namespace isofield
