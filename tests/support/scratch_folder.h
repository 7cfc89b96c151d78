#pragma once

#include <filesystem>

namespace isofield {

/// A temporary folder, removed with all that it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    [[nodiscard]] std::string path(const std::string& name) const { return (m_path / name).string(); }
    /// Writes a file in the folder, and returns its path.
    std::string write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path m_path;
};

[[nodiscard]] std::string contentsOf(const std::string& path);

} // namespace isofield
