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
    /// Each shape is closed rings, within which a point lies if it is in an odd number. Shapes may overlap.
    Area(const std::vector<std::vector<Polyline>>& shapes, Crs crs, std::string label);
    /// All polygons of a vector file. Throws IoError.
    [[nodiscard]] static Area read(const std::filesystem::path& path);

    [[nodiscard]] const Crs& crs() const;
    [[nodiscard]] const std::string& label() const;
    /// A box includes its edges.
    [[nodiscard]] bool contains(Point point) const;
    /// True or false if that is what `contains` gives all over a box. Nullopt if it may give both.
    [[nodiscard]] std::optional<bool> covers(const Box& box) const;
    /// In another CRS, with edges cut short enough to follow their curves there.
    [[nodiscard]] Area in(const Crs& other) const;

    friend bool operator==(const Area& a, const Area& b);

private:
    struct Shapes;
    std::shared_ptr<const Shapes> m_shapes;
};

} // namespace isofield
