#include "engine/io/store/journal.h"

#include "engine/base/errors.h"

#include <cstring>

namespace isofield {
namespace {

constexpr FileFormat format{"alert journal", 0x4953'4F4A, 1, R"(
CREATE TABLE journal (token TEXT NOT NULL);
INSERT INTO journal VALUES (lower(hex(randomblob(8))));
CREATE TABLE alerts (id INTEGER PRIMARY KEY, rule TEXT, zone TEXT, severity TEXT, state TEXT, time INTEGER, raised INTEGER,
                     reason TEXT, exercise INTEGER, acknowledged INTEGER, shelved_until INTEGER, unit TEXT, extent BLOB);
CREATE TABLE entries (number INTEGER PRIMARY KEY, alert INTEGER, what TEXT, time INTEGER, written INTEGER, reason TEXT);
CREATE INDEX entries_by_alert ON entries (alert);
CREATE TABLE outbox (target TEXT, number INTEGER, body TEXT, PRIMARY KEY (target, number));
CREATE TABLE rules (rule TEXT PRIMARY KEY, seen_until INTEGER, crs TEXT, grid BLOB, holding BLOB);
CREATE TABLE cases (rule TEXT, place INTEGER, alert INTEGER, zone TEXT, state TEXT, since INTEGER, passed BLOB, footprint BLOB,
                    beyond BLOB, PRIMARY KEY (rule, place));
CREATE TABLE owed (rule TEXT, place INTEGER, station TEXT, time INTEGER);
CREATE TABLE orders (alert INTEGER, what TEXT);
)"};

std::int64_t microsOf(Time time) {
    return time.time_since_epoch().count();
}

Time timeAt(const Statement& row, int column) {
    return Time{Duration{row.integer(column)}};
}

template <class Item>
std::span<const std::byte> bytesOf(const std::vector<Item>& items) {
    return std::as_bytes(std::span{items});
}

template <class Item>
std::vector<Item> itemsAt(const Statement& row, int column) {
    std::vector<Item> items(row.bytes(column).size() / sizeof(Item));
    if (!items.empty())
        std::memcpy(items.data(), row.bytes(column).data(), items.size() * sizeof(Item));
    return items;
}

/// Run-length encodes cells as pairs of a first cell and a count.
std::vector<std::uint32_t> runsOf(const std::vector<std::uint32_t>& cells) {
    std::vector<std::uint32_t> runs;
    for (const std::uint32_t cell : cells)
        if (!runs.empty() && runs.end()[-2] + runs.back() == cell)
            ++runs.back();
        else
            runs.insert(runs.end(), {cell, 1});
    return runs;
}

[[noreturn]] void failAsDamaged(const std::string& path) {
    throw IoError{path, "the journal is damaged", "keep it for the record, and give another journal"};
}

std::vector<std::uint32_t> cellsOf(const std::vector<std::uint32_t>& runs, const Grid& grid, const std::string& path) {
    std::vector<std::uint32_t> cells;
    for (std::size_t i = 0; i + 1 < runs.size(); i += 2) {
        if (std::size_t{runs[i]} + runs[i + 1] > grid.cellCount() || (!cells.empty() && runs[i] <= cells.back()))
            failAsDamaged(path);
        for (std::uint32_t cell = runs[i]; cell < runs[i] + runs[i + 1]; ++cell)
            cells.push_back(cell);
    }
    return cells;
}

template <class Kind, std::size_t Count>
Kind choiceOf(const std::string& name, const std::array<const char*, Count>& names, const std::string& path) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end())
        failAsDamaged(path);
    return Kind(found - names.begin());
}

std::string nameOf(AlertState state) {
    return alertStateNames.at(std::size_t(state));
}

} // namespace

Journal::Journal(const std::string& path, Database::Access access) : m_path{path}, m_file{path, format, access} {}

std::int64_t Journal::integerOf(const char* sql) {
    Statement row = m_file.prepare(sql);
    return row.step() ? row.integer(0) : 0;
}

std::string Journal::token() {
    Statement row = m_file.prepare("SELECT token FROM journal");
    if (!row.step())
        failAsDamaged(m_path);
    return row.text(0);
}

AlertId Journal::lastAlert() {
    return AlertId{integerOf("SELECT max(id) FROM alerts")};
}

std::int64_t Journal::lastEntry() {
    return integerOf("SELECT max(number) FROM entries");
}

std::int64_t Journal::undelivered() {
    return integerOf("SELECT count(*) FROM outbox");
}

std::vector<Alert> Journal::alerts(bool all) {
    std::vector<Alert> found;
    Statement row =
        m_file.prepare("SELECT * FROM alerts WHERE ? OR state != 'cleared' OR NOT acknowledged ORDER BY id");
    for (row.with(std::int64_t{all}); row.step();) {
        found.push_back(
            {AlertId{row.integer(0)}, row.text(1), row.text(2), choiceOf<Severity>(row.text(3), severityNames, m_path),
             choiceOf<AlertState>(row.text(4), alertStateNames, m_path), timeAt(row, 5), timeAt(row, 6), row.text(7),
             row.integer(8) != 0, row.integer(9) != 0, timeAt(row, 10), std::nullopt, row.text(11)});
        if (const auto at = itemsAt<double>(row, 12); at.size() == 8)
            found.back().extent = {float(at[0]), {at[1], at[2]}, at[3], {at[4], at[5], at[6], at[7]}};
    }
    return found;
}

std::optional<std::pair<std::int64_t, Time>> Journal::lastChangeOf(AlertId id) {
    Statement row = m_file.prepare(
        "SELECT number, written FROM entries WHERE alert = ? AND what IN ('raised', 'no-data') ORDER BY number DESC");
    return row.with(std::int64_t(id)).step() ? std::optional{std::pair{row.integer(0), timeAt(row, 1)}} : std::nullopt;
}

Evidence Journal::evidenceOf(const std::string& rule) {
    Evidence evidence;
    Statement head = m_file.prepare("SELECT seen_until, crs, grid, holding FROM rules WHERE rule = ?");
    if (!head.with(rule).step())
        return evidence;
    const auto crs = Crs::parse(head.text(1));
    const auto at = itemsAt<double>(head, 2);
    if (!crs || at.size() != 6 ||
        !(at[3] >= 0 && at[4] >= 0 && at[3] * at[4] <= double(Grid::mostImageCells) &&
          std::max(at[3], at[4]) <= Grid::longestImageSide))
        failAsDamaged(m_path);
    evidence.grid = {*crs, at[0], at[1], at[2], int(at[3]), int(at[4]), at[5]};
    evidence.seenUntil = timeAt(head, 0);
    if (const auto bounds = itemsAt<float>(head, 3); bounds.size() == 2)
        evidence.holding = {std::isfinite(bounds[0]) ? std::optional{bounds[0]} : std::nullopt,
                            std::isfinite(bounds[1]) ? std::optional{bounds[1]} : std::nullopt};
    Statement row = m_file.prepare(
        "SELECT alert, zone, state, since, passed, footprint, beyond FROM cases WHERE rule = ? ORDER BY place");
    for (row.with(rule); row.step();)
        evidence.cases.push_back(
            {AlertId{row.integer(0)}, row.text(1), choiceOf<AlertState>(row.text(2), alertStateNames, m_path),
             timeAt(row, 3), cellsOf(itemsAt<std::uint32_t>(row, 4), evidence.grid, m_path),
             cellsOf(itemsAt<std::uint32_t>(row, 5), evidence.grid, m_path), itemsAt<Point>(row, 6)});
    Statement owed = m_file.prepare("SELECT place, station, time FROM owed WHERE rule = ?");
    for (owed.with(rule); owed.step();) {
        if (std::size_t(owed.integer(0)) >= evidence.cases.size())
            failAsDamaged(m_path);
        evidence.cases[std::size_t(owed.integer(0))].owed[owed.text(1)] = timeAt(owed, 2);
    }
    return evidence;
}

void Journal::writeAlert(const Alert& alert) {
    std::vector<double> extent;
    if (const auto& at = alert.extent)
        extent = {at->peak,        at->peakLonLat.x, at->peakLonLat.y, at->areaKm2,
                  at->bounds.west, at->bounds.south, at->bounds.east,  at->bounds.north};
    m_file.prepare("REPLACE INTO alerts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
        .with(std::int64_t(alert.id), alert.rule, alert.zone,
              std::string{severityNames.at(std::size_t(alert.severity))}, nameOf(alert.state), microsOf(alert.time),
              microsOf(alert.raised), alert.reason, std::int64_t{alert.exercise}, std::int64_t{alert.acknowledged},
              microsOf(alert.shelvedUntil), alert.unit, bytesOf(extent))
        .step();
}

void Journal::writeEvidence(const std::string& rule, const Evidence& evidence) {
    const Grid& grid = evidence.grid;
    m_file.prepare("REPLACE INTO rules VALUES (?, ?, ?, ?, ?)")
        .with(rule, microsOf(evidence.seenUntil), grid.crs.text(),
              bytesOf(std::vector<double>{grid.west, grid.north, grid.cell, double(grid.columns), double(grid.rows),
                                          grid.aspect}),
              bytesOf(std::vector{evidence.holding.floor(), evidence.holding.ceiling()}))
        .step();
    m_file.prepare("DELETE FROM cases WHERE rule = ?").with(rule).step();
    m_file.prepare("DELETE FROM owed WHERE rule = ?").with(rule).step();
    Statement cases = m_file.prepare("INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"),
              owed = m_file.prepare("INSERT INTO owed VALUES (?, ?, ?, ?)");
    for (std::int64_t place = 0; const Evidence::Case& each : evidence.cases) {
        cases
            .with(rule, place, std::int64_t(each.id), each.zone, nameOf(each.state), microsOf(each.since),
                  bytesOf(runsOf(each.passed)), bytesOf(runsOf(each.footprint)), bytesOf(each.beyond))
            .step();
        for (const auto& [station, time] : each.owed)
            owed.with(rule, place, station, microsOf(time)).step();
        ++place;
    }
}

void Journal::write(const std::vector<Entry>& entries, const std::map<std::string, const Evidence*>& evidence) {
    m_file.transact([&] {
        for (const Entry& entry : entries) {
            writeAlert(entry.alert);
            m_file.prepare("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)")
                .with(entry.number, std::int64_t(entry.alert.id), entry.what, microsOf(entry.alert.time),
                      microsOf(entry.written), entry.alert.reason)
                .step();
            for (const auto& [target, body] : entry.messages)
                m_file.prepare("INSERT INTO outbox VALUES (?, ?, ?)").with(target, entry.number, body).step();
        }
        for (const auto& [rule, own] : evidence)
            writeEvidence(rule, *own);
    });
}

std::optional<Journal::Message> Journal::nextFor(const std::string& target) {
    Statement row = m_file.prepare("SELECT number, body FROM outbox WHERE target = ? ORDER BY number");
    return row.with(target).step() ? std::optional{Message{row.integer(0), row.text(1)}} : std::nullopt;
}

void Journal::markDelivered(const std::string& target, std::int64_t number) {
    m_file.prepare("DELETE FROM outbox WHERE target = ? AND number = ?").with(target, number).step();
}

void Journal::addOrder(const Order& order) {
    m_file.prepare("INSERT INTO orders VALUES (?, ?)").with(std::int64_t(order.alert), order.what).step();
}

std::vector<Journal::Order> Journal::applyQueuedCommands() {
    std::vector<Order> orders;
    if (integerOf("SELECT count(*) FROM orders") > 0)
        m_file.transact([&] {
            for (Statement row = m_file.prepare("SELECT alert, what FROM orders ORDER BY rowid"); row.step();)
                orders.push_back({AlertId{row.integer(0)}, row.text(1)});
            m_file.execute("DELETE FROM orders");
        });
    return orders;
}

} // namespace isofield
