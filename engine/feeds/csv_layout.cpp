#include "engine/feeds/csv_layout.h"

#include "engine/core/text.h"
#include "engine/core/text_file.h"
#include "engine/core/time.h"
#include "engine/feeds/cell_numbers.h"
#include "engine/feeds/column_names.h"
#include "engine/feeds/csv_records.h"

#include <algorithm>
#include <cmath>

namespace isofield {
namespace {

constexpr int deepestHeader = 100;
constexpr std::size_t sampledCells = 100'000;

int rolesIn(const std::vector<std::string>& header, const ReadOptions& options) {
    int roles = 0;
    for (const Role role : {Role::Id, Role::Time, Role::Date, Role::Longitude, Role::Latitude, Role::Easting,
                            Role::Northing, Role::Value})
        roles += !columnsFor(role, header).empty();
    for (const std::string& name : {options.id, options.time, options.x, options.y, options.value})
        roles += !name.empty() && !columnsCalled(name, header).empty();
    return roles;
}

/// The header is the first of the records that name the most roles, whichever delimiter that takes. If none names two,
/// it is the first of the widest.
CsvLayout findHeader(std::string_view head, const ReadOptions& options) {
    CsvLayout best;
    std::pair<int, std::size_t> bestScore{0, 0};
    for (const char delimiter : {',', ';', '\t', '|'}) {
        CsvRecords records{head, delimiter};
        for (int seen = 0; seen < deepestHeader && records.next(); ++seen) {
            if (records.blank() || (records.fields().size() < 3 && !best.header.empty()))
                continue;
            std::vector<std::string> names;
            for (const std::string_view field : records.fields())
                names.push_back(asUtf8(field));
            const int roles = rolesIn(names, options);
            const std::pair score =
                roles >= 2 ? std::pair{roles, std::size_t{!names[0].starts_with('#')}} : std::pair{0, names.size()};
            if (score <= bestScore)
                continue;
            bestScore = score;
            best.delimiter = delimiter;
            best.header = std::move(names);
            best.dataOffset = records.offset();
            best.linesBefore = records.linesPassed();
        }
    }
    return best;
}

class Guesser {
public:
    Guesser(const std::string& name, std::string_view head, const ReadOptions& options, const NoticeSink& notice)
        : m_name{name}, m_options{options}, m_notice{notice}, m_layout{findHeader(head, options)} {
        if (m_layout.header.empty())
            throw IoError{name, "the file is empty",
                          "it needs a header such as id,time,lon,lat,value, then a row for each reading"};
        sample(head);
    }

    CsvLayout guess() {
        findId();
        findTime();
        findPosition();
        m_layout.unitColumn = recognised(Role::Unit, "");
        findValue();
        for (NumberColumn* column : {&m_layout.x, &m_layout.y, &m_layout.value})
            column->decimalMark = m_options.decimalMark ? *m_options.decimalMark : decimalMarkOf(column->index);
        if (!m_options.crs)
            checkForLonLat();

        const std::size_t lastUsed = *std::max_element(m_used.begin(), m_used.end());
        m_layout.fewestFields = lastUsed + 1;
        for (std::size_t column = lastUsed + 1; column < m_cells.size(); ++column)
            if (2 * m_cells[column].size() > m_rows && holdsNumbers(column))
                m_layout.fewestFields = column + 1;
        if (!m_guesses.empty())
            m_notice({Notice::Level::Note, m_name + ": read with " + join(m_guesses, " ")});
        return m_layout;
    }

private:
    void sample(std::string_view head) {
        const std::size_t columns = m_layout.header.size();
        m_cells.resize(columns);
        m_evidence.resize(columns);
        std::size_t hashed = 0;
        for (CsvRecords records{head, m_layout.delimiter, m_layout.dataOffset};
             m_rows * columns < sampledCells && records.next();) {
            if (records.blank() || records.fields().size() < 3)
                continue;
            ++m_rows;
            hashed += records.fields()[0].starts_with('#');
            for (std::size_t column = 0; column < std::min(columns, records.fields().size()); ++column)
                if (const std::string_view cell = records.fields()[column]; !isMissingMarker(cell, m_options.missing)) {
                    m_cells[column].emplace_back(cell);
                    m_evidence[column].add(cell);
                }
        }
        m_layout.hasComments = 2 * hashed <= m_rows || !idComesFirst();
    }

    [[nodiscard]] bool idComesFirst() const {
        const auto ids =
            m_options.id.empty() ? columnsFor(Role::Id, m_layout.header) : columnsCalled(m_options.id, m_layout.header);
        return ids == std::vector<std::size_t>{0};
    }

    [[nodiscard]] bool holdsNumbers(std::size_t column) const {
        return m_evidence[column].numbers > m_evidence[column].others;
    }

    [[nodiscard]] std::string listed(const std::vector<std::size_t>& columns) const {
        constexpr std::size_t most = 40;
        std::vector<std::string> names;
        for (std::size_t i = 0; i < std::min(columns.size(), most); ++i)
            names.push_back(inQuotes(m_layout.header[columns[i]]));
        return join(names) + (columns.size() > most ? " and " + formatCount(columns.size() - most) + " more" : "");
    }

    [[nodiscard]] std::string allColumns() const {
        std::vector<std::size_t> columns(m_layout.header.size());
        for (std::size_t column = 0; column < columns.size(); ++column)
            columns[column] = column;
        return listed(columns);
    }

    [[nodiscard]] std::string headerPlace() const { return m_name + ":" + std::to_string(m_layout.linesBefore); }

    std::size_t use(const std::vector<std::size_t>& found, const std::string& option) {
        if (found.size() > 1)
            throw IoError{headerPlace(), "several columns could be meant: " + listed(found),
                          "give one's exact name with --" + option + ", or rename the others"};
        m_used.push_back(found[0]);
        return found[0];
    }

    std::size_t named(const std::string& name, const std::string& option) {
        const std::vector<std::size_t> found = columnsCalled(name, m_layout.header);
        if (found.empty())
            throw UsageError{headerPlace(), "there is no column " + inQuotes(name) + " for --" + option,
                             "choose from " + allColumns()};
        return use(found, option);
    }

    std::size_t useGuess(const std::vector<std::size_t>& found, const std::string& option) {
        const std::size_t column = use(found, option);
        const std::string name = lowerCase(m_layout.header[column]);
        if (name != option && !name.starts_with("lon") && !name.starts_with("lat"))
            m_guesses.push_back("--" + option + " " + inQuotes(m_layout.header[column]));
        return column;
    }

    /// A role that no option names is only looked up.
    std::optional<std::size_t> recognised(Role role, const std::string& option) {
        const std::vector<std::size_t> found = columnsFor(role, m_layout.header);
        if (found.empty())
            return std::nullopt;
        return option.empty() ? found[0] : useGuess(found, option);
    }

    [[noreturn]] void refuseUnrecognised(const std::string& what, const std::string& options) const {
        const bool headless = std::count_if(m_layout.header.begin(), m_layout.header.end(),
                                            [](const std::string& name) { return parseNumber(name).has_value(); }) >= 2;
        if (headless)
            throw IoError{headerPlace(), "the file has no header", "add a first line such as id,time,lon,lat,value"};
        throw IoError{headerPlace(), "no column is recognised as " + what, "give " + options + " from " + allColumns()};
    }

    void findId() {
        if (!m_options.id.empty()) {
            if (m_options.id != "none" || !columnsCalled("none", m_layout.header).empty())
                m_layout.id = named(m_options.id, "id");
            return;
        }
        // An empty column gives way to one with a less telling name.
        std::vector<std::string> filled = m_layout.header;
        for (std::size_t column = 0; column < filled.size(); ++column)
            if (m_cells[column].empty())
                filled[column].clear();
        const std::vector<std::size_t> found = columnsFor(Role::Id, filled);
        m_layout.id = found.empty() ? recognised(Role::Id, "id") : useGuess(found, "id");
    }

    void findTime() {
        const std::vector<std::string> parts = split(m_options.time, ',');
        if (parts.size() == 2 && columnsCalled(m_options.time, m_layout.header).empty()) {
            m_layout.date = named(parts[0], "time");
            m_layout.time = named(parts[1], "time");
            return;
        }
        if (!m_options.time.empty()) {
            m_layout.time = named(m_options.time, "time");
            return;
        }
        const std::vector<std::size_t> times = columnsFor(Role::Time, m_layout.header);
        const std::vector<std::size_t> dates = columnsFor(Role::Date, m_layout.header);
        if (times.empty() && dates.empty())
            refuseUnrecognised("the time", "--time");
        // Beside a date, a time of 0830 is no Unix time.
        const auto isTimeOfDay = [](const std::string& cell) { return cell.size() <= 6 || !parseTime(cell); };
        if (times.empty() || dates.empty() || m_cells[times[0]].empty() ||
            !std::all_of(m_cells[times[0]].begin(), m_cells[times[0]].end(), isTimeOfDay)) {
            m_layout.time = useGuess(times.empty() ? dates : times, "time");
            return;
        }
        m_layout.date = use(dates, "time");
        m_layout.time = use(times, "time");
        m_guesses.push_back("--time " + inQuotes(m_layout.header[dates[0]] + "," + m_layout.header[times[0]]));
    }

    void findPosition() {
        const auto find = [&](const std::string& name, const std::string& option, Role angle, Role length) {
            if (!name.empty())
                return named(name, option);
            const bool projected = m_options.crs && m_options.crs->isProjected();
            if (const auto column = recognised(projected ? length : angle, option))
                return *column;
            if (projected && !columnsFor(angle, m_layout.header).empty())
                throw UsageError{headerPlace(),
                                 "the file has longitudes and latitudes, but --source-crs is a projected CRS",
                                 "use --crs to choose the map's CRS, or name the projected columns with --x and --y"};
            if (const auto column = recognised(length, option))
                return *column;
            refuseUnrecognised("the position", "--x and --y");
        };
        m_layout.x.index = find(m_options.x, "x", Role::Longitude, Role::Easting);
        m_layout.y.index = find(m_options.y, "y", Role::Latitude, Role::Northing);
    }

    void findValue() {
        auto column = m_options.value.empty() ? recognised(Role::Value, "value") : named(m_options.value, "value");
        if (!column) {
            std::vector<std::size_t> candidates;
            for (std::size_t other = 0; other < m_cells.size(); ++other)
                if (holdsNumbers(other) && !m_layout.header[other].empty() &&
                    columnsFor(Role::Id, {&m_layout.header[other], 1}).empty() &&
                    std::find(m_used.begin(), m_used.end(), other) == m_used.end())
                    candidates.push_back(other);
            if (candidates.empty())
                refuseUnrecognised("the value", "--value");
            if (candidates.size() > 1)
                throw IoError{headerPlace(), "several columns hold numbers", "give --value from " + listed(candidates)};
            column = useGuess(candidates, "value");
        }
        m_layout.value.index = *column;
        m_layout.unit = unitIn(m_layout.header[*column]);
    }

    /// A column goes by its own cells. If they prove nothing, it goes by the other two, unless that would turn a mark
    /// into a thousands separator: a number that is a thousand times too large must not rest on hearsay.
    [[nodiscard]] char decimalMarkOf(std::size_t column) const {
        const MarkEvidence& own = m_evidence[column];
        if (own.point != own.comma)
            return own.point > own.comma ? '.' : ',';
        int lead = 0;
        for (const NumberColumn other : {m_layout.x, m_layout.y, m_layout.value})
            lead += m_evidence[other.index].point - m_evidence[other.index].comma;
        const char mark = lead >= 0 ? '.' : ',';
        if (!own.doubtful.empty() && own.doubtful.find(mark) == std::string::npos)
            throw IoError{m_name,
                          inQuotes(own.doubtful) + " in column " + inQuotes(m_layout.header[column]) +
                              " could have decimals or thousands",
                          "give --decimal point or --decimal comma"};
        return mark;
    }

    void checkForLonLat() const {
        const auto mostlyWithin = [&](NumberColumn column, double limit) {
            int lead = 0;
            for (const std::string& cell : m_cells[column.index])
                if (const auto number = parseCellNumber(cell, column.decimalMark))
                    lead += std::abs(*number) <= limit ? 1 : -1;
            return lead >= 0;
        };
        const std::string columns = listed({m_layout.x.index, m_layout.y.index});
        if (!mostlyWithin(m_layout.x, 360) || !mostlyWithin(m_layout.y, 90)) {
            const bool swapped = mostlyWithin(m_layout.x, 90) && mostlyWithin(m_layout.y, 360);
            throw IoError{m_name, "the columns " + columns + " are out of range for longitude and latitude",
                          swapped ? "if they are swapped, name the longitude with --x and the latitude with --y"
                                  : "give their CRS, as in --source-crs EPSG:32654"};
        }
        if (columnsFor(Role::Longitude, {&m_layout.header[m_layout.x.index], 1}).empty())
            m_notice({Notice::Level::Warning, m_name + ": taking " + columns +
                                                  " as longitude and latitude; if they are not, give --source-crs"});
    }

    const std::string& m_name;
    const ReadOptions& m_options;
    const NoticeSink& m_notice;
    CsvLayout m_layout;
    std::size_t m_rows = 0;
    std::vector<std::vector<std::string>> m_cells; // of the sampled rows, by column, without the missing ones
    std::vector<MarkEvidence> m_evidence;
    std::vector<std::size_t> m_used;
    std::vector<std::string> m_guesses;
};

} // namespace

CsvLayout guessLayout(const std::string& name, std::string_view head, const ReadOptions& options,
                      const NoticeSink& notice) {
    return Guesser{name, head, options, notice}.guess();
}

} // namespace isofield
