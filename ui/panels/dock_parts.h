#pragma once

#include <initializer_list>
#include <utility>

class QAction;
class QDockWidget;
class QWidget;

namespace isofield {

/// A row of equal buttons, each with its object name.
[[nodiscard]] QWidget* buttonsFor(std::initializer_list<std::pair<const char*, QAction*>> actions);

/// Dragging it moves the dock, and a double click floats it.
[[nodiscard]] QWidget* titleBarOf(QDockWidget& dock);

/// The panels scroll, and the foot stays in sight.
[[nodiscard]] QWidget* sidebarOf(std::initializer_list<QWidget*> panels, QWidget* foot);

} // namespace isofield
