#include "engine/io/formats/rows/stations.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/io/formats/rows/positions.h"
#include "engine/model/units.h"

#include <algorithm>
#include <set>

namespace isofield {

namespace {

std::string withoutCountry(const std::string& id) {
    return id.find('/') == 2 && id.size() > 3 && !isDigit(id[0]) ? id.substr(3) : id;
}

/// An id without what a list of stations may lack: leading zeros, or a country's code as in "DE/".
std::string coreOf(const std::string& id) {
    return isAllDigits(id) ? id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)) : withoutCountry(id);
}

} // namespace

std::string sensorNameOf(std::string_view cell) {
    if (cell.ends_with(".0") && isAllDigits(cell.substr(0, cell.size() - 2)))
        cell.remove_suffix(2);
    return composedUtf8(cell);
}

const StationList::Places::value_type* StationList::Places::stationOf(const std::string& id) const {
    auto found = find(id);
    if (found == end())
        found = find(withoutCountry(id));
    if (const auto same = found == end() && isAllDigits(id) ? byDigits.find(coreOf(id)) : byDigits.end();
        same != byDigits.end())
        found = find(same->second);
    return found == end() ? nullptr : &*found;
}

StationList::StationList(const ReadOptions& options, const NoticeSink& notice) : m_name{options.stations} {
    ReadOptions own;
    own.encoding = options.encoding;
    own.crs = options.crs;
    own.x = options.x;
    own.y = options.y;
    own.listsStations = true;
    const auto table = openTable(m_name, own);
    m_header = table->head().header;
    ColumnSample sample{table->head(), own};
    if (sample.names().called(own.x).empty() || sample.names().called(own.y).empty()) // they name the readings' columns
        own.x = own.y = "";
    const auto columns = findPositionColumns(sample, own, notice);
    if (!columns)
        sample.refuseUnrecognised("the stations' position", "--x and --y", "");
    m_crs = columns->crs;
    m_columns.resize(m_header.size());

    std::size_t leftOut = 0;
    std::string firstFault;
    forEachRecord(*table, [&](const Record& record) {
        if (record.flaw.empty() && (isBlank(record.fields) || record.fields[0].starts_with("# ")))
            return true;
        std::vector<std::string_view> fields{record.fields.begin(), record.fields.end()};
        std::string fault{record.flaw};
        if (fields.size() > m_header.size() && !isBlank(record.fields.subspan(m_header.size())))
            fault = "the row has more fields than the header";
        fields.resize(m_header.size());
        Point position;
        if (fault.empty() && !columns->read(fields, position))
            fault = columns->whyNot(fields, m_header);
        if (!fault.empty()) {
            if (leftOut++ == 0)
                firstFault = m_name + ":" + std::to_string(record.line) + ": " + fault;
            return true;
        }
        if (m_positions.size() == mostStations)
            throw IoError{m_name, "the file lists more than " + countOf(mostStations, "station"),
                          "put positions into the readings' rows"};
        m_positions.push_back(position);
        m_lines.push_back(record.line);
        for (std::size_t column = 0; column < fields.size(); ++column)
            if (!sample.isUsed(column))
                m_columns[column].push_back(sensorNameOf(fields[column]));
        return true;
    });
    if (m_positions.empty())
        throw IoError{m_name, "no station has a position",
                      leftOut ? "the first is " + firstFault : "add a row for each"};
    if (std::all_of(m_columns.begin(), m_columns.end(), [](const auto& cells) { return cells.empty(); }))
        throw IoError{m_name, "the file has no column of ids", "it needs a header such as id,lon,lat"};
    if (leftOut > 0)
        notice(
            {Notice::Level::Warning, printable(countOf(leftOut, "station") +
                                               " left out, and their readings with them; the first is " + firstFault)});
    if (const auto units = sample.names().playing(Role::Unit); !units.empty())
        if (const std::set<std::string> all{m_columns[units[0]].begin(), m_columns[units[0]].end()}; all.size() == 1)
            m_unit = *all.begin();
}

std::size_t StationList::keyFor(const std::string& idName, std::span<const std::string> ids) const {
    std::set<std::string> wanted;
    for (const std::string& id : ids)
        wanted.insert(coreOf(sensorNameOf(id)));
    const ColumnNames names{m_header};
    const auto among = [](const std::vector<std::size_t>& columns, std::size_t column) {
        return std::find(columns.begin(), columns.end(), column) != columns.end();
    };
    const std::vector<std::size_t> sameName = names.called(idName), likeId = names.playing(Role::Id);
    std::size_t best = 0;
    std::tuple<bool, bool, std::size_t, bool, bool> bestScore{};
    for (std::size_t column = 0; column < m_columns.size(); ++column) {
        const auto& cells = m_columns[column];
        const auto matches =
            std::size_t(std::count_if(cells.begin(), cells.end(), [&](auto& c) { return wanted.contains(coreOf(c)); }));
        const bool named =
            among(sameName, column) || among(likeId, column) || essenceOf(m_header[column]).ends_with("id");
        // A column of heights may hold a few numbers that are ids too.
        const std::tuple score{among(sameName, column) && matches > 0, named && matches > 0, matches,
                               among(likeId, column), !cells.empty()};
        if (!cells.empty() && score > bestScore) {
            best = column;
            bestScore = score;
        }
    }
    return best;
}

TextMap<StationList::Measured> StationList::measuredBy(std::size_t key) const {
    const ColumnNames names{m_header};
    std::vector<std::size_t> quantities = names.playing(Role::Quantity), units = names.playing(Role::Unit);
    // The columns may instead list all that a station offers, or name its team.
    const auto hasAny = [&](std::size_t column, auto test) {
        return std::any_of(m_columns[column].begin(), m_columns[column].end(), test);
    };
    std::erase_if(quantities, [&](std::size_t column) {
        return hasAny(column, [](auto& cell) { return cell.find_first_of(",;|") != cell.npos; });
    });
    std::erase_if(units, [&](std::size_t column) { return quantities.empty() && !hasAny(column, isKnownUnit); });
    TextMap<Measured> all;
    for (std::size_t row = 0; row < m_positions.size() && !(quantities.empty() && units.empty()); ++row) {
        const auto cellOf = [&](const std::vector<std::size_t>& columns) {
            return columns.empty() ? "" : m_columns[columns[0]][row];
        };
        if (const Measured own{cellOf(quantities), cellOf(units)};
            all.try_emplace(m_columns[key][row], own).first->second != own)
            return {};
    }
    return all;
}

std::shared_ptr<const StationList::Places> StationList::placesFor(const std::string& idName,
                                                                  std::span<const std::string> ids) const {
    const std::size_t key = keyFor(idName, ids);
    const std::lock_guard lock{m_mutex};
    if (!m_places.contains(key)) {
        Places places;
        for (std::size_t row = 0; row < m_positions.size(); ++row) {
            const std::string& id = m_columns[key][row];
            if (!id.empty() && places.emplace(id, m_positions[row]).first->second != m_positions[row])
                throw IoError{m_name + ":" + std::to_string(m_lines[row]),
                              "station " + inQuotes(id) + " in column " + inQuotes(m_header[key]) +
                                  " has two positions",
                              "keep one row for each station"};
        }
        for (const auto& [id, position] : places)
            if (isAllDigits(id))
                if (const auto [known, isNew] = places.byDigits.try_emplace(coreOf(id), id); !isNew)
                    known->second.clear();
        places.measured = measuredBy(key);
        m_places[key] = std::make_shared<const Places>(std::move(places));
    }
    m_latestKey = key;
    return m_latest = m_places[key];
}

std::shared_ptr<const StationList::Places> StationList::places() const {
    const std::lock_guard lock{m_mutex};
    return m_latest;
}

std::vector<std::pair<std::string, std::string>> StationList::titles() const {
    const std::lock_guard lock{m_mutex};
    std::vector<std::pair<std::string, std::string>> titles;
    std::vector<std::string> names = m_header;
    names[m_latestKey].clear();
    if (const auto found = ColumnNames{names}.playing(Role::Name); m_latest && !found.empty())
        for (std::size_t row = 0; row < m_columns[found[0]].size(); ++row)
            titles.emplace_back(m_columns[m_latestKey][row], m_columns[found[0]][row]);
    return titles;
}

} // namespace isofield
