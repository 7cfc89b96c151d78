#include "engine/io/formats/tables/bgeigie.h"

#include "engine/base/text.h"
#include "engine/io/formats/tables/formats.h"
#include "engine/io/formats/tables/line_table.h"

#include <charconv>
#include <cmath>
#include <numeric>

namespace isofield {
namespace {

/// Safecast's factor for its LND 7317 tube and caesium-137.
constexpr double countsPerMicrosievert = 334;

enum Field : std::size_t { Serial = 1, Stamp, Counts, CountFlag = 6, Lat, NorthSouth, Lon, EastWest, FixFlag = 12 };

/// From DDMM.MMMM.
std::optional<double> degreesOf(const std::string& text, const std::string& side, std::string_view sides) {
    const auto number = parseNumber(text);
    if (!number || !(*number >= 0 && *number <= 18'000) || std::fmod(*number, 100) >= 60 || side.size() != 1 ||
        sides.find(side[0]) == sides.npos)
        return std::nullopt;
    const double degrees = roundToDecimals(std::floor(*number / 100) + std::fmod(*number, 100) / 60, 8);
    return side[0] == sides[0] ? degrees : -degrees;
}

bool hasItsChecksum(std::string_view line) {
    const std::size_t star = line.rfind('*');
    if (star == line.npos)
        return false;
    int stated = 0;
    const auto [end, error] = std::from_chars(line.data() + star + 1, line.data() + line.size(), stated, 16);
    return error == std::errc{} && end == line.data() + line.size() &&
           stated == std::accumulate(line.begin() + 1, line.begin() + star, 0, std::bit_xor{});
}

class BGeigieTable final : public LineTable {
public:
    BGeigieTable(const std::string& path, TextFile text) : LineTable{std::move(text)} {
        ownHead() = bGeigieHead(path);
        ownHead().format += describeBytes(file());
        takeSample();
    }

private:
    void split(StoredRows::Row& row) const override { splitBGeigie(row); }
};

} // namespace

bool isBGeigieLine(std::string_view line) {
    return line.size() > 7 && line.starts_with("$B") && line.substr(3, 4) == "RDD,";
}

bool looksLikeBGeigieLog(std::string_view start) {
    for (std::size_t at = start.find("$B"); at != start.npos; at = start.find("$B", at + 1))
        if ((at == 0 || start[at - 1] == '\n') && isBGeigieLine(start.substr(at)))
            return true;
    return false;
}

TableHead bGeigieHead(const std::string& name) {
    TableHead head;
    head.name = name;
    head.format = "a bGeigie log";
    head.header = {"id", "time", "lon", "lat", "value (µSv/h)", "counts (CPM)"};
    head.crs = Crs{};
    return head;
}

void splitBGeigie(StoredRows::Row& row) {
    const std::string_view line = trimmed(row.text);
    const std::vector<std::string> parts = split(line, ',');
    if (!isBGeigieLine(line) || parts.size() <= FixFlag + 1) {
        row.flaw = "it is not a whole bGeigie line";
        return;
    }
    const auto lon = degreesOf(parts[Lon], parts[EastWest], "EW"), lat = degreesOf(parts[Lat], parts[NorthSouth], "NS");
    const auto counts = parseNumber(parts[Counts]);
    if (!hasItsChecksum(line))
        row.flaw = "its checksum is wrong, so the line is corrupt";
    else if (parts[FixFlag] != "A")
        row.flaw = "the receiver had no fix";
    else if (!lon || !lat || !counts)
        row.flaw = "its position or its count cannot be read";
    else if (parts[CountFlag] != "A")
        row.fields = {parts[Serial], parts[Stamp], formatNumber(*lon), formatNumber(*lat), "", ""};
    else
        row.fields = {parts[Serial],
                      parts[Stamp],
                      formatNumber(*lon),
                      formatNumber(*lat),
                      formatNumber(*counts / countsPerMicrosievert),
                      parts[Counts]};
}

std::unique_ptr<Table> openBGeigie(const std::string& path, TextFile file) {
    return std::make_unique<BGeigieTable>(path, std::move(file));
}

} // namespace isofield
