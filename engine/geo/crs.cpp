#include "engine/geo/crs.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"

#include <cpl_conv.h>
#include <ogr_spatialref.h>

#include <cmath>

namespace isofield {
namespace {

bool load(OGRSpatialReference& system, const std::string& text) {
    initGdal();
    system.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return system.SetFromUserInput(text.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) ==
           OGRERR_NONE;
}

} // namespace

std::optional<Crs> Crs::parse(const std::string& text) {
    OGRSpatialReference system;
    if (!load(system, text) || !(system.IsProjected() || system.IsGeographic()))
        return std::nullopt;
    Crs crs;
    crs.m_text = text;
    crs.m_metresPerUnit = system.IsProjected() ? system.GetLinearUnits() : 0;
    return crs;
}

Crs Crs::equalAreaAt(Point lonLat) {
    Crs crs;
    crs.m_text = "+proj=laea +lat_0=" + formatNumber(roundToDecimals(lonLat.y, 3)) +
                 " +lon_0=" + formatNumber(roundToDecimals(wrappedLongitude(lonLat.x), 3)) + " +datum=WGS84 +units=m";
    crs.m_metresPerUnit = 1;
    return crs;
}

std::string Crs::wkt() const {
    OGRSpatialReference system;
    load(system, m_text);
    char* text = nullptr;
    const char* const options[] = {"FORMAT=WKT2", nullptr};
    system.exportToWkt(&text, options);
    std::string result = text ? text : "";
    CPLFree(text);
    return result;
}

bool Crs::matches(const Crs& other) const {
    if (*this == other)
        return true;
    OGRSpatialReference own, theirs;
    const char* const options[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                   "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
    return load(own, m_text) && load(theirs, other.m_text) && own.IsSame(&theirs, options);
}

Projection::Projection(const Crs& from, const Crs& to) {
    if (from == to)
        return;
    OGRSpatialReference source, target;
    if (load(source, from.text()) && load(target, to.text()))
        m_transform.reset(OGRCreateCoordinateTransformation(&source, &target), OGRCoordinateTransformation::DestroyCT);
    if (!m_transform)
        throw UsageError{"", "no transformation leads from " + inQuotes(from.text()) + " to " + inQuotes(to.text()),
                         "check --source-crs and --crs"};
}

void Projection::apply(std::span<double> x, std::span<double> y) const {
    if (!m_transform || x.empty())
        return;
    std::vector<int> succeeded(x.size());
    m_transform->Transform(int(x.size()), x.data(), y.data(), nullptr, succeeded.data());
    for (std::size_t i = 0; i < x.size(); ++i)
        if (!succeeded[i] || !std::isfinite(x[i]) || !std::isfinite(y[i]))
            x[i] = y[i] = HUGE_VAL;
}

void Projection::apply(std::span<Point> points) const {
    std::vector<double> x(points.size()), y(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        x[i] = points[i].x;
        y[i] = points[i].y;
    }
    apply(x, y);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {x[i], y[i]};
}

std::optional<Point> Projection::operator()(Point point) const {
    apply({&point.x, 1}, {&point.y, 1});
    return std::isfinite(point.x) ? std::optional{point} : std::nullopt;
}

Point Projection::nearest(Point point, Point inside) const {
    if (const auto image = (*this)(point))
        return *image;
    for (int step = 0; step < 30; ++step) {
        const Point middle{(point.x + inside.x) / 2, (point.y + inside.y) / 2};
        ((*this)(middle) ? inside : point) = middle;
    }
    return (*this)(inside).value_or(Point{});
}

OneToOneProjection::OneToOneProjection(const Crs& from, const Crs& to, double tolerance)
    : m_there{from, to}, m_tolerance{tolerance} {
    if (from.isProjected() && from != to) {
        m_back.emplace(to, from);
        m_tolerance = std::max(tolerance, 10 / from.metresPerUnit());
    }
}

void OneToOneProjection::apply(std::span<Point> points) const {
    const Polyline before = m_back ? Polyline{points.begin(), points.end()} : Polyline{};
    m_there.apply(points);
    if (!m_back)
        return;
    Polyline after{points.begin(), points.end()};
    m_back->apply(after);
    for (std::size_t i = 0; i < points.size(); ++i)
        if (!(std::abs(after[i].y - before[i].y) <= m_tolerance))
            points[i] = {HUGE_VAL, HUGE_VAL};
}

Box Projection::bounds(const Box& box) const {
    if (!m_transform)
        return box;
    constexpr int steps = 32;
    Polyline lattice;
    for (int row = 0; row <= steps; ++row)
        for (int column = 0; column <= steps; ++column)
            lattice.push_back(box.at(double(column) / steps, double(row) / steps));
    apply(lattice);
    Box image;
    for (const Point point : lattice)
        if (std::isfinite(point.x))
            image.include(point);
    return image;
}

} // namespace isofield
