#pragma once

#include "engine/base/errors.h"
#include "engine/geo/ground.h"
#include "engine/model/frame.h"
#include "engine/model/project_view.h"

#include <filesystem>

namespace isofield {

/// Which files each frame gets.
struct FileKinds {
    bool field = true;
    bool result = true;
    bool regions = true;
    bool png = false;

    [[nodiscard]] FrameNeeds needs() const { return {.everyCell = field || png, .outlines = regions}; }
};

/// Writes the numbered files of `--out`.
class FrameFiles {
public:
    /// Makes the folder. Throws IoError.
    FrameFiles(std::filesystem::path folder, FileKinds kinds);

    /// One more than the highest number among the frames that the folder held at the start; 0 if it held none.
    [[nodiscard]] std::size_t firstFreeNumber() const { return m_firstFreeNumber; }
    /// `view` gives the style of a PNG.
    void write(const Frame& frame, const ProjectView& view);

private:
    std::filesystem::path m_folder;
    FileKinds m_kinds;
    std::size_t m_firstFreeNumber = 0;
    std::optional<Ground> m_ground;
    std::string m_wkt;
};

} // namespace isofield
