#include "ui/graphics_check.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>

namespace isofield {

void requestOpenGl() {
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setRenderableType(QSurfaceFormat::OpenGL);
    QSurfaceFormat::setDefaultFormat(format);
}

std::string whatOpenGlLacks() {
    const std::string need = "the map needs OpenGL 3.3, and this display offers ";
    QOpenGLContext context;
    if (!context.create())
        return need + "none";
    QOffscreenSurface surface;
    surface.create();
    if (!context.makeCurrent(&surface))
        return need + "none that works";
    const auto [major, minor] = context.format().version();
    if (context.isOpenGLES() || std::pair{major, minor} < std::pair{3, 3})
        return need + (context.isOpenGLES() ? "ES " : "") + std::to_string(major) + "." + std::to_string(minor);
    return {};
}

} // namespace isofield
