#pragma once

#include "engine/model/scan.h"

namespace isofield {

/// A made-up geostationary imager over California's real coast, with drifting clouds and a fire that grows. Threads may
/// share one.
class Scanner {
public:
    /// The bands: two reflectances at 1 km, then two brightness temperatures in kelvin at 2 km.
    enum class Band { Red, NearInfrared, MiddleInfrared, Thermal };
    static constexpr std::array bandNames{"red", "nir", "mir", "thermal"};

    static constexpr int scans = 48;
    static constexpr Duration interval = std::chrono::minutes{5};
    static constexpr Duration sweep = std::chrono::minutes{4};
    static constexpr Time start = std::chrono::sys_days{std::chrono::year{2024} / 8 / 20} + std::chrono::hours{18};
    static constexpr Point fireLonLat{-120.9, 39.4};

    Scanner();

    [[nodiscard]] Grid gridOf(Band band) const;
    /// Reads a box of one band of one scan, as `RowReader::read` does.
    void read(Band band, int scan, const CellBox& box, float* into, std::ptrdiff_t stride) const;

private:
    struct Sight {
        /// Each of these shares runs from 0 to 1.
        float green = 0;
        float cloud = 0;
        float burnt = 0;
        float flames = 0;
        float smoke = 0;
        bool land = false;
    };

    /// Noise from 0 to 1, which repeats across the plane.
    [[nodiscard]] float noiseAt(int column, int row) const;
    [[nodiscard]] Sight sightOf(Cell cell, int scan) const;

    Grid m_grid;
    Point m_fire; // in cells
    std::vector<std::uint8_t> m_land;
    std::vector<float> m_noise;
};

} // namespace isofield
