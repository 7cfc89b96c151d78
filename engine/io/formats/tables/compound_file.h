#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

// Microsoft's compound files ([MS-CFB]), which hold the workbooks of Excel 97 to 2003.
namespace isofield {

/// Bytes of a workbook. Reading beyond their end throws the IoError of a damaged file.
struct WorkbookBytes {
    const std::string* path;
    std::string_view bytes;

    [[noreturn]] void failAsDamaged(const std::string& how) const;
    [[nodiscard]] WorkbookBytes part(std::uint64_t at, std::uint64_t size) const;

    /// Little-endian, as the machine is.
    template <class Number>
    [[nodiscard]] Number numberAt(std::uint64_t at) const {
        Number number{};
        std::memcpy(&number, part(at, sizeof number).bytes.data(), sizeof number);
        return number;
    }
};

[[nodiscard]] bool isCompoundFile(const std::string& path);

/// The stream with this name in plain letters, if the file has one. Throws IoError.
[[nodiscard]] std::optional<std::string> readCompoundStream(const std::string& path, std::string_view name);

} // namespace isofield
