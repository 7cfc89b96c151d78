#pragma once

#include <string>

namespace isofield {

/// Asks for OpenGL 3.3 core. Call it before making the application.
void requestOpenGl();

/// Empty if the display offers what the map needs.
[[nodiscard]] std::string whatOpenGlLacks();

} // namespace isofield
