#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

// A file in a zip archive has the archive's path, a slash, and its name there.
namespace isofield {

[[nodiscard]] bool isZip(const std::string& path);

/// The paths of an archive's files. Throws IoError if it is damaged.
[[nodiscard]] std::vector<std::string> filesInZip(const std::string& path);

/// GDAL's name for a file in an archive; nullopt for any other path.
[[nodiscard]] std::optional<std::string> zippedName(const std::string& path);

/// Reads a file in an archive from start to end.
class ZippedFile {
public:
    /// A file of over 64 MiB may be this many times the size of its archive.
    static constexpr std::uint64_t highestRatio = 200;

    /// The constructor and `read` throw IoError.
    explicit ZippedFile(const std::string& path);

    /// Fills less than all of `bytes` only at the end.
    [[nodiscard]] std::size_t read(std::span<char> bytes);

private:
    std::string m_path;
    std::shared_ptr<void> m_file;
    std::uint64_t m_left = 0;
    std::optional<std::uint32_t> m_statedChecksum; // of a file that is not compressed
    std::uint32_t m_checksum = 0;
};

} // namespace isofield
