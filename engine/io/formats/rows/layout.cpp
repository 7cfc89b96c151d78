#include "engine/io/formats/rows/layout.h"

#include "engine/base/text.h"
#include "engine/io/formats/rows/preamble.h"
#include "engine/model/quantities.h"

#include <algorithm>
#include <set>

namespace isofield {
namespace {

class LayoutGuesser {
public:
    LayoutGuesser(const TableHead& head, const ReadOptions& options, const StationList* stations,
                  const NoticeSink& notice, Layout& layout, std::vector<std::exception_ptr>* problems)
        : m_head{head}, m_options{options}, m_stations{stations}, m_notice{notice}, m_sample{head, options},
          m_layout{layout}, m_problems{problems}, m_sites{sitesAbove(head.above)} {}

    void guess() {
        m_layout = {};
        m_layout.header = m_head.header;
        m_layout.delimiter = m_head.delimiter;
        m_layout.missing = m_sample.missing();
        attempt([&] { findId(); });
        const bool hasPosition =
            attempt([&] { m_layout.position = findPositionColumns(m_sample, m_options, m_notice); });
        attempt([&] { m_layout.time = findTimeColumns(m_sample, m_options, m_notice); });
        attempt([&] { findFilters(); });
        findFlags();
        attempt([&] { hasPosition ? findStations() : void(); });
        findTitle();
        attempt([&] { findQuantity(); });
        if (m_options.withoutValue && !m_layout.wide) {
            m_layout.hasValue = false;
            m_layout.values = {{{}, onlySite().name}};
        } else {
            attempt([&] { findValues(); });
        }
        attempt([&] { findColumns(); });
        findOwnFlags();
        if (!m_layout.quantityColumn && !m_layout.values.empty() && !m_layout.wide && m_options.quantity != "none" &&
            m_options.columns.empty())
            attempt([&] { refuseUnreadKey(m_sample, reportKey(), m_layout.asOptions()["time"]); });
        findShape();
        tell();
    }

private:
    template <class Step>
    bool attempt(Step step) {
        try {
            step();
            return true;
        } catch (const Error&) {
            if (!m_problems)
                throw;
            m_problems->push_back(std::current_exception());
            return false;
        }
    }

    /// The station that the rows above the header give for all readings.
    [[nodiscard]] Site onlySite() const {
        return m_sites.size() == 1 && !m_layout.id ? m_sites.begin()->second : Site{};
    }

    void findId() {
        if (!m_options.id.empty()) {
            if (m_options.id != "none" || !m_sample.names().called("none").empty())
                m_layout.id = m_sample.useNamed(m_options.id, "id");
            return;
        }
        for (const Publisher* publisher : m_sample.names().publishers())
            for (const std::string& part : publisher->idParts) {
                const std::size_t column = m_sample.useNamed(part, "id");
                m_layout.id ? m_layout.idParts.push_back(column) : void(m_layout.id = column);
            }
        if (m_layout.id)
            return;
        // An empty column gives way to one with a less telling name.
        ColumnNames filled = m_sample.names();
        for (std::size_t column = 0; column < m_sample.columns(); ++column)
            if (m_sample.cells(column).empty())
                filled.setAside(column);
        std::vector<std::size_t> found = filled.playing(Role::Id);
        if (found.empty())
            found = m_sample.names().playing(Role::Id);
        std::erase_if(found, [&](std::size_t column) { return filled.fits(column, Role::Auxiliary); });
        if (!found.empty())
            m_layout.id = m_sample.use(found, "id");
    }

    /// A name deep in a message, or one that most stations share, is that of something else.
    void findTitle() {
        const auto distinct = [&](std::size_t column) {
            return std::set<std::string>{m_sample.cells(column).begin(), m_sample.cells(column).end()}.size();
        };
        ColumnNames others = m_sample.names();
        for (std::size_t column = 0; column < m_sample.columns(); ++column)
            if (const std::string& name = m_head.header[column]; m_sample.isUsed(column) ||
                                                                 m_sample.holdsNumbers(column) ||
                                                                 std::count(name.begin(), name.end(), '.') > 1)
                others.setAside(column);
        if (const std::vector<std::size_t> found = others.playing(Role::Name);
            m_layout.id && !found.empty() && 4 * distinct(found[0]) > distinct(*m_layout.id))
            m_layout.title = found[0];
    }

    /// The columns that the user filters by, or that a query reads. As flags, they are left to the user.
    [[nodiscard]] std::set<std::size_t> usersColumns() const {
        std::set<std::size_t> theirs;
        for (const ColumnFilter& filter : m_layout.filters)
            theirs.insert(filter.column);
        for (const ColumnSpec& spec : m_options.columns)
            for (const std::size_t column : m_sample.names().called(spec.name))
                theirs.insert(column);
        return theirs;
    }

    /// A file of indoor sensors alone is read as it is.
    void findFlags() {
        const std::set<std::size_t> theirs = usersColumns();
        for (const Publisher* publisher : m_sample.names().publishers())
            for (const Publisher::Flag& flag : publisher->flags)
                for (const std::size_t column : m_sample.names().called(flag.column)) {
                    const auto isFlagged = [&](const std::vector<std::string>& row) { return flag.isIn(row[column]); };
                    const bool isAllIndoors = flag.marksIndoor && !m_head.isLive &&
                                              std::all_of(m_head.rows.begin(), m_head.rows.end(), isFlagged);

                    if (!theirs.contains(column) && !isAllIndoors && !m_sample.isUsed(column) &&
                        (flag.marksIndoor || !isBesideOneValue(column)))
                        m_layout.flags.push_back({column, &flag});
                }
        for (const FlagColumn& each : m_layout.flags)
            m_sample.setAside(each.column);
    }

    [[nodiscard]] bool hasValuesInObjects() const {
        return std::count_if(m_head.header.begin(), m_head.header.end(), [](const std::string& name) {
                   return name.ends_with(".value") || name.ends_with(".v");
               }) > 1;
    }

    /// Where each measurement has an object, a flag in one is not about the whole row.
    [[nodiscard]] bool isBesideOneValue(std::size_t column) const {
        const std::string& name = m_head.header[column];
        const std::size_t dot = name.rfind('.');
        return dot != std::string::npos && hasValuesInObjects() &&
               std::count(m_head.header.begin(), m_head.header.end(), name.substr(0, dot) + ".value") > 0;
    }

    void findOwnFlags() {
        const std::set<std::size_t> theirs = usersColumns();
        const auto findFor = [&](NumberColumn& numbers) {
            for (const Publisher* publisher : m_sample.names().publishers())
                for (const Publisher::Flag& flag : publisher->flags)
                    if (const auto column = m_sample.names().companionOf(numbers.index, flag.column);
                        column && !flag.marksIndoor && !theirs.contains(*column) && !numbers.own.flag)
                        numbers.own = {*column, &flag};
        };
        constexpr std::size_t mostValues = 200;
        if (m_layout.hasValue && m_layout.values.size() <= mostValues)
            std::for_each(m_layout.values.begin(), m_layout.values.end(), findFor);
        for (std::optional<NumberColumn>& column : m_layout.columns)
            if (column)
                findFor(*column);
    }

    /// The columns whose cells the rows of one sensor and time share, and those that the user has picked rows by. The
    /// sensor's comes last. Empty if nothing tells the time.
    [[nodiscard]] std::vector<std::size_t> reportKey() const {
        std::vector<std::size_t> key = m_layout.time.columns;
        // Without ids, what tells apart the rows of one place may be sensors' names, unless the value needs a name.
        if (key.empty() || (!m_layout.id && !m_layout.wide && m_sample.names().playing(Role::Value).empty()))
            return {};
        for (const ColumnFilter& filter : m_layout.filters)
            if (filter.wanted.size() == 1 && !m_sample.names().fits(filter.column, Role::Unit))
                key.push_back(filter.column);
        if (m_layout.id)
            key.push_back(*m_layout.id);
        else if (m_layout.position)
            key.insert(key.end(), {m_layout.position->x.index, m_layout.position->y.index});
        key.insert(key.end(), m_layout.idParts.begin(), m_layout.idParts.end());
        return key;
    }

    void findQuantity() {
        if (m_options.quantity != "none")
            m_layout.quantityColumn = findQuantityColumn(m_sample, reportKey());
        if (m_layout.quantityColumn)
            m_sample.setAside(*m_layout.quantityColumn);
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
            if (!word.isQuoted && std::count(m_head.header.begin(), m_head.header.end(), word.text) > 0)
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
        if (!m_layout.position && !m_sites.empty() && m_sites.begin()->second.lonLat &&
            (!m_layout.id || (!m_stations && isOfOneStation())))
            return takeSites();
        if (!m_stations && !m_layout.position)
            refuseWithoutPosition();
        if (!m_stations || (m_layout.position && (!m_layout.id || m_layout.crs != m_stations->crs())))
            return;
        m_layout.crs = m_stations->crs();
        if (!m_layout.id) {
            const auto places = m_stations->placesFor("", m_head.header);
            m_layout.wide = std::any_of(m_head.header.begin(), m_head.header.end(),
                                        [&](const std::string& name) { return places->stationOf(sensorNameOf(name)); });
            if (m_layout.wide) {
                m_layout.stations = places;
                return;
            }
            if (m_sites.empty() && columnsOfStations().empty())
                findStationAbove();
            if (const std::string name = onlySite().name; !name.empty()) {
                m_layout.stations = m_stations->placesFor("", {&name, 1});
                return;
            }
            m_layout.id = columnOfStations();
        }
        m_layout.stations = m_stations->placesFor(m_head.header[*m_layout.id], m_sample.cells(*m_layout.id));
    }

    /// A listed station's name may stand above the header without a label.
    void findStationAbove() {
        std::vector<std::string> cells;
        for (const std::vector<std::string>& row : m_head.above)
            std::copy_if(row.begin(), row.end(), std::back_inserter(cells),
                         [](const std::string& cell) { return !cell.empty() && !isAllDigits(cell); });
        const auto places = m_stations->placesFor("", cells);
        std::erase_if(cells, [&](const std::string& cell) { return !places->stationOf(sensorNameOf(cell)); });
        if (cells.size() == 1)
            m_sites[0] = {cells[0], std::nullopt};
    }

    [[noreturn]] void refuseWithoutPosition() const {
        const bool hasX = !m_options.x.empty() || !m_sample.names().playing(Role::Longitude).empty();
        m_sample.refuseUnrecognised(hasX ? "the latitude of the position" : "the position",
                                    "--stations FILE, or --x and --y", hasX ? "y" : "x");
    }

    [[nodiscard]] bool isOfOneStation() const {
        const std::vector<std::string>& ids = m_sample.cells(*m_layout.id);
        return m_sites.size() == 1 && m_layout.idParts.empty() && !ids.empty() &&
               std::count(ids.begin(), ids.end(), ids[0]) == std::ssize(ids);
    }

    void takeSites() {
        if (m_layout.id)
            m_sites.begin()->second.name = m_sample.cells(*m_layout.id)[0];
        StationList::Places places;
        for (auto& [column, site] : m_sites) {
            if (site.name.empty() || places.contains(site.name))
                site.name = formatNumber(site.lonLat->x) + " " + formatNumber(site.lonLat->y);
            places[sensorNameOf(site.name)] = *site.lonLat;
        }
        m_layout.stations = std::make_shared<const StationList::Places>(std::move(places));
        m_layout.wide = m_layout.hasSites = m_sites.size() > 1;
    }

    /// The columns of text whose cells are mostly stations.
    [[nodiscard]] std::vector<std::size_t> columnsOfStations() const {
        std::vector<std::size_t> found;
        for (std::size_t column = 0; column < m_sample.columns(); ++column) {
            const auto& cells = m_sample.cells(column);
            if (m_sample.isUsed(column) || m_sample.holdsNumbers(column) || cells.empty())
                continue;
            const auto places = m_stations->placesFor(m_head.header[column], cells);
            if (2 * std::count_if(cells.begin(), cells.end(),
                                  [&](auto& c) { return places->stationOf(sensorNameOf(c)); }) >
                std::ssize(cells))
                found.push_back(column);
        }
        return found;
    }

    std::size_t columnOfStations() {
        const std::vector<std::size_t> found = columnsOfStations();
        if (found.empty())
            m_sample.refuseUnrecognised("the station's id, and none is named after a station of " + m_options.stations,
                                        "--id", "id");
        return m_sample.use(found, "id");
    }

    void findValues() {
        if (m_layout.wide && !m_options.value.empty())
            throw UsageError{m_head.headerPlace(),
                             "the table has a column for each station, so none is the value",
                             "leave out --value",
                             {{"Read all stations", {{"value", ""}}}}};
        if (m_layout.wide) {
            findWideValues();
        } else {
            const std::size_t column = findValueColumn(m_sample, m_options, m_layout.quantityColumn.has_value());
            const std::string name = quantityNamedBy(m_head.header[column]);
            const bool isTelling =
                (!m_sample.names().fits(column, Role::Value) || (hasValuesInObjects() && !m_layout.quantityColumn)) &&
                !m_head.lacksHeader;
            m_layout.values = {{{column}, onlySite().name, isTelling ? name : ""}};
            if (!m_layout.quantityColumn && m_options.quantity != "none")
                m_layout.quantityColumn = findLegend(m_sample, column);
        }
        if (m_layout.values.empty())
            m_sample.refuseUnrecognised("the value", "--value", "value");
        findDecimalMark();
        for (ValueColumn& value : m_layout.values) {
            findUnit(m_sample, m_options, value);
            if (value.unit.empty() && m_stations && m_layout.stations)
                value.unit = m_stations->unit();
        }
        m_layout.measuresByStation = m_layout.stations && !m_layout.stations->measured.empty() && !m_layout.position &&
                                     !m_layout.quantityColumn && m_options.quantity != "none" &&
                                     !namesAQuantity(m_layout.values[0].quantity);
    }

    /// A column of numbers that is no station's is rejected cell by cell, so that it does not vanish.
    void findWideValues() {
        for (std::size_t column = 0; column < m_sample.columns(); ++column) {
            const std::string& name = m_head.header[column];
            if (m_sample.isUsed(column) || name.empty())
                continue;
            if (!m_layout.hasSites &&
                (m_layout.stations->stationOf(sensorNameOf(name)) || m_sample.holdsNumbers(column)))
                m_layout.values.push_back({{m_sample.use({column}, "value")}, name});
            else if (const auto site = m_sites.upper_bound(column);
                     m_layout.hasSites && site != m_sites.begin() && essenceOf(name) != "status" &&
                     m_sample.marks(column).numbers >= m_sample.marks(column).others &&
                     !m_sample.names().fits(column, Role::Unit))
                m_layout.values.push_back(
                    {{m_sample.use({column}, "value")}, std::prev(site)->second.name, withoutUnit(name)});
        }
    }

    void findDecimalMark() {
        std::vector<std::size_t> own(m_layout.values.size()), others;
        std::transform(m_layout.values.begin(), m_layout.values.end(), own.begin(),
                       [](const NumberColumn& c) { return c.index; });
        if (m_layout.position)
            others = {m_layout.position->x.index, m_layout.position->y.index};
        const char mark = decimalMarkOf(m_sample, own, others, m_options);
        for (NumberColumn& column : m_layout.values)
            column.decimalMark = mark;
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
    std::vector<std::exception_ptr>* m_problems;
    std::map<std::size_t, Site> m_sites;
};

} // namespace

std::map<std::string, std::string> Layout::asOptions() const {
    std::map<std::string, std::string> options;
    if (id && idParts.empty())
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
    if (wide || !hasValue || values.empty())
        return {};
    const std::string& name = header[values[0].index];
    return quantityColumn || values[0].quantity.empty() ? "value" : essenceOf(name);
}

void guessLayout(const TableHead& head, const ReadOptions& options, const StationList* stations,
                 const NoticeSink& notice, Layout& layout, std::vector<std::exception_ptr>* problems) {
    LayoutGuesser{head, options, stations, notice, layout, problems}.guess();
}

} // namespace isofield
