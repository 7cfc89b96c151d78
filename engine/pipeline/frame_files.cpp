#include "engine/pipeline/frame_files.h"

#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/io/formats/writers/geojson.h"
#include "engine/io/formats/writers/raster_formats.h"
#include "engine/render/layer_renderer.h"

namespace isofield {
namespace {

std::string nameOf(const std::string& kind, std::size_t frame, const std::string& extension) {
    const std::string number = std::to_string(frame);
    return kind + "-" + std::string(6 - std::min<std::size_t>(number.size(), 6), '0') + number + extension;
}

} // namespace

FrameFiles::FrameFiles(std::filesystem::path folder, FileKinds kinds) : m_folder{std::move(folder)}, m_kinds{kinds} {
    std::error_code error;
    std::filesystem::create_directories(m_folder, error);
    if (error)
        throw IoError{m_folder.string(), "cannot make this folder: " + lowerCase(error.message()),
                      "give another --out"};
    for (const auto& entry : std::filesystem::directory_iterator{m_folder, error}) {
        const std::string stem = entry.path().stem().string(), kind = stem.substr(0, stem.find('-')),
                          number = stem.substr(std::min(kind.size() + 1, stem.size()));
        if ((kind == "field" || kind == "result" || kind == "regions" || kind == "map") && number.size() >= 6 &&
            number.size() <= 15 && isAllDigits(number))
            m_firstFreeNumber = std::max<std::size_t>(m_firstFreeNumber, std::stoull(number) + 1);
    }
}

void FrameFiles::write(const Frame& frame, const ProjectView& view) {
    if (!m_ground || m_ground->grid() != frame.field.grid()) {
        m_ground.emplace(frame.field.grid());
        m_wkt = frame.field.grid().crs.wkt();
    }
    const auto save = [&](const char* kind, const char* extension, std::string_view bytes) {
        writeWholeFile(m_folder / nameOf(kind, frame.number, extension), bytes);
    };
    for (const bool onlyPassing : {false, true})
        if (onlyPassing ? m_kinds.result : m_kinds.field)
            writeWholeFile(m_folder / nameOf(onlyPassing ? "result" : "field", frame.number, ".tif"),
                           [&](const std::filesystem::path& draft) {
                               return writeGeoTiff(std::filesystem::absolute(draft).string(), frame, onlyPassing,
                                                   m_wkt);
                           });
    if (m_kinds.regions)
        save("regions", ".geojson", regionsGeoJson(frame, *m_ground));
    if (m_kinds.png) {
        if (frame.field.grid().cellCount() > std::size_t{Grid::longestSide} * Grid::longestSide)
            throw UsageError{"--write png", "a picture has up to 8,192 x 8,192 pixels, and this raster has more cells",
                             "REDUCE or RESTRICT it"};

        save("map", ".png", encodePng(frame, pictureOf(frame, view.styleOf(frame))));
    }
}

} // namespace isofield
