#pragma once

#include "engine/base/clock.h"
#include "engine/io/formats/imagery/image_source.h"

#include <filesystem>
#include <map>

namespace isofield {

/// Finds the files of a folder as they become whole. One thread at a time.
///
/// A file is taken once it has not changed for `settling`, and all of it can be read. One that cannot, or that has
/// parts which were never written, gets `patience`, and another try whenever it changes.
class FolderWatch {
public:
    static constexpr Duration settling = std::chrono::milliseconds{500};
    static constexpr Duration patience = std::chrono::seconds{10};

    FolderWatch(ImageSource source, ReadOptions options) : m_source{std::move(source)}, m_options{std::move(options)} {}

    struct News {
        std::vector<RasterBandRef> bandRefs;
        /// Why files have been given up on.
        std::vector<std::string> faults;
        /// Why sound files are not what the source asks for.
        std::vector<std::string> misfits;
    };
    /// The first look takes old files at once.
    [[nodiscard]] News look(Clock::Instant now);

private:
    struct File {
        std::pair<std::uintmax_t, std::filesystem::file_time_type> state;
        Clock::Instant since;
        bool tried = false;
        bool done = false;
    };

    void examine(const std::string& path, File& file, bool isOld, bool isLastChance, News& news) const;

    ImageSource m_source;
    ReadOptions m_options;
    std::map<std::string, File> m_files;
    bool m_hasLooked = false;
};

} // namespace isofield
