#pragma once

#include <string>

namespace isofield {

/// Asks for OpenGL 3.3 core. Call it before making the application.
void requestOpenGl();

/// A message that says how the display's OpenGL falls short; empty if it offers what the map needs.
[[nodiscard]] std::string whatOpenGlLacks();

} // namespace isofield
