#include "engine/render/picture.h"

#include <string_view>

namespace isofield {
namespace {

constexpr Colour white{255, 255, 255}, hatch{128, 128, 128, 160}, clear{0, 0, 0, 0};

bool onOutline(const Frame& frame, Cell cell) {
    if (!frame.passing.at(cell))
        return false;
    const Grid& grid = frame.field.grid();
    const bool inDash = (cell.column + cell.row) % 6 < 3;
    for (const Cell step : {Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
        const Cell next{cell.column + step.column, cell.row + step.row};
        const bool open = next.column < 0 || next.row < 0 || next.column == grid.columns || next.row == grid.rows ||
                          isNoData(frame.field.at(next));
        if (open ? inDash : !frame.passing.at(next))
            return true;
    }
    return false;
}

void stampSimulated(std::vector<Colour>& pixels, const Grid& grid) {
    constexpr std::array<std::string_view, 7> word{
        "                                       ", " ### ### #   # # # #    #  ### ### ##  ",
        " #    #  ## ## # # #   # #  #  #   # # ", " ###  #  # # # # # #   ###  #  ##  # # ",
        "   #  #  #   # # # #   # #  #  #   # # ", " ### ### #   # ### ### # #  #  ### ##  ",
        "                                       "};
    const auto columns = std::size_t(grid.columns), zoom = std::max<std::size_t>(1, columns / 256);
    for (std::size_t y = 0; y < std::min(word.size() * zoom, std::size_t(grid.rows)); ++y)
        for (std::size_t x = 0; x < std::min(word[0].size() * zoom, columns); ++x)
            pixels[y * columns + x] = word[y / zoom][x / zoom] == '#' ? Colour{0, 0, 0} : Colour{255, 200, 87};
}

} // namespace

std::vector<Colour> pictureOf(const Frame& frame, const ColourScale& scale, const ColourMap& map) {
    const Grid& grid = frame.field.grid();
    std::vector<Colour> pixels;
    pixels.reserve(grid.cellCount());
    for (int row = 0; row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column) {
            const float value = frame.field.at({column, row});
            if (value != value)
                pixels.push_back(isNoData(value) && (column + row) % 6 == 0 ? hatch : clear);
            else
                pixels.push_back(onOutline(frame, {column, row}) ? white
                                 : frame.isColour                ? unpacked(value)
                                 : !frame.classes.empty() ? classColours[std::size_t(value) % classColours.size()]
                                                          : map.colours[std::size_t(scale.stepOf(value))]);
        }
    if (frame.simulated)
        stampSimulated(pixels, grid);
    return pixels;
}

} // namespace isofield
