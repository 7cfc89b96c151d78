#include "engine/sources/imagery/folder_watch.h"

#include "engine/io/formats/imagery/image_file.h"

#include <utility>

namespace isofield {
namespace {

namespace fs = std::filesystem;

void readThrough(const RasterBandRef& bandRef) {
    constexpr int stripRows = 64;
    const auto reader = openPlate(bandRef);
    std::vector<float> cells(std::size_t(bandRef.grid.columns) * stripRows);
    for (int top = 0; top < bandRef.grid.rows; top += stripRows)
        reader->read(bandRef.grid.cells().within({0, top, bandRef.grid.columns, top + stripRows}), cells.data(),
                     bandRef.grid.columns);
}

} // namespace

void FolderWatch::examine(const std::string& path, File& file, bool isOld, bool isLastChance, News& news) const {
    file.tried = true;
    file.done = isLastChance;
    try {
        const std::vector<RasterBandRef> bandRefs = m_source.pick(path, m_options);
        if (!isLastChance && std::any_of(bandRefs.begin(), bandRefs.end(), hasHoles))
            return;
        for (const RasterBandRef& bandRef : isOld ? std::span<const RasterBandRef>{} : bandRefs)
            readThrough(bandRef);
        news.bandRefs.insert(news.bandRefs.end(), bandRefs.begin(), bandRefs.end());
        file.done = true;
    } catch (const UsageError& error) {
        news.misfits.emplace_back(error.what());
        file.done = true;
    } catch (const IoError& error) {
        if (isLastChance)
            news.faults.emplace_back(error.what());
    }
}

FolderWatch::News FolderWatch::look(Clock::Instant now) {
    if (std::error_code gone; !fs::is_directory(m_source.path, gone)) // it may come back
        return {};
    const bool isFirst = !std::exchange(m_hasLooked, true);
    std::map<std::string, File> present;
    const auto isKnown = [&](const std::string& path) {
        std::error_code gone;
        const std::pair state{fs::file_size(path, gone), fs::last_write_time(path, gone)};
        const auto old = m_files.find(path);
        return (present[path] = old != m_files.end() && old->second.state == state ? old->second : File{state, now})
            .done;
    };
    News news;
    for (const std::string& path : m_source.files(isKnown)) {
        File& file = present[path];
        const bool isOld = isFirst && fs::file_time_type::clock::now() - file.state.second > patience;
        if (const bool isLastChance = isOld || now - file.since >= patience;
            isLastChance || (!file.tried && now - file.since >= settling))
            examine(path, file, isOld, isLastChance, news);
    }
    for (auto& [path, file] : present) // what is no image by now stays so until it changes
        file.done = file.done || now - file.since >= patience;
    m_files = std::move(present);
    return news;
}

} // namespace isofield
