#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

class QApplication;

namespace isofield {

/// The colours that code paints with. Those of widgets are in resources/theme.qss.
namespace theme {
inline constexpr QColor text{230, 235, 242};
inline constexpr QColor mutedText{152, 163, 179};
inline constexpr QColor card{20, 25, 33};
inline constexpr QColor cardEdge{52, 61, 75};
inline constexpr QColor accent{94, 168, 255};
inline constexpr QColor sea{12, 16, 23};
inline constexpr QColor land{33, 38, 46};
/// Added to what lies beneath.
inline constexpr QColor hatch{15, 16, 18};
inline constexpr QColor coast{168, 182, 200, 200};
/// Sets the coast off from a bright field.
inline constexpr QColor coastShade{10, 13, 19, 96};
inline constexpr QColor border{168, 182, 200, 72};
inline constexpr QColor road{200, 214, 232, 34};
inline constexpr QColor halo{10, 13, 19, 205};
inline constexpr QColor outline{255, 255, 255};
inline constexpr QColor outlineGap{40, 20, 24};
} // namespace theme

enum class Symbol { Play, Pause, Step, Restart };

void applyTheme(QApplication& application);
[[nodiscard]] QFont themeFont(int pixels, QFont::Weight weight = QFont::Normal);
[[nodiscard]] QIcon iconOf(Symbol symbol);

} // namespace isofield
