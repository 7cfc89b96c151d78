#pragma once

#include "engine/model/scene.h"

namespace isofield {

class TomlTable;

/// Where a map looks.
struct Viewpoint {
    Point lonLat;
    /// What the shorter side of the map spans, on its plane.
    double acrossKm = 1;

    /// Nullopt if the table has none of its keys. Throws IoError.
    [[nodiscard]] static std::optional<Viewpoint> read(const TomlTable& table);
    [[nodiscard]] std::string lines() const;
    friend bool operator==(const Viewpoint&, const Viewpoint&) = default;
};

/// It is shown with the frames that end from `from` up to but without `to`.
struct Caption {
    Time from;
    Time to;
    std::string text;
    friend bool operator==(const Caption&, const Caption&) = default;
};

struct Bookmark {
    std::string name;
    Time time;
    /// Without one, the whole map.
    std::optional<Viewpoint> viewpoint{};
    friend bool operator==(const Bookmark&, const Bookmark&) = default;
};

inline bool operator==(const Marker& a, const Marker& b) {
    return a.name == b.name && a.lonLat == b.lonLat && a.ringsKm == b.ringsKm;
}

/// What a presenter adds to a map.
struct Presentation {
    static constexpr std::size_t mostRings = 20;
    static constexpr double largestRingKm = 5000;

    std::vector<Marker> markers{};
    std::vector<Caption> captions{};
    /// In order of time.
    std::vector<Bookmark> bookmarks{};

    /// From the lists `marker`, `caption` and `bookmark` of a table. Throws IoError.
    [[nodiscard]] static Presentation read(const TomlTable& table);
    /// As the table `presentation` of a project.
    [[nodiscard]] std::string text() const;

    /// Of those that cover it, the one that began last. It may be null.
    [[nodiscard]] const Caption* captionAt(Time time) const;
    void add(Bookmark bookmark);

    friend bool operator==(const Presentation&, const Presentation&) = default;
};

} // namespace isofield
