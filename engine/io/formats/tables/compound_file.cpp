#include "engine/io/formats/tables/compound_file.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <bit>
#include <filesystem>
#include <fstream>
#include <vector>

namespace isofield {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::uint32_t endOfChain = 0xFFFF'FFFE;
constexpr std::size_t directoryEntryBytes = 128, miniSectorBytes = 64, leastOutsideMiniStream = 4096;

std::string firstBytesOfFile(const std::string& path, std::size_t count) {
    std::string bytes(count, '\0');
    std::ifstream{path, std::ios::binary}.read(bytes.data(), std::streamsize(count));
    return bytes;
}

/// Sectors of one size, and the table that says which follows which.
struct Sectors {
    WorkbookBytes all;
    std::size_t size = 0;
    std::string table{};

    [[nodiscard]] WorkbookBytes at(std::uint64_t sector) const { return all.part(sector * size, size); }

    [[nodiscard]] std::string chainFrom(std::uint32_t sector) const {
        std::string chain;
        for (; sector != endOfChain;
             sector = WorkbookBytes{all.path, table}.numberAt<std::uint32_t>(4 * std::uint64_t{sector}))
            if (chain.append(at(sector).bytes).size() > all.bytes.size())
                all.failAsDamaged("its sectors form a loop");
        return chain;
    }
};

/// The header lists the table's first 109 sectors, and a chain of further sectors the rest.
std::string tableOf(const WorkbookBytes& header, const Sectors& sectors) {
    const std::uint64_t bytes = std::uint64_t{header.numberAt<std::uint32_t>(44)} * sectors.size;
    if (bytes > sectors.all.bytes.size())
        header.failAsDamaged("it is cut short");
    std::string table;
    WorkbookBytes list = header.part(76, std::uint64_t{109} * 4);
    for (auto next = header.numberAt<std::uint32_t>(68);;) {
        for (std::size_t at = 0; at < list.bytes.size() && table.size() < bytes; at += 4)
            table.append(sectors.at(list.numberAt<std::uint32_t>(at)).bytes);
        if (table.size() == bytes)
            return table;
        list = sectors.at(next).part(0, sectors.size - 4);
        next = sectors.at(next).numberAt<std::uint32_t>(sectors.size - 4);
    }
}

bool isStreamCalled(const WorkbookBytes& entry, std::string_view name) {
    constexpr std::uint8_t stream = 2;
    std::string own;
    for (std::size_t at = 0; at < 64 && entry.numberAt<std::uint16_t>(at) != 0; at += 2)
        own += entry.numberAt<char>(at);
    return entry.numberAt<std::uint8_t>(66) == stream && lowerCase(own) == lowerCase(name);
}

} // namespace

void WorkbookBytes::failAsDamaged(const std::string& how) const {
    throw IoError{*path, "the workbook is damaged: " + how, "fetch or save it again"};
}

WorkbookBytes WorkbookBytes::part(std::uint64_t at, std::uint64_t size) const {
    if (at > bytes.size() || size > bytes.size() - at)
        failAsDamaged("it or one of its parts is cut short");
    return {path, bytes.substr(at, size)};
}

bool isCompoundFile(const std::string& path) {
    std::error_code absent;
    return std::filesystem::is_regular_file(path, absent) && firstBytesOfFile(path, 4) == "\xD0\xCF\x11\xE0";
}

std::optional<std::string> readCompoundStream(const std::string& path, std::string_view name) {
    std::error_code absent;
    const std::uintmax_t length = std::filesystem::file_size(path, absent);
    if (length > std::uintmax_t{256} << 20)
        throw IoError{path, "the workbook is larger than 256 MiB", "save the sheet as CSV"};
    const std::string start = firstBytesOfFile(path, 512);
    const WorkbookBytes header{&path, start};
    const auto shift = header.numberAt<std::uint16_t>(30);
    if (shift != 9 && shift != 12)
        header.failAsDamaged("its header is wrong");
    const std::size_t size = std::size_t{1} << shift;
    // Some writers do not fill the last sector.
    const std::string file = firstBytesOfFile(path, (length + size - 1) / size * size);
    Sectors sectors{WorkbookBytes{&path, file}.part(size, file.size() - size), size};
    sectors.table = tableOf(header, sectors);

    const std::string entries = sectors.chainFrom(header.numberAt<std::uint32_t>(48));
    const WorkbookBytes directory{&path, entries};
    for (std::size_t at = 0; at < entries.size(); at += directoryEntryBytes) {
        const WorkbookBytes entry = directory.part(at, directoryEntryBytes);
        if (!isStreamCalled(entry, name))
            continue;
        const auto first = entry.numberAt<std::uint32_t>(116), bytes = entry.numberAt<std::uint32_t>(120);
        const bool isMini = bytes < leastOutsideMiniStream;
        const std::string miniStream = isMini ? sectors.chainFrom(directory.numberAt<std::uint32_t>(116)) : "";
        const std::string chain =
            isMini
                ? Sectors{{&path, miniStream}, miniSectorBytes, sectors.chainFrom(header.numberAt<std::uint32_t>(60))}
                      .chainFrom(first)
                : sectors.chainFrom(first);
        return std::string{WorkbookBytes{&path, chain}.part(0, bytes).bytes};
    }
    return std::nullopt;
}

} // namespace isofield
