#pragma once

#include "engine/geo/geometry.h"

#include <memory>
#include <optional>
#include <span>
#include <string>

class OGRCoordinateTransformation;

namespace isofield {

/// A coordinate reference system as a plain value. Threads may share one.
class Crs {
public:
    /// WGS 84 longitude and latitude.
    Crs() = default;
    /// Takes "EPSG:32654", a PROJ string or WKT, never a file or a URL. Only geographic and projected systems count.
    [[nodiscard]] static std::optional<Crs> parse(const std::string& text);
    /// Lambert's azimuthal equal-area projection, centred near `lonLat`.
    [[nodiscard]] static Crs equalAreaAt(Point lonLat);

    /// What `parse` was given.
    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] bool isProjected() const { return m_metresPerUnit > 0; }
    /// For a projected system.
    [[nodiscard]] double metresPerUnit() const { return m_metresPerUnit; }
    [[nodiscard]] std::string wkt() const;
    /// The same system, however each is written.
    [[nodiscard]] bool matches(const Crs& other) const;
    friend bool operator==(const Crs&, const Crs&) = default;

private:
    std::string m_text = "EPSG:4326";
    double m_metresPerUnit = 0;
};

/// Carries points from one CRS to another. Costs milliseconds to make; use it on one thread at a time.
class Projection {
public:
    /// Throws UsageError where PROJ knows no way between the two.
    Projection(const Crs& from, const Crs& to);

    /// In place. Points with no image become infinite.
    void apply(std::span<double> x, std::span<double> y) const;
    void apply(std::span<Point> points) const;
    [[nodiscard]] std::optional<Point> operator()(Point point) const;
    /// The image of `point` or, where it has none, of the last point on the way there from `inside` that has one.
    [[nodiscard]] Point nearest(Point point, Point inside) const;
    /// The bounds of the image of `box`; empty if no part of it has one.
    [[nodiscard]] Box bounds(const Box& box) const;

private:
    std::shared_ptr<OGRCoordinateTransformation> m_transform; // null between equal systems
};

/// A projection that gives no image to a point which would not come back to its northing. Beyond the poles, some planes
/// show the Earth again and again. Eastings may run on past 180°.
class OneToOneProjection {
public:
    /// A point must come back to within `tolerance`, in the units of `from`.
    OneToOneProjection(const Crs& from, const Crs& to, double tolerance);

    void apply(std::span<Point> points) const;

private:
    Projection m_there;
    std::optional<Projection> m_back;
    double m_tolerance;
};

} // namespace isofield
