#include "engine/io/formats/rows/layout.h"

#include "engine/base/text.h"

#include <algorithm>

namespace isofield {
namespace {

class LayoutGuesser {
public:
    LayoutGuesser(const TableHead& head, const ReadOptions& options, const StationList* stations,
                  const NoticeSink& notice, Layout& layout)
        : m_head{head}, m_options{options}, m_stations{stations}, m_notice{notice}, m_sample{head, options},
          m_layout{layout} {}

    void guess() {
        m_layout = {};
        m_layout.header = m_head.header;
        m_layout.delimiter = m_head.delimiter;
        findId();
        m_layout.position = findPositionColumns(m_sample, m_options, m_notice);
        m_layout.time = findTimeColumns(m_sample, m_options, m_notice);
        findFilters();
        if (const auto units = m_sample.names().playing(Role::Unit); !units.empty())
            m_layout.unitColumn = units[0];
        findStations();
        if (m_options.withoutValue && !m_layout.wide) {
            m_layout.hasValue = false;
            m_layout.values = {{}};
        } else {
            m_layout.wide ? findWideValues() : findValue();
            findDecimalMark();
            findUnit();
        }
        findColumns();
        findShape();
        tell();
    }

private:
    void findId() {
        if (!m_options.id.empty()) {
            if (m_options.id != "none" || !m_sample.names().called("none").empty())
                m_layout.id = m_sample.useNamed(m_options.id, "id");
            return;
        }
        // An empty column gives way to one with a less telling name.
        std::vector<std::string> filled = m_head.header;
        for (std::size_t column = 0; column < filled.size(); ++column)
            if (m_sample.cells(column).empty())
                filled[column].clear();
        std::vector<std::size_t> found = ColumnNames{filled}.playing(Role::Id);
        if (found.empty())
            found = m_sample.names().playing(Role::Id);
        if (!found.empty())
            m_layout.id = m_sample.use(found, "id");
    }

    void findFilters() {
        for (const RowFilter& filter : m_options.filters) {
            const std::size_t column = m_sample.useNamed(filter.column, "filter");
            auto same = std::find_if(m_layout.filters.begin(), m_layout.filters.end(),
                                     [&](auto& f) { return f.column == column; });
            if (same == m_layout.filters.end())
                same = m_layout.filters.insert(same, {column});
            (filter.negated ? same->unwanted : same->wanted).push_back(filter.value);
        }
    }

    void findColumns() {
        for (const BareWord& word : m_options.bareWords)
            if (std::count(m_head.header.begin(), m_head.header.end(), word.text) > 0)
                throw UsageError{m_head.headerPlace(),
                                 "the query takes " + inQuotes(word.text) + " for a string, but it is a column too",
                                 "put the string in single quotes, or the column in TEXT()"};
        for (const ColumnSpec& spec : m_options.columns) {
            const auto found = m_sample.names().called(spec.name);
            auto& column = m_layout.columns.emplace_back();
            if (spec.type == ValueType::Instant)
                continue;
            if (found.empty()) {
                m_notice({Notice::Level::Warning, m_head.name + ": some rows have no column " + inQuotes(spec.name) +
                                                      ", so it is null there; they have " + listNames(m_head.header)});
                continue;
            }
            column = {m_sample.use(found, "query")};
            if (spec.type <= ValueType::Float)
                column->decimalMark = decimalMarkOf(
                    m_sample, found,
                    m_layout.position ? std::vector{m_layout.position->x.index, m_layout.position->y.index} : found,
                    m_options);
        }
    }

    void findStations() {
        if (m_layout.position)
            m_layout.crs = m_layout.position->crs;
        if (!m_stations && !m_layout.position)
            m_sample.refuseUnrecognised("the position", "--stations FILE, or --x and --y");
        if (!m_stations || (m_layout.position && (!m_layout.id || m_layout.crs != m_stations->crs())))
            return;
        m_layout.crs = m_stations->crs();
        if (!m_layout.id) {
            const auto places = m_stations->placesFor("", m_head.header);
            m_layout.wide = std::any_of(m_head.header.begin(), m_head.header.end(),
                                        [&](const std::string& name) { return places->contains(sensorNameOf(name)); });
            if (m_layout.wide) {
                m_layout.stations = places;
                return;
            }
            m_layout.id = columnOfStations();
        }
        m_layout.stations = m_stations->placesFor(m_head.header[*m_layout.id], m_sample.cells(*m_layout.id));
    }

    /// The one column of text whose cells are mostly stations.
    std::size_t columnOfStations() {
        std::vector<std::size_t> found;
        for (std::size_t column = 0; column < m_sample.columns(); ++column) {
            const auto& cells = m_sample.cells(column);
            if (m_sample.isUsed(column) || m_sample.holdsNumbers(column) || cells.empty())
                continue;
            const auto places = m_stations->placesFor(m_head.header[column], cells);
            if (2 * std::count_if(cells.begin(), cells.end(),
                                  [&](auto& c) { return places->contains(sensorNameOf(c)); }) >
                std::ssize(cells))
                found.push_back(column);
        }
        if (found.empty())
            m_sample.refuseUnrecognised("the station's id, and none is named after a station of " + m_options.stations,
                                        "--id");
        return m_sample.use(found, "id");
    }

    /// A column of numbers that is no station's is rejected cell by cell, so that it does not vanish.
    void findWideValues() {
        if (!m_options.value.empty())
            throw UsageError{m_head.headerPlace(), "the table has a column for each station, so none is the value",
                             "leave out --value"};
        for (std::size_t column = 0; column < m_sample.columns(); ++column)
            if (!m_sample.isUsed(column) && (m_layout.stations->contains(sensorNameOf(m_head.header[column])) ||
                                             (m_sample.holdsNumbers(column) && !m_head.header[column].empty())))
                m_layout.values.push_back({m_sample.use({column}, "value")});
    }

    void findValue() {
        if (!m_options.value.empty()) {
            m_layout.values = {{m_sample.useNamed(m_options.value, "value")}};
            return;
        }
        std::vector<std::size_t> found = m_sample.names().playing(Role::Value);
        if (found.empty()) {
            for (std::size_t column = 0; column < m_sample.columns(); ++column)
                if (m_sample.holdsNumbers(column) && !m_sample.isUsed(column) && mayBeValue(m_head.header[column]))
                    found.push_back(column);
            if (found.empty())
                m_sample.refuseUnrecognised("the value", "--value");
            if (found.size() > 1)
                throw IoError{m_head.headerPlace(), "several columns hold numbers",
                              "give --value from " + m_sample.listed(found)};
        }
        m_layout.values = {{m_sample.use(found, "value")}};
    }

    static bool mayBeValue(const std::string& name) {
        return !name.empty() && !name.ends_with("coordinates.2") && !isNameFor(Role::Id, name) &&
               !isNameFor(Role::Unit, name) && !isNameFor(Role::Longitude, name) && !isNameFor(Role::Latitude, name);
    }

    void findDecimalMark() {
        std::vector<std::size_t> own(m_layout.values.size()), others;
        std::transform(m_layout.values.begin(), m_layout.values.end(), own.begin(),
                       [](NumberColumn c) { return c.index; });
        if (m_layout.position)
            others = {m_layout.position->x.index, m_layout.position->y.index};
        const char mark = decimalMarkOf(m_sample, own, others, m_options);
        for (NumberColumn& column : m_layout.values)
            column.decimalMark = mark;
    }

    void findUnit() {
        if (m_layout.values.empty())
            m_sample.refuseUnrecognised("the value", "--value");
        const std::size_t column = m_layout.values[0].index;
        m_layout.unit = m_layout.wide ? "" : unitIn(m_head.header[column]);
        if (m_layout.unit.empty() && !m_head.units.empty())
            m_layout.unit = m_head.units[column];
        if (m_layout.unit.empty() && m_layout.stations)
            m_layout.unit = m_stations->unit();
    }

    void findShape() {
        for (std::size_t column = 0; column < m_sample.columns(); ++column)
            if (m_sample.isUsed(column) ||
                (2 * m_sample.cells(column).size() > m_head.rows.size() && m_sample.holdsNumbers(column)))
                m_layout.fewestFields = column + 1;
        const auto hashed =
            std::count_if(m_head.rows.begin(), m_head.rows.end(), [](auto& row) { return row[0].starts_with('#'); });
        m_layout.hasComments = m_head.delimiter && (2 * hashed <= std::ssize(m_head.rows) || m_layout.id != 0);
    }

    /// Names the guesses that are not plain to see.
    void tell() const {
        const std::map<std::string, std::string> found = m_layout.asOptions();
        std::vector<std::string> guesses;
        for (const auto& [option, given] : {std::pair{"id", !m_options.id.empty()},
                                            {"time", !m_options.time.empty()},
                                            {"time-format", m_options.timeFormat.has_value()},
                                            {"x", !m_options.x.empty() || m_head.position},
                                            {"y", !m_options.y.empty() || m_head.position},
                                            {"value", !m_options.value.empty()}}) {
            const std::string name = found.contains(option) ? essenceOf(found.at(option)) : option;
            if (!given && name != option && !name.starts_with("lon") && !name.starts_with("lat"))
                guesses.push_back(std::string{"--"} + option + " " + inQuotes(found.at(option)));
        }
        if (!guesses.empty())
            m_notice({Notice::Level::Note, m_head.name + ": read with " + join(guesses, " ")});
    }

    const TableHead& m_head;
    const ReadOptions& m_options;
    const StationList* m_stations;
    const NoticeSink& m_notice;
    ColumnSample m_sample;
    Layout& m_layout;
};

} // namespace

std::map<std::string, std::string> Layout::asOptions() const {
    std::map<std::string, std::string> options;
    if (id)
        options["id"] = header[*id];
    for (const std::size_t column : time.columns)
        options["time"] += (column == time.columns[0] ? "" : ",") + header[column];
    if (time.style.format != TimeFormat::Unix)
        options["time-format"] = timeFormatNames[int(time.style.format)];
    if (position) {
        options["x"] = header[position->x.index];
        options["y"] = header[position->y.index];
    }
    if (!wide && hasValue && !values.empty())
        options["value"] = header[values[0].index];
    return options;
}

std::string Layout::quantity() const {
    if (wide || !hasValue)
        return {};
    const std::string& name = header[values[0].index];
    return isNameFor(Role::Value, name) ? "value" : essenceOf(name);
}

void guessLayout(const TableHead& head, const ReadOptions& options, const StationList* stations,
                 const NoticeSink& notice, Layout& layout) {
    LayoutGuesser{head, options, stations, notice, layout}.guess();
}

} // namespace isofield
