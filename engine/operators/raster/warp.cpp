#include "engine/operators/raster/warp.h"

#include <cmath>
#include <map>

namespace isofield {
namespace {

constexpr int side = WarpBlock::side, step = side / 2;
constexpr double tolerance = 1.0 / 16;
constexpr float nowhere = -1e9F;

bool isPlaced(Point place) {
    return std::abs(place.x) < 1e9 && std::abs(place.y) < 1e9;
}

} // namespace

/// The exact positions of every eighth cell, for the latest few of their rows, and one more all round the box.
class Warp::Lattice {
public:
    explicit Lattice(const Warp& warp) : m_warp{warp}, m_left{warp.m_box.left / side * 2 - 1} {}

    [[nodiscard]] const Point* from(int column, int row) {
        const auto [line, isNew] = m_lines.try_emplace(row);
        for (int each = m_left; isNew && each <= (m_warp.m_box.right - 1) / side * 2 + 3; ++each)
            line->second.push_back({double(each) * step + 0.5, double(row) * step + 0.5});
        if (isNew)
            m_warp.locate(line->second);
        return &line->second[std::size_t(column - m_left)];
    }

    void forgetBefore(int row) { m_lines.erase(m_lines.begin(), m_lines.lower_bound(row)); }

private:
    const Warp& m_warp;
    int m_left;
    std::map<int, Polyline> m_lines;
};

Warp::Warp(Grid from, Grid to, const CellBox& box, Resampling resampling, std::optional<AffineTransform> affinity,
           std::size_t mostBytes)
    : Stage{box}, m_from{std::move(from)}, m_to{std::move(to)}, m_resampling{resampling},
      m_back{affinity ? std::optional{affinity->inverse()} : std::nullopt},
      m_toSource{m_to.crs, m_from.crs, 10 * m_to.cell} {
    Lattice lattice{*this};
    CellBox need;
    for (int index = box.top / side; index * side < box.bottom; ++index) {
        Band band = bandAt(index, lattice);
        need = need.with(band.reach);
        m_spans.push_back({0, need.bottom});
        const std::size_t bytes = band.blocks.capacity() * sizeof(WarpBlock) + band.exact.capacity() * sizeof(float);
        const bool isKept = m_bytes + bytes <= mostBytes;
        m_bytes += isKept ? bytes : 0;
        m_bands.push_back(isKept ? std::move(band) : Band{{}, {}, band.reach});
    }
    m_needs = {need};
    int first = need.bottom;
    for (std::size_t i = m_bands.size(); i-- > 0;)
        m_spans[i].first = first = m_bands[i].reach.empty() ? first : std::min(first, m_bands[i].reach.top);
}

void Warp::locate(Polyline& places) const {
    for (Point& place : places) {
        place = m_to.pointAt(place.x, place.y);
        place = m_back ? (*m_back)(place, m_from) : place;
    }
    m_toSource.apply(places);
    for (Point& place : places)
        place = m_from.placeOf(place);
}

/// The cells that positions within these bounds read, with room for rounding. It may run past the source.
CellBox Warp::reachOf(const Box& places) const {
    const Box box =
        places.grownBy(std::array{0.0, 0.5, 1.5}[std::size_t(m_resampling)] + 0.01 + places.longerSide() * 1e-6);
    const auto cell = [](double place) { return int(std::floor(std::clamp(place, -2e9, 2e9))); };
    return {cell(box.west), cell(box.south), cell(box.east) + 1, cell(box.north) + 1};
}

WarpBlock Warp::exactBlock(Cell first, Band& band) const {
    Polyline places;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            places.push_back({first.column + column + 0.5, first.row + row + 0.5});
    locate(places);
    const Box source{0, 0, double(m_from.columns), double(m_from.rows)};
    Box bounds;
    for (const Point place : places)
        if (source.contains(place))
            bounds.include(place);
    if (bounds.empty())
        return {};
    const WarpBlock block{WarpBlock::Kind::Exact,          true, {int(bounds.west), int(bounds.south)}, {}, {},
                          std::uint32_t(band.exact.size())};
    for (const Point place : places)
        band.exact.push_back(source.contains(place) ? float(place.x - block.origin.column) : nowhere);
    for (const Point place : places)
        band.exact.push_back(source.contains(place) ? float(place.y - block.origin.row) : nowhere);
    band.reach = band.reach.with(reachOf(bounds).within(m_from.cells()));
    return block;
}

Warp::Band Warp::bandAt(int index, Lattice& lattice) const {
    lattice.forgetBefore(2 * index - 1);
    Band band;
    for (int column = m_box.left / side; column * side < m_box.right; ++column) {
        const std::array lines{lattice.from(2 * column, 2 * index), lattice.from(2 * column, 2 * index + 1),
                               lattice.from(2 * column, 2 * index + 2)};
        const std::array corners{lines[0][0], lines[0][2], lines[2][0], lines[2][2]};
        Box bounds;
        double error = 0;
        int placed = 0;
        for (std::size_t down = 0; down < 3; ++down)
            for (int across = 0; across < 3; ++across) {
                const auto blended = [&](double Point::*axis) {
                    const auto along = [&](std::size_t i) {
                        return corners[i].*axis + (corners[i + 1].*axis - corners[i].*axis) * across / 2;
                    };
                    return along(0) + (along(2) - along(0)) * double(down) / 2;
                };
                const Point place = lines[down][across];
                placed += isPlaced(place);
                bounds.include(place);
                error =
                    std::max({error, std::abs(place.x - blended(&Point::x)), std::abs(place.y - blended(&Point::y))});
            }

        WarpBlock& block = band.blocks.emplace_back();
        if (placed == 0) { // the Earth's rim may still pass between the points, if it is near
            for (int row = 2 * index - 1; row <= 2 * index + 3; ++row)
                placed += int(
                    std::count_if(lattice.from(2 * column - 1, row), lattice.from(2 * column - 1, row) + 5, isPlaced));
            block = placed > 0 ? exactBlock({column * side, index * side}, band) : block;
        } else if (placed < 9 || error > tolerance) {
            if (placed < 9 || !reachOf(bounds.grownBy(bounds.longerSide())).within(m_from.cells()).empty())
                block = exactBlock({column * side, index * side}, band);
        } else if (const CellBox reach = reachOf(bounds.grownBy(tolerance)), inside = reach.within(m_from.cells());
                   !inside.empty()) {
            block = {WarpBlock::Kind::Smooth, inside != reach, {inside.left, inside.top}};
            for (std::size_t i = 0; i < corners.size(); ++i) {
                block.x[i] = float(corners[i].x - inside.left);
                block.y[i] = float(corners[i].y - inside.top);
            }
            band.reach = band.reach.with(inside);
        }
    }
    return band;
}

std::vector<Cell> Warp::sourceCells() const {
    std::vector<Cell> cells;
    cells.reserve(m_box.count());
    for (int row = m_box.top; row < m_box.bottom; ++row) {
        const Band& band = m_bands[std::size_t(row / side - m_box.top / side)];
        for (int column = m_box.left; column < m_box.right; ++column) {
            const WarpBlock& block = band.blocks.at(std::size_t(column / side - m_box.left / side));
            const float across = float(column % side) / side, down = float(row % side) / side;
            const auto place = [&](const std::array<float, 4>& corners, int offset) {
                const float top = corners[0] + (corners[1] - corners[0]) * across,
                            bottom = corners[2] + (corners[3] - corners[2]) * across;
                return int(
                    std::floor(block.kind == WarpBlock::Kind::Exact
                                   ? band.exact[block.exact + std::size_t(offset + row % side * side + column % side)]
                                   : top + (bottom - top) * down));
            };
            const Cell cell{block.origin.column + place(block.x, 0),
                            block.origin.row + place(block.y, WarpBlock::cells)};
            const bool isInside = block.kind != WarpBlock::Kind::Empty && cell.column >= 0 &&
                                  cell.column < m_from.columns && cell.row >= 0 && cell.row < m_from.rows;
            cells.push_back(isInside ? cell : Cell{0, -1});
        }
    }
    return cells;
}

Stage::RowSpan Warp::rowsFor(std::size_t, int row) const {
    return m_spans[std::size_t(row / side - m_box.top / side)];
}

void Warp::make(int top, int bottom, std::span<const CellRows> inputs, const CellRows& out,
                const Workers& workers) const {
    constexpr std::size_t blocksInTask = 64;
    Lattice lattice{*this};
    std::map<int, Band> passing;
    std::vector<WarpJob> jobs;
    for (int index = top / side; index * side < bottom; ++index) {
        const Band& kept = m_bands[std::size_t(index - m_box.top / side)];
        const Band& band = kept.blocks.empty() ? passing[index] = bandAt(index, lattice) : kept;
        for (std::size_t first = 0; first < band.blocks.size(); first += blocksInTask) {
            const auto blocks =
                std::span{band.blocks}.subspan(first, std::min(blocksInTask, band.blocks.size() - first));
            const int left = (m_box.left / side + int(first)) * side;
            const CellBox part{left, std::max(top, index * side), left + int(blocks.size()) * side,
                               std::min(bottom, (index + 1) * side)};
            jobs.push_back({m_resampling, inputs[0], band.reach, blocks, band.exact.data(), part.within(m_box), out});
        }
    }
    workers.parallelFor(jobs.size(), [&](std::size_t job, unsigned) { resample(jobs[job]); });
}

} // namespace isofield
