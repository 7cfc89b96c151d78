#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/imagery/netcdf.h"
#include "engine/io/formats/tables/file_tables.h"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <set>

// CF's discrete sampling geometries: readings by station and time, in full arrays or in ragged ones.
namespace isofield {
namespace {

using Variable = NetCdf::Variable;

constexpr std::uint64_t mostNumbers = 200'000'000;

/// The values of a variable of flags that mark a reading as bad, and not merely as suspect.
std::set<double> failingValuesOf(const Variable& flags) {
    constexpr std::string_view failures =
        " fail failed bad bad_data bad_value invalid missing missing_value missing_data ";
    std::string listed = flags["flag_values"];
    std::replace(listed.begin(), listed.end(), ',', ' ');
    std::vector<std::string> values = split(listed, ' '), meanings = split(lowerCase(flags["flag_meanings"]), ' ');
    std::erase(values, "");
    std::erase(meanings, "");
    std::set<double> failing;
    for (std::size_t i = 0; i < values.size() && values.size() == meanings.size(); ++i)
        if (const auto value = parseNumber(values[i]);
            value && std::isfinite(*value) && failures.find(" " + meanings[i] + " ") != failures.npos)
            failing.insert(*value);
    return failing;
}

class StationSeriesTable final : public SerialTable {
public:
    explicit StationSeriesTable(const std::string& path) {
        ownHead().name = path;
        ownHead().format = "netCDF, CF series";
        ownHead().crs = Crs{};
        onGdalThread([&] { load(NetCdf{path}); });
        takeSample();
    }

private:
    struct Column {
        std::vector<std::string> dimensions;
        std::vector<std::uint64_t> sizes;
        std::vector<double> numbers{};
        std::vector<std::string> texts{};
        bool isTime = false;
    };

    void load(const NetCdf& file) {
        const std::vector<Variable> all = file.variables();
        const auto find = [&](auto test) {
            const auto found = std::find_if(all.begin(), all.end(), test);
            return found == all.end() ? nullptr : &*found;
        };
        const auto axis = [&](const char* standard, const char* unit, const char* brief) {
            const Variable* found = find([&](const Variable& each) {
                return each["standard_name"] == standard || each["units"].find(unit) != std::string::npos ||
                       each.name == brief;
            });
            if (!found)
                throw IoError{head().name, std::string{"the file has no variable for the "} + standard,
                              "give one that standard_name"};
            return found;
        };
        const Variable* time =
            find([](const Variable& each) { return each["standard_name"] == "time" || each.name == "time"; });
        const Variable* id = find([](const Variable& each) {
            return each["cf_role"] == "timeseries_id" || each["cf_role"] == "trajectory_id";
        });
        const Variable* title = find([](const Variable& each) {
            return each["standard_name"] == "platform_name" || each.name == "station_name";
        });
        const std::vector<std::pair<std::string, const Variable*>> roles{
            {"id", id ? id : title},
            {"name", id ? title : nullptr},
            {"time", time ? time : axis("time", " since ", "time")},
            {"lon", axis("longitude", "_east", "lon")},
            {"lat", axis("latitude", "_north", "lat")}};
        const Variable* counts = find([](const Variable& each) { return !each["sample_dimension"].empty(); });
        const Variable* indices = find([](const Variable& each) { return !each["instance_dimension"].empty(); });
        const auto isMeasured = [&](const Variable& each) {
            const std::vector<std::string>& ofTime = roles[2].second->dimensions;
            return !each.isText && &each != counts && &each != indices && each["flag_values"].empty() &&
                   each["flag_masks"].empty() && !each.name.ends_with("bnds") && !each.name.ends_with("bounds") &&
                   !each.dimensions.empty() &&
                   std::none_of(roles.begin(), roles.end(), [&](const auto& role) { return role.second == &each; }) &&
                   (ofTime.empty() || std::count(each.dimensions.begin(), each.dimensions.end(), ofTime.back()) > 0);
        };
        for (const Variable& each : all)
            if (isMeasured(each) && each.count() > m_rows) {
                m_shape = {each.dimensions, each.sizes};
                m_rows = each.count();
            }
        if (m_rows == 0)
            throw IoError{head().name, "the file has no variable of readings over time", "check the file"};
        if (counts)
            findStationsByCounts(file, *counts);
        if (indices) {
            m_stationDimension = (*indices)["instance_dimension"];
            m_stations = read(file, *indices).numbers;
        }
        for (const auto& [name, variable] : roles)
            if (variable)
                add(name, read(file, *variable, name == "time"));
        for (const Variable& each : all)
            if (isMeasured(each) && each.dimensions == m_shape.dimensions)
                add(each.name + (each["units"].empty() || each["units"] == "1" ? "" : " (" + each["units"] + ")"),
                    withoutFailed(read(file, each), file, each, all));
    }

    /// Makes missing the numbers whose ancillary flags mean that they are bad.
    [[nodiscard]] Column withoutFailed(Column column, const NetCdf& file, const Variable& variable,
                                       const std::vector<Variable>& all) {
        const std::vector<std::string> ancillaries = split(variable["ancillary_variables"], ' ');
        for (const Variable& flags : all) {
            if (flags.isText || flags.dimensions != variable.dimensions ||
                std::count(ancillaries.begin(), ancillaries.end(), flags.name) == 0)
                continue;
            const std::set<double> failed = failingValuesOf(flags);
            const std::vector<double> marks = failed.empty() ? std::vector<double>{} : read(file, flags).numbers;
            for (std::size_t i = 0; i < std::min(marks.size(), column.numbers.size()); ++i)
                if (!std::isnan(marks[i]) && failed.contains(marks[i]))
                    column.numbers[i] = NAN;
        }
        return column;
    }

    void findStationsByCounts(const NetCdf& file, const Variable& counts) {
        m_stationDimension = counts.dimensions.empty() ? "" : counts.dimensions[0];
        const std::vector<double> sizes = read(file, counts).numbers;
        for (std::size_t station = 0; station < sizes.size() && m_rows <= mostNumbers; ++station)
            for (double i = 0; i < sizes[station] && m_stations.size() < m_rows; ++i)
                m_stations.push_back(double(station));
    }

    [[nodiscard]] Column read(const NetCdf& file, const Variable& variable, bool isTime = false) {
        if (m_numbers += variable.count(); variable.count() > mostNumbers || m_numbers > mostNumbers)
            throw IoError{head().name, "the file has over " + countOf(mostNumbers, "number"),
                          "split it by time, as with ncks -d"};
        // Characters along a dimension of the readings are one for each, and no text.
        const bool isAlongRows =
            std::find_first_of(variable.dimensions.begin(), variable.dimensions.end(), m_shape.dimensions.begin(),
                               m_shape.dimensions.end()) != variable.dimensions.end() ||
            variable.dimensions == std::vector{m_stationDimension};
        if (const std::optional<std::string> text = isAlongRows ? std::nullopt : file.loneTextOf(variable))
            return {{}, {}, {}, {*text}};
        Column column{variable.dimensions, variable.sizes};
        column.isTime = isTime;
        if (variable.isText)
            column.texts = file.textsOf(variable);
        else
            column.numbers = isTime ? file.unixSecondsOf(variable) : file.numbersOf(variable);
        return column;
    }

    void add(const std::string& name, Column column) {
        ownHead().header.push_back(name);
        m_columns.push_back(std::move(column));
    }

    /// The place in a column that belongs to a row; past its end if there is none.
    [[nodiscard]] std::uint64_t placeIn(const Column& column, std::uint64_t row) const {
        std::uint64_t place = 0;
        for (std::size_t own = 0; own < column.dimensions.size(); ++own) {
            std::uint64_t index = column.sizes[own] == 1 ? 0 : UINT64_MAX, rest = row;
            for (std::size_t i = m_shape.dimensions.size(); i-- > 0; rest /= m_shape.sizes[i])
                if (m_shape.dimensions[i] == column.dimensions[own])
                    index = rest % m_shape.sizes[i];
            if (column.dimensions[own] == m_stationDimension && row < m_stations.size() && m_stations[row] >= 0 &&
                m_stations[row] < 1e15)
                index = std::uint64_t(m_stations[row]);
            if (index >= column.sizes[own])
                return UINT64_MAX;
            place = place * column.sizes[own] + index;
        }
        return place;
    }

    bool produce(std::deque<StoredRows::Row>& rows) override {
        for (const std::uint64_t end = std::min(m_rows, m_next + 1000); m_next < end; ++m_next) {
            StoredRows::Row& row = rows.emplace_back(StoredRows::Row{.line = m_next + 1});
            for (const Column& column : m_columns) {
                const std::uint64_t place = placeIn(column, m_next);
                const double number = place < column.numbers.size() ? column.numbers[place] : NAN;
                row.fields.push_back(
                    place < column.texts.size()                                        ? column.texts[place]
                    : std::isnan(number) || (column.isTime && std::abs(number) > 1e11) ? ""
                    : column.isTime ? formatTime(Time{std::chrono::milliseconds{std::llround(number * 1000)}})
                    : std::abs(number) < 1e30 && double(float(number)) == number && number != std::floor(number)
                        ? formatNumber(float(number))
                        : formatNumber(number));
            }
            row.text = join(row.fields, ",");
        }
        return m_next < m_rows;
    }

    Column m_shape;
    std::vector<Column> m_columns;
    std::string m_stationDimension; // of a ragged array
    std::vector<double> m_stations; // for each of its rows
    std::uint64_t m_rows = 0;
    std::uint64_t m_next = 0;
    std::uint64_t m_numbers = 0;
};

} // namespace

bool isStationSeries(const std::string& path) {
    std::string magic(4, '\0');
    if (std::error_code absent; !std::filesystem::is_regular_file(path, absent) ||
                                !std::ifstream{path, std::ios::binary}.read(magic.data(), 4) ||
                                !(magic == "\x89HDF" || (magic.starts_with("CDF") && magic[3] < 6)))
        return false;
    bool isSeries = false;
    onGdalThread([&] {
        const NetCdf file{path};
        const std::string kind = lowerCase(file.attribute("featureType"));
        isSeries = kind == "timeseries" || kind == "point" || kind == "trajectory";
        // Without that attribute, the positions still show it: they share one dimension, or are of one point.
        std::set<std::string> units, dimensions;
        bool isOnePoint = true;
        for (const Variable& each : kind.empty() ? file.variables() : std::vector<Variable>{})
            if (each["units"] == "degrees_east" || each["units"] == "degrees_north" || each["axis"] == "X" ||
                each["standard_name"] == "grid_longitude") {
                units.insert(each["units"]);
                isOnePoint = isOnePoint && each.count() == 1 && each.dimensions.size() == 1;
                dimensions.insert(each.dimensions.begin(), each.dimensions.end());
            }
        isSeries = isSeries || (units.size() == 2 && (dimensions.size() == 1 || isOnePoint));
    });
    return isSeries;
}

std::unique_ptr<Table> openStationSeries(const std::string& path) {
    return std::make_unique<StationSeriesTable>(path);
}

} // namespace isofield
