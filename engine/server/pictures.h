#pragma once

#include "engine/model/frame.h"

// A frame that has a raster, in the forms that clients fetch. Each throws an Error.
namespace isofield {

/// A square of the Web Mercator plane, counted from its north-west corner.
struct TileId {
    static constexpr int side = 256;
    static constexpr int deepest = 22;

    int zoom = 0;
    int x = 0;
    int y = 0;
};

struct TileLook {
    /// A simulated frame says so on each tile that it reaches.
    bool stamped = true;
    /// Its source has fallen silent.
    bool greyed = false;
};

/// As `--write png` draws it, by the cell under each pixel's centre. A region too small for that still gets a pixel.
[[nodiscard]] std::string tilePng(const Frame& frame, TileId tile, TileLook look);

// These are the files of `--out`.
[[nodiscard]] std::string wholePng(const Frame& frame);
[[nodiscard]] std::string wholeTiff(const Frame& frame);

/// What the colours of those mean, as JSON.
[[nodiscard]] std::string legendOf(const Frame& frame);

} // namespace isofield
