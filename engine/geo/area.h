#pragma once

#include "engine/geo/crs.h"
#include <filesystem>
#include <memory>

namespace isofield {

/// A part of the Earth: a box, or polygons with holes. Cheap to copy; threads may share one.
class Area {
public:
    /// A lon/lat box whose east is less than its west crosses 180°.
    Area(const Box& box, Crs crs);
    /// Each shape is a list of closed rings, and contains a point that lies inside an odd number of them. Shapes may
    /// overlap.
    Area(const std::vector<std::vector<Polyline>>& shapes, Crs crs, std::string label);
    /// Reads all polygons of a vector file. Throws IoError.
    [[nodiscard]] static Area read(const std::filesystem::path& path);

    [[nodiscard]] const Crs& crs() const;
    [[nodiscard]] const std::string& label() const;
    /// Whether `point` lies in the area. A box includes its edges.
    [[nodiscard]] bool contains(Point point) const;
    /// The answer of `contains` if it is the same all over `box`, or nullopt if it may vary.
    [[nodiscard]] std::optional<bool> covers(const Box& box) const;
    /// This area in another CRS, with its edges subdivided so that they follow their curves there.
    [[nodiscard]] Area in(const Crs& other) const;

    friend bool operator==(const Area& a, const Area& b);

private:
    struct Shapes;
    std::shared_ptr<const Shapes> m_shapes;
};

} // namespace isofield
