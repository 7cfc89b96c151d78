#pragma once

#include "engine/model/presentation.h"

#include <array>

namespace isofield {

/// How one layer is drawn. What is unset or empty follows the data.
struct LayerView {
    static constexpr std::array stretchNames{"linear", "logarithmic", "equalised", "gaussian"};

    /// Its query's place among the project's, from 0, and its column.
    std::size_t query = 0;
    std::string name{};
    bool ticked = true;
    bool selected = false;
    std::optional<double> opacity{};
    std::string colours{};
    /// A place in `stretchNames`.
    std::size_t stretch = 0;
    std::optional<bool> onlyPassing{};
    friend bool operator==(const LayerView&, const LayerView&) = default;
};

/// How a project looks in the window. Nothing here changes a result, and what is unset or empty follows the data.
struct ProjectView {
    std::optional<Viewpoint> viewpoint{};
    /// Where playback begins.
    std::optional<Time> time{};
    std::optional<double> speed{};
    bool loops = false;
    std::string timezone{};
    /// As `--levels` takes them.
    std::string levels{};
    std::string colours{};
    std::optional<bool> logarithmic{};
    std::optional<bool> sensors{};
    bool outlines = true;
    bool tracks = false;
    std::vector<std::string> backdrops{};
    /// From the top down.
    std::vector<LayerView> layers{};
    /// In place of a demo's own.
    std::optional<Presentation> presentation{};

    /// From the tables `view`, `layer` and `presentation` of a project. Throws IoError.
    [[nodiscard]] static ProjectView read(const TomlTable& file);
    [[nodiscard]] std::string text() const;

    friend bool operator==(const ProjectView&, const ProjectView&) = default;
};

} // namespace isofield
