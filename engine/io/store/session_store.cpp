#include "engine/io/store/session_store.h"

#include "engine/base/platform.h"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>

#include <utility>

namespace isofield {
namespace {

std::string inPrivateFolder(const std::filesystem::path& path) {
    if (std::error_code fault; std::filesystem::create_directories(path.parent_path(), fault))
        std::filesystem::permissions(path.parent_path(), std::filesystem::perms::owner_all, fault);
    return path.string();
}

constexpr const char* sessionMigrations[] = {"CREATE TABLE progress (id INTEGER PRIMARY KEY, last_end INTEGER);"};

} // namespace

const FileFormat sessionFormat{"session store", 0x4953'4F53, R"(
CREATE TABLE messages (number INTEGER PRIMARY KEY, part INTEGER, arrival INTEGER, retained INTEGER, topic TEXT, payload BLOB);
CREATE INDEX messages_by_part ON messages (part);
)",
                               sessionMigrations};

std::filesystem::path SessionStore::pathOf(const std::string& session) {
    const boost::uuids::name_generator_sha1 digestOf{boost::uuids::ns::url()};
    return stateFolder() / "sessions" / (to_string(digestOf(session)) + ".sqlite");
}

SessionStore::SessionStore(const std::filesystem::path& path)
    : m_file{inPrivateFolder(path), sessionFormat, Database::Access::Write},
      m_lastNumber{m_file.integerOf("SELECT max(number) FROM messages")} {
    m_file.execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
}

SessionStore::~SessionStore() {
    try {
        if (m_writing.valid())
            m_writing.get();
        commit(m_queued);
    } catch (const Error&) { // the run is over, and has had these messages
        return;
    }
}

void SessionStore::replay(const std::function<void(Entry&)>& visit) {
    m_file.transact([&] {
        Statement rows = m_file.prepare("SELECT * FROM messages NOT INDEXED ORDER BY number");
        Statement move = m_file.prepare("UPDATE messages SET part = ? WHERE number = ?");
        while (rows.step()) {
            Entry entry{rows.integer(0),      int(rows.integer(1)), Time{Duration{rows.integer(2)}},
                        rows.integer(3) != 0, rows.text(4),         rows.text(5)};
            visit(entry);
            if (entry.partition != rows.integer(1))
                move.with(std::int64_t{entry.partition}, entry.number).step();
        }
    });
}

std::optional<Time> SessionStore::lastEnd() {
    Statement row = m_file.prepare("SELECT last_end FROM progress");
    return row.step() ? std::optional{Time{Duration{row.integer(0)}}} : std::nullopt;
}

void SessionStore::clear() {
    m_file.execute("DELETE FROM progress; DELETE FROM messages");
}

void SessionStore::release(int partition, std::int64_t number, Time lastEnd) {
    m_queued.released[partition] = number;
    m_queued.lastEnd = lastEnd;
}

std::int64_t SessionStore::add(Entry entry) {
    entry.number = ++m_lastNumber;
    m_queued.bytes += std::ssize(entry.payload) + std::ssize(entry.topic) + std::int64_t{sizeof entry};
    if (m_queued.bytes > mostBytes / 4) {
        m_queued = {};
        throw IoError{"", "the disk is slower than the feed", "name a folder on a faster one in XDG_STATE_HOME"};
    }
    return m_queued.added.emplace_back(std::move(entry)).number;
}

void SessionStore::write(Duration patience) {
    const auto finishesWithin = [&](Duration time) {
        if (m_writing.valid() && m_writing.wait_for(time) == std::future_status::ready)
            m_writing.get();
        return !m_writing.valid();
    };
    if (!finishesWithin({}) || (m_queued.added.empty() && m_queued.released.empty()))
        return;
    m_writing = std::async(std::launch::async, [this, changes = std::exchange(m_queued, {})] { commit(changes); });
    finishesWithin(patience);
}

void SessionStore::commit(const Changes& changes) {
    m_file.transact([&] {
        Statement insert = m_file.prepare("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)");
        for (const Entry& each : changes.added)
            insert
                .with(each.number, std::int64_t{each.partition}, std::int64_t{each.arrival.time_since_epoch().count()},
                      std::int64_t{each.retained}, each.topic, std::as_bytes(std::span{each.payload}))
                .step();
        for (const auto& [partition, number] : changes.released)
            m_file.prepare("DELETE FROM messages WHERE part = ? AND number < ?")
                .with(std::int64_t{partition}, number)
                .step();
        if (!changes.released.empty())
            m_file.prepare("REPLACE INTO progress VALUES (1, ?)")
                .with(std::int64_t{changes.lastEnd.time_since_epoch().count()})
                .step();
        const std::int64_t pages = m_file.integerOf("PRAGMA page_count") - m_file.integerOf("PRAGMA freelist_count");
        if (pages * m_file.integerOf("PRAGMA page_size") > mostBytes)
            m_file.execute(
                "DELETE FROM messages WHERE number <= (SELECT (9 * min(number) + max(number)) / 10 FROM messages)");
    });
}

} // namespace isofield
