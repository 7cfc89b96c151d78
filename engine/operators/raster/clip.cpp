#include "engine/operators/raster/clip.h"

#include "engine/base/errors.h"
#include "engine/model/row_program.h"

namespace isofield {
namespace {

/// Finds the kept cells as boxes that do not overlap.
class KeptBoxFinder {
public:
    KeptBoxFinder(const Grid& grid, const Crs& crs) : KeptBoxFinder{grid, crs, {grid.crs, crs, 10 * grid.cell}} {}
    KeptBoxFinder(const Grid& grid, Crs crs, OneToOneProjection projection)
        : m_grid{grid}, m_crs{std::move(crs)}, m_projection{std::move(projection)} {}

    /// Asks `keeps` of each cell, with its centre on the plane and in the CRS.
    template <class Keeps>
    void askEach(const CellBox& box, Keeps keeps) {
        Polyline centres(std::size_t(box.width()));
        for (int row = box.top; row < box.bottom; ++row) {
            for (int column = box.left; column < box.right; ++column)
                centres[std::size_t(column - box.left)] = m_grid.centreOf({column, row});
            carry(centres);
            for (int column = box.left; column < box.right; ++column)
                if (keeps(m_grid.centreOf({column, row}), centres[std::size_t(column - box.left)]))
                    keep({column, row, column + 1, row + 1});
        }
    }

    /// Decides a whole box at once if its surroundings lie on one side of the area's edge, and otherwise halves it.
    void search(const CellBox& box, const Area& area) {
        if (box.count() <= 16)
            return askEach(box, [&](Point, Point there) { return area.contains(there); });
        if (const auto verdict = verdictOn(box, area)) {
            if (*verdict)
                keep(box);
            return;
        }
        CellBox first = box, second = box;
        if (box.width() > box.height())
            first.right = second.left = box.left + box.width() / 2;
        else
            first.bottom = second.top = box.top + box.height() / 2;
        search(first, area);
        search(second, area);
    }

    void keep(const CellBox& box) {
        checkImageSize(bounds = bounds.with(box), "RESTRICT");
        if (!kept.empty() && kept.back().right == box.left && kept.back().top == box.top &&
            kept.back().bottom == box.bottom)
            kept.back().right = box.right;
        else
            kept.push_back(box);
    }

    std::vector<CellBox> kept;
    CellBox bounds;

private:
    void carry(Polyline& points) const {
        m_projection.apply(points);
        for (Point& point : m_crs.isProjected() ? std::span<Point>{} : points)
            point.x = wrappedLongitude(point.x);
    }

    [[nodiscard]] std::optional<bool> verdictOn(const CellBox& box, const Area& area) const {
        // Only a small part of the grid is sure to keep its shape in another CRS.
        const bool sameCrs = m_crs == m_grid.crs && m_crs.isProjected();
        if (!sameCrs && std::max(box.width(), box.height()) > std::max(m_grid.columns, m_grid.rows) / 32)
            return std::nullopt;
        const double reach = sameCrs ? 0.5 : 0.75;
        Polyline points;
        for (const double down : {0.5 - reach, 0.5, 0.5 + reach})
            for (const double across : {0.5 - reach, 0.5, 0.5 + reach})
                points.push_back(m_grid.pointAt(box.left + across * box.width(), box.top + down * box.height()));
        carry(points);
        Box image;
        std::size_t placed = 0;
        for (const Point point : points)
            if (std::isfinite(point.x)) {
                image.include(point);
                ++placed;
            }
        if (placed < points.size())
            return placed == 0 ? std::optional{false} : std::nullopt;
        if (!m_crs.isProjected() && image.width() > 90) // the box may hold a pole, or cross 180°
            image = {-180, image.south - image.height(), 180, image.north + image.height()};
        return area.covers(image);
    }

    const Grid& m_grid;
    Crs m_crs;
    OneToOneProjection m_projection;
};

KeptBoxFinder cellsOf(const Grid& grid, const Area& area) {
    KeptBoxFinder finder{grid, area.crs()};
    finder.search(grid.cells(), area);
    return finder;
}

KeptBoxFinder cellsOf(const Grid& grid, const Formula& constraint) {
    checkImageSize(grid.cells(), "RESTRICT");
    const RowProgram program{constraint, SensorNames{}, grid.crs};
    KeptBoxFinder finder{grid, constraint.uses(Formula::Kind::Lon, Formula::Kind::Lat) ? Crs{} : grid.crs};
    finder.askEach(grid.cells(),
                   [&](Point centre, Point lonLat) { return program({.position = centre, .lonLat = lonLat}) == 1; });
    return finder;
}

KeptBoxFinder cellsOf(const Grid& grid, Polyline points) {
    KeptBoxFinder finder{grid, grid.crs};
    Projection{Crs{}, grid.crs}.apply(points);
    for (const Point point : points)
        if (const auto cell = grid.cellAt(point))
            finder.keep({cell->column, cell->row, cell->column + 1, cell->row + 1});
    return finder;
}

} // namespace

Clip::Clip(const Grid& grid, const Place& place) : m_grid{grid} {
    KeptBoxFinder found = std::visit([&](const auto& kind) { return cellsOf(grid, kind); }, place);
    if (found.bounds.empty())
        throw UsageError{"RESTRICT", "the place keeps no cell of the grid",
                         "check that the place has longitude first, and lies within --extent"};
    keep(std::move(found.kept), found.bounds);
}

Clip::Clip(const Grid& grid, const Area& area, const CellBox& box, const OneToOneProjection& toArea) : m_grid{grid} {
    KeptBoxFinder finder{grid, area.crs(), toArea};
    finder.search(box, area);
    keep(std::move(finder.kept), finder.bounds);
}

void Clip::keep(std::vector<CellBox> boxes, const CellBox& bounds) {
    m_box = bounds;
    m_runs.resize(std::size_t(m_box.height()));
    std::sort(boxes.begin(), boxes.end(), [](const CellBox& a, const CellBox& b) { return a.left < b.left; });
    for (const CellBox& box : boxes)
        for (int row = box.top; row < box.bottom; ++row) {
            std::vector<Run>& runs = m_runs[std::size_t(row - m_box.top)];
            if (runs.empty() || runs.back().right < box.left)
                runs.push_back({box.left, box.left});
            m_count += std::size_t(std::max(box.right - runs.back().right, 0));
            runs.back().right = std::max(runs.back().right, box.right);
        }
}

std::span<const Clip::Run> Clip::runsIn(int row) const {
    return row < m_box.top || row >= m_box.bottom ? std::span<const Run>{} : m_runs[std::size_t(row - m_box.top)];
}

} // namespace isofield
