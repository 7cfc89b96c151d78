#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

#include <array>

class QApplication;

namespace isofield {

/// The colours that code paints with. Those of widgets are in resources/theme.qss.
namespace theme {
inline constexpr QColor text{230, 235, 242};
inline constexpr QColor mutedText{152, 163, 179};
inline constexpr QColor problem{255, 157, 148};
/// For what has lost its data.
inline constexpr QColor doubt{255, 200, 87};
inline constexpr QColor card{20, 25, 33};
inline constexpr QColor cardEdge{52, 61, 75};

inline constexpr QColor sea{12, 16, 23};
inline constexpr QColor land{33, 38, 46};
/// Added to what lies beneath.
inline constexpr QColor hatch{15, 16, 18};
inline constexpr QColor coast{168, 182, 200, 200};
/// Sets the coast off from a bright field.
inline constexpr QColor coastShade{10, 13, 19, 96};
inline constexpr QColor border{168, 182, 200, 72};
inline constexpr QColor road{200, 214, 232, 34};
/// Of a vector file that the user has added.
inline constexpr QColor usersLine{255, 226, 150};
inline constexpr QColor halo{10, 13, 19, 205};
inline constexpr QColor outline{255, 255, 255};
inline constexpr QColor outlineGap{40, 20, 24};
inline constexpr QColor missed{255, 79, 216};
inline constexpr QColor seed{110, 255, 170};
/// Lies over the cells that an algorithm left alone.
inline constexpr QColor untouched{22, 25, 31};
/// In the order of TileClass: light where a tile is expanded, dark where it is not.
inline constexpr std::array<QColor, 6> tileClasses{
    {untouched, {84, 94, 108}, {126, 226, 150}, {128, 92, 190}, {255, 190, 92}, {52, 118, 214}}};
/// For estimates that are too low, right and too high.
inline constexpr std::array<QColor, 3> errors{{{120, 190, 255}, {62, 66, 74}, {255, 150, 100}}};
/// The share of the truth at which those colours end.
inline constexpr double largestError = 0.5;
/// For maps side by side, and their lines in the chart.
inline constexpr std::array<QColor, 6> series{
    {{94, 168, 255}, {255, 176, 70}, {110, 220, 160}, {240, 120, 150}, {190, 150, 255}, {225, 225, 130}}};
inline constexpr QColor threshold{255, 200, 87};

// For the text of queries.
inline constexpr QColor keyword{190, 150, 255};
inline constexpr QColor function{110, 180, 255};
inline constexpr QColor number{255, 190, 110};
inline constexpr QColor string{126, 226, 160};
inline constexpr QColor parameter{110, 214, 220};
inline constexpr QColor fault{92, 38, 36};

/// For the outlines and marks of a layer. They repeat.
[[nodiscard]] QColor layerColour(std::size_t index);
[[nodiscard]] QColor classColour(std::size_t index);
} // namespace theme

enum class Symbol { Play, Pause, Step, Restart };

void applyTheme(QApplication& application);
[[nodiscard]] QFont themeFont(int pixels, QFont::Weight weight = QFont::Normal);
[[nodiscard]] QFont codeFont(int pixels);
[[nodiscard]] QIcon iconOf(Symbol symbol);
/// Paints a card with a title and a note beside it, and leaves the painter set for small text.
void paintCard(QPainter& painter, const QRect& area, const QString& title, const QString& note);

} // namespace isofield
