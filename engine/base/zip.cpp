#include "engine/base/zip.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <cpl_error.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace isofield {
namespace {

namespace fs = std::filesystem;

std::string rootOf(const std::string& archive) {
    std::error_code ignored;
    return "/vsizip/{" + fs::absolute(archive, ignored).string() + "}";
}

std::optional<std::string> archiveOf(const std::string& path) {
    for (std::size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1))
        if (isZip(path.substr(0, slash)))
            return path.substr(0, slash);
    return std::nullopt;
}

[[noreturn]] void failAsDamaged(const std::string& path) {
    throw IoError{path, "the archive is damaged or cut short", "fetch or save it again"};
}

std::uint32_t littleEndianAt(const std::string& bytes, std::size_t at, std::size_t size) {
    std::uint32_t number = 0;
    while (size-- > 0)
        number = number << 8 | std::uint8_t(bytes[at + size]);
    return number;
}

/// GDAL checks only the compressed files, and does not give the others' checksums. The archive's directory has them.
std::optional<std::uint32_t> checksumOfUncompressed(const std::string& archive, const std::string& name) {
    constexpr std::size_t endBytes = 22, entryBytes = 46, longestTail = 66'000;
    std::error_code absent;
    const std::uintmax_t length = fs::file_size(archive, absent);
    const auto lastBytes = [&](std::uintmax_t count) {
        std::string bytes(absent ? 0 : std::min({count, length, std::uintmax_t{64} << 20}), '\0');
        std::ifstream{archive, std::ios::binary}
            .seekg(-std::ssize(bytes), std::ios::end)
            .read(bytes.data(), std::ssize(bytes));
        return bytes;
    };
    const std::string tail = lastBytes(longestTail);
    const std::size_t end = tail.rfind("PK\x05\x06");
    if (end == std::string::npos || end + endBytes > tail.size())
        return std::nullopt;
    const std::string directory = lastBytes(std::uintmax_t{longestTail} + littleEndianAt(tail, end + 12, 4));
    for (std::size_t at = directory.rfind(name); at != std::string::npos && at >= entryBytes;
         at = directory.rfind(name, at - 1))
        if (const std::size_t entry = at - entryBytes;
            directory.compare(entry, 4, "PK\x01\x02") == 0 && littleEndianAt(directory, entry + 28, 2) == name.size())
            return littleEndianAt(directory, entry + 10, 2) == 0
                       ? std::optional{littleEndianAt(directory, entry + 16, 4)}
                       : std::nullopt;
    return std::nullopt;
}

} // namespace

bool isZip(const std::string& path) {
    std::string magic(4, '\0');
    std::error_code absent;
    return fs::is_regular_file(path, absent) && std::ifstream{path, std::ios::binary}.read(magic.data(), 4) &&
           magic == "PK\x03\x04";
}

std::vector<std::string> filesInZip(const std::string& path) {
    const CPLErrorHandlerPusher quiet{CPLQuietErrorHandler};
    const CPLStringList names{VSIReadDirRecursive(rootOf(path).c_str())};
    if (names.empty())
        failAsDamaged(path);
    std::vector<std::string> files;
    for (int i = 0; i < names.size(); ++i)
        if (!std::string_view{names[i]}.ends_with('/'))
            files.push_back(path + "/" + names[i]);
    std::sort(files.begin(), files.end());
    return files;
}

std::optional<std::string> zippedName(const std::string& path) {
    const std::optional<std::string> archive = archiveOf(path);
    return archive ? std::optional{rootOf(*archive) + path.substr(archive->size())} : std::nullopt;
}

ZippedFile::ZippedFile(const std::string& path) : m_path{path} {
    const CPLErrorHandlerPusher quiet{CPLQuietErrorHandler};
    const std::string name = zippedName(path).value_or("");
    VSIStatBufL status{};
    VSILFILE* file = VSIStatL(name.c_str(), &status) == 0 ? VSIFOpenL(name.c_str(), "rb") : nullptr;
    if (!file)
        throw IoError{path, "the archive lacks this file, or is damaged or encrypted",
                      "unpack it with another program"};
    m_file = {file, VSIFCloseL};
    m_left = std::uint64_t(status.st_size);
    const std::string archive = archiveOf(path).value();
    m_statedChecksum = checksumOfUncompressed(archive, path.substr(archive.size() + 1));
    if (std::error_code absent;
        m_left > std::uint64_t{64} << 20 && m_left / highestRatio > fs::file_size(archive, absent))
        throw IoError{path, "the file unpacks to over " + std::to_string(highestRatio) + " times its archive's size",
                      "if it is meant to, unpack it and save it as CSV"};
}

std::size_t ZippedFile::read(std::span<char> bytes) {
    const CPLErrorHandlerPusher quiet{CPLQuietErrorHandler};
    CPLErrorReset();
    const std::size_t got = VSIFReadL(bytes.data(), 1, bytes.size(), static_cast<VSILFILE*>(m_file.get()));
    if (got != std::min<std::uint64_t>(bytes.size(), m_left) || CPLGetLastErrorType() >= CE_Failure)
        failAsDamaged(m_path);
    m_left -= got;
    if (m_statedChecksum && got > 0)
        m_checksum = std::uint32_t(crc32_z(m_checksum, reinterpret_cast<const Bytef*>(bytes.data()), got));
    if (m_left == 0 && m_checksum != m_statedChecksum.value_or(m_checksum))
        failAsDamaged(m_path);
    return got;
}

} // namespace isofield
