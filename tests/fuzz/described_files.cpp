#include "tests/fuzz/described_files.h"

#include "engine/base/text.h"
#include "engine/geo/gdal_thread.h"

#include <gdal_priv.h>

#include <cstring>
#include <fstream>
#include <map>
#include <numeric>
#include <utility>

namespace isofield {
namespace {

using ZipEntries = std::vector<std::pair<std::string, std::string>>;

std::string writeZipEntries(const ZipEntries& entries, const std::string& path) {
    onGdalThread([&] {
        VSIUnlink(path.c_str());
        void* zip = CPLCreateZip(path.c_str(), nullptr);
        for (const auto& [name, text] : entries)
            if (CPLCreateFileInZip(zip, name.c_str(), nullptr) == CE_None) {
                CPLWriteFileInZip(zip, text.data(), int(text.size()));
                CPLCloseFileInZip(zip);
            }
        CPLCloseZip(zip);
    });
    return path;
}

std::pair<std::string, std::string> nameAndValueOf(const std::string& line) {
    const std::size_t mark = std::min(line.find('='), line.size());
    return {line.substr(0, mark), line.substr(std::min(mark + 1, line.size()))};
}

/// Empty unless all of the texts are numbers.
std::vector<double> allNumbersOf(const std::vector<std::string>& texts) {
    std::vector<double> numbers;
    for (const std::string& text : texts)
        if (const auto number = text == "nan" ? std::optional<double>{NAN} : parseNumber(text))
            numbers.push_back(*number);
    return numbers.size() == texts.size() ? numbers : std::vector<double>{};
}

void addDescribedAttribute(GDALIHasAttribute& owner, const std::string& line) {
    const auto [name, text] = nameAndValueOf(line);
    const std::vector<double> numbers = allNumbersOf(split(text, ','));
    if (numbers.empty()) {
        if (const auto attribute = owner.CreateAttribute(name, {}, GDALExtendedDataType::CreateString(), nullptr))
            attribute->Write(text.c_str());
    } else if (const auto attribute =
                   owner.CreateAttribute(name, {numbers.size()}, GDALExtendedDataType::Create(GDT_Float64), nullptr)) {
        attribute->Write(numbers.data(), numbers.size());
    }
}

using DimensionsByName = std::map<std::string, std::shared_ptr<GDALDimension>>;

/// Null if netCDF refuses the variable.
std::shared_ptr<GDALMDArray> addDescribedVariable(GDALGroup& root, const std::string& line, DimensionsByName& known) {
    constexpr std::size_t mostDimensions = 4;
    constexpr unsigned longestDimension = 6;
    std::vector<std::string> parts = split(line, ';');
    parts.resize(3);
    std::vector<std::shared_ptr<GDALDimension>> dimensions;
    std::vector<std::size_t> counts;
    for (const std::string& each : split(parts[1], ',')) {
        const auto [name, size] = nameAndValueOf(each);
        std::shared_ptr<GDALDimension>& dimension = known[name];
        if (!dimension && !size.empty() && !root.OpenMDArray(name))
            dimension = root.CreateDimension(name, "", "", std::uint8_t(size[0] - '1') % longestDimension + 1, nullptr);
        if (dimension && dimensions.size() < mostDimensions) {
            dimensions.push_back(dimension);
            counts.push_back(dimension->GetSize());
        }
    }
    // netCDF 4.9 writes a corrupt file if a variable has a dimension's name and is not its axis.
    if (known[parts[0]] && dimensions != std::vector{known[parts[0]]})
        return nullptr;
    const std::vector<std::string> texts = split(parts[2].empty() ? "0" : parts[2], ',');
    const std::vector<double> given = allNumbersOf(texts);
    std::vector<double> numbers;
    std::vector<const char*> words;
    for (std::size_t i = 0; i < std::reduce(counts.begin(), counts.end(), std::size_t{1}, std::multiplies{}); ++i) {
        numbers.push_back(given.empty() ? 0 : given[i % given.size()]);
        words.push_back(texts[i % texts.size()].c_str());
    }
    const auto type = given.empty() ? GDALExtendedDataType::CreateString() : GDALExtendedDataType::Create(GDT_Float64);
    auto array = root.CreateMDArray(parts[0], dimensions, type, nullptr);
    const std::vector<GUInt64> first(counts.size() + 1);
    counts.push_back(1); // a scalar needs a pointer too
    if (array)
        array->Write(first.data(), counts.data(), nullptr, nullptr, type,
                     given.empty() ? static_cast<const void*>(words.data()) : numbers.data());
    return array;
}

GDALDriver& driverNamed(const char* name) {
    return *GetGDALDriverManager()->GetDriverByName(name);
}

} // namespace

std::string writeDescribedZip(std::string_view text, const std::string& path) {
    ZipEntries entries;
    for (const std::string& line : split(text, '\n'))
        if (line.starts_with('>'))
            entries.emplace_back(line.substr(1), "");
        else if (!entries.empty())
            entries.back().second += line + '\n';
    return writeZipEntries(entries, path);
}

std::string writeDescribedWorkbook(std::string_view xml, const std::string& path) {
    return writeZipEntries(
        {{"xl/workbook.xml", R"(<w><sheet name="a" id="1"/></w>)"},
         {"xl/_rels/workbook.xml.rels",
          R"(<r><r Id="1" Target="s"/><r Type="/styles" Target="s"/><r Type="/sharedStrings" Target="s"/></r>)"},
         {"xl/s", std::string{xml}}},
        path);
}

/// After the header come the table of sectors, the directory, and eight sectors of records.
std::string writeDescribedXls(std::string_view records, const std::string& path) {
    constexpr std::uint32_t sector = 512, endOfChain = 0xFFFF'FFFE, bytes = 8 * sector, entry = 2 * sector + 128;
    std::string file(3 * sector + bytes, '\0');
    const auto put = [&](std::size_t at, std::uint32_t number) { std::memcpy(&file[at], &number, sizeof number); };
    for (const auto& [at, number] : {std::pair{0U, 0xE011'CFD0U},
                                     {30, 9},
                                     {44, 1},
                                     {48, 1},
                                     {entry + 66, 2},
                                     {entry + 116, 2},
                                     {entry + 120, bytes}})
        put(at, number);
    for (std::uint32_t each = 1; each < 10; ++each)
        put(sector + 4 * each, each == 1 || each == 9 ? endOfChain : each + 1);
    for (std::size_t at = entry; const char letter : std::string_view{"Workbook"})
        file[std::exchange(at, at + 2)] = letter;
    records.copy(&file[std::size_t{3} * sector], bytes);
    std::ofstream{path, std::ios::binary} << file;
    return path;
}

std::string writeDescribedNetCdf(std::string_view text, const std::string& path) {
    onGdalThread([&] {
        VSIUnlink(path.c_str());
        const Dataset file = owned(driverNamed("netCDF").CreateMultiDimensional(path.c_str(), nullptr, nullptr));
        const std::shared_ptr<GDALGroup> root = file->GetRootGroup();
        DimensionsByName dimensions;
        std::shared_ptr<GDALMDArray> variable;
        for (const std::string& line : split(text, '\n'))
            if (line.starts_with('>'))
                variable = addDescribedVariable(*root, line.substr(1), dimensions);
            else if (!line.empty())
                addDescribedAttribute(variable ? static_cast<GDALIHasAttribute&>(*variable) : *root, line);
    });
    return path;
}

std::string writeDescribedRaster(std::string_view text, const std::string& path) {
    onGdalThread([&] {
        constexpr int width = 4, height = 2;
        std::array<std::uint8_t, std::size_t{width} * height> cells{0, 1, 2, 64, 100, 200, 254, 255};
        const Dataset file = owned(driverNamed("GTiff").Create(path.c_str(), width, height, 1, GDT_Byte, nullptr));
        std::array<double, 6> terms{8, 0.1, 0, 50, 0, -0.1};
        file->SetGeoTransform(terms.data());
        for (const std::string& line : split(text, '\n'))
            if (const auto [name, value] = nameAndValueOf(line); !name.empty())
                file->SetMetadataItem(name.c_str(), value.c_str());
        std::ignore = file->RasterIO(GF_Write, 0, 0, width, height, cells.data(), width, height, GDT_Byte, 1, nullptr,
                                     0, 0, 0, nullptr);
    });
    return path;
}

} // namespace isofield
