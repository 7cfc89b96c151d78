#include "engine/io/sim/scanner.h"

#include "engine/geo/basemap.h"
#include "engine/io/sim/seeded_rng.h"

namespace isofield {
namespace {

constexpr int columns = 1000, rows = 760, noiseSide = 1024;
constexpr double cellMetres = 1002;

float ramp(float value, float from, float to) {
    const float share = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return share * share * (3 - 2 * share);
}

std::vector<float> makeNoise() {
    std::vector<float> noise(std::size_t{noiseSide} * noiseSide);
    float weight = 0.42F;
    for (int side = 128; side >= 4; side /= 2, weight *= 0.62F) {
        const auto knots = std::size_t(noiseSide / side);
        SeededRng rng{std::uint64_t(side)};
        std::vector<float> heights(knots * knots);
        std::generate(heights.begin(), heights.end(), [&] { return float(rng.uniform()) * weight; });
        for (std::size_t i = 0; i < noise.size(); ++i) {
            const int x = int(i % noiseSide), y = int(i / noiseSide);
            const auto along = [&](int down) {
                const float* line = &heights[std::size_t(y / side + down) % knots * knots];
                const float left = line[x / side], right = line[std::size_t(x / side + 1) % knots];
                return left + (right - left) * ramp(float(x % side), 0, float(side));
            };
            noise[i] += along(0) + (along(1) - along(0)) * ramp(float(y % side), 0, float(side));
        }
    }
    return noise;
}

std::vector<std::uint8_t> landOn(const Grid& grid) {
    std::vector<std::vector<double>> crossings(rows);
    for (const Polyline& ring : basemapAround(grid, 1.1e6).land)
        for (std::size_t i = 1; i < ring.size(); ++i) {
            const Point a = grid.placeOf(ring[i - 1]), b = grid.placeOf(ring[i]);
            for (int row = std::max(int(std::ceil(std::min(a.y, b.y) - 0.5)), 0);
                 row < rows && row + 0.5 < std::max(a.y, b.y); ++row)
                crossings[std::size_t(row)].push_back(a.x + (row + 0.5 - a.y) / (b.y - a.y) * (b.x - a.x));
        }
    std::vector<std::uint8_t> land;
    for (std::vector<double>& line : crossings) {
        std::sort(line.begin(), line.end());
        for (int column = 0; column < columns; ++column)
            land.push_back(std::uint8_t((std::lower_bound(line.begin(), line.end(), column + 0.5) - line.begin()) % 2));
    }
    return land;
}

} // namespace

Scanner::Scanner()
    : m_grid{Crs::parse("+proj=geos +lon_0=-137 +h=35786023 +sweep=x +ellps=GRS80 +units=m").value(),
             0,
             0,
             cellMetres,
             columns,
             rows},
      m_noise{makeNoise()} {
    const Point fire = Projection{Crs{}, m_grid.crs}(fireLonLat).value();
    m_grid.west = (std::floor(fire.x / cellMetres) - 470) * cellMetres;
    m_grid.north = (std::floor(fire.y / cellMetres) + 230) * cellMetres;
    m_fire = m_grid.placeOf(fire);
    m_land = landOn(m_grid);
}

Grid Scanner::gridOf(Band band) const {
    return band <= Band::NearInfrared ? m_grid : Grid{m_grid.crs,     m_grid.west, m_grid.north,
                                                      2 * cellMetres, columns / 2, rows / 2};
}

float Scanner::noiseAt(int column, int row) const {
    return m_noise[std::size_t(row & (noiseSide - 1)) * noiseSide + std::size_t(column & (noiseSide - 1))];
}

Scanner::Sight Scanner::sightOf(Cell cell, int scan) const {
    const auto [x, y] = cell;
    Sight sight{.land = m_land[std::size_t(y) * columns + std::size_t(x)] != 0};
    // The land is drier inland and to the south.
    sight.green = ramp(noiseAt(2 * x, 2 * y) - float(x + y) / 3000, 0, 0.5F);
    // The wind blows the fire and its smoke to the south-west.
    const float east = float(x + 0.5 - m_fire.x), south = float(y + 0.5 - m_fire.y);
    const float downwind = 0.6F * south - 0.8F * east, aside = 0.8F * south + 0.6F * east;
    const float away = std::sqrt(downwind * downwind + aside * aside), rough = noiseAt(5 * x + 300, 5 * y);
    sight.cloud = ramp(noiseAt(x - 4 * scan + 500, y + scan + 340), 0.57F, 0.72F) * ramp(away, 30, 110);
    if (away > 300)
        return sight;
    const float size = 2.5F + 0.3F * float(scan), ahead = downwind - 0.6F * size;
    const float beyond = std::sqrt(ahead * ahead / 2 + aside * aside) - size * (0.5F + rough);
    sight.burnt = 1 - ramp(beyond, -2, 0);
    sight.flames = (1 - ramp(beyond, 0, 1)) * ramp(beyond, -6, -3);
    const float width = 3 + size / 2 + 0.13F * downwind, length = std::min(12 + 6 * float(scan), 280.0F);
    sight.smoke = ramp(downwind, 0, 2 * size) * (1 - ramp(downwind, 0, length)) *
                  (1 - ramp(std::abs(aside), 0, std::max(width, 1.0F))) *
                  noiseAt(3 * (x + 4 * scan), 3 * (y - 3 * scan));
    return sight;
}

void Scanner::read(Band band, int scan, const CellBox& box, float* into, std::ptrdiff_t stride) const {
    struct Signature {
        float sea, bare, green, burnt, smoke, cloud, flames;
    };
    static constexpr std::array<Signature, 4> signatures{{{0.03F, 0.24F, 0.05F, 0.04F, 0.45F, 0.78F, 0},
                                                          {0.015F, 0.30F, 0.42F, 0.07F, 0.38F, 0.80F, 0},
                                                          {290, 325, 304, 330, 308, 284, 108},
                                                          {288, 316, 299, 320, 301, 262, 14}}};
    const Signature& of = signatures[std::size_t(band)];
    const int scale = band <= Band::NearInfrared ? 1 : 2;
    const auto mixed = [](float from, float to, float share) { return from + (to - from) * share; };
    for (int row = box.top; row < box.bottom; ++row, into += stride)
        for (int column = box.left; column < box.right; ++column) {
            const Sight sight = sightOf({column * scale, row * scale}, scan);
            const float ground =
                sight.land ? mixed(mixed(of.bare, of.green, sight.green), of.burnt, sight.burnt) : of.sea;
            into[column - box.left] =
                mixed(mixed(ground, of.smoke, sight.smoke), of.cloud, sight.cloud) + of.flames * sight.flames;
        }
}

} // namespace isofield
