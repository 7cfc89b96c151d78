#include "ui/models/user_backdrop.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/vector_file.h"
#include "engine/io/formats/imagery/image_source.h"
#include "engine/io/formats/imagery/picture_file.h"

namespace isofield {

UserBackdrop UserBackdrop::read(const std::string& path) {
    UserBackdrop made;
    if (isImageSource(path, {})) {
        Frame frame;
        frame.field = readPicture(path);
        frame.isColour = true;
        made.picture = std::make_shared<const Frame>(std::move(frame));
        return made;
    }
    readShapes(path, {"name"}, std::nullopt, [&](const Shape& shape) {
        made.lines.insert(made.lines.end(), shape.lines.begin(), shape.lines.end());
        made.lines.insert(made.lines.end(), shape.rings.begin(), shape.rings.end());
        for (const Point point : shape.points)
            made.places.push_back({printable(shape.attributes[0]), point});
    });
    if (made.lines.empty() && made.places.empty())
        throw IoError{path, "the file holds nothing to draw",
                      "choose a raster, or a file of points, lines or polygons"};
    return made;
}

} // namespace isofield
