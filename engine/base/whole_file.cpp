#include "engine/base/whole_file.h"

#include "engine/base/errors.h"

#include <cstdio>

namespace isofield {

void writeWholeFile(const std::filesystem::path& path, std::string_view bytes) {
    writeWholeFile(path, [&](const std::filesystem::path& draft) {
        std::FILE* file = std::fopen(draft.c_str(), "wb");
        const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
        return file && std::fclose(file) == 0 && written;
    });
}

void writeWholeFile(const std::filesystem::path& path, const std::function<bool(const std::filesystem::path&)>& write) {
    const std::filesystem::path draft = path.parent_path() / ("." + path.filename().string() + ".part");
    if (write(draft) && std::rename(draft.c_str(), path.c_str()) == 0)
        return;
    const std::string reason = systemReason();
    std::remove(draft.c_str());
    throw IoError{path.string(), "cannot write it: " + reason,
                  "check that the folder exists, is yours to write and has room"};
}

} // namespace isofield
