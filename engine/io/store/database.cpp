#include "engine/io/store/database.h"

#include "engine/base/platform.h"

#include <sqlite3.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <utility>

namespace isofield {
namespace {

[[noreturn]] void fail(const std::string& path, sqlite3* file) {
    const int code = sqlite3_errcode(file);
    const char* remedy = code == SQLITE_FULL || code == SQLITE_IOERR ? "check that the disk has room and is sound"
                         : code == SQLITE_BUSY                       ? "close the other program that is using the file"
                         : code == SQLITE_CORRUPT                    ? "save what is whole with sqlite3's .recover"
                         : code == SQLITE_NOTADB                     ? "give another name"
                                                 : "check that the folder exists, and that the file is yours to use";
    throw IoError{path, sqlite3_errmsg(file), remedy};
}

} // namespace

Statement::Statement(std::string path, sqlite3_stmt* statement)
    : m_path{std::move(path)}, m_statement{statement, sqlite3_finalize} {}

void Statement::reset() {
    sqlite3_reset(m_statement.get());
}

bool Statement::step() {
    const int result = sqlite3_step(m_statement.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        fail(m_path, sqlite3_db_handle(m_statement.get()));
    return result == SQLITE_ROW;
}

void Statement::bind(int place, std::int64_t value) {
    sqlite3_bind_int64(m_statement.get(), place, value);
}

void Statement::bind(int place, std::optional<std::int64_t> value) {
    value ? sqlite3_bind_int64(m_statement.get(), place, *value) : sqlite3_bind_null(m_statement.get(), place);
}

void Statement::bind(int place, double value) {
    sqlite3_bind_double(m_statement.get(), place, value);
}

void Statement::bind(int place, const std::string& value) {
    sqlite3_bind_text64(m_statement.get(), place, value.data(), value.size(), SQLITE_STATIC, SQLITE_UTF8);
}

void Statement::bind(int place, std::span<const std::byte> value) {
    sqlite3_bind_blob64(m_statement.get(), place, value.empty() ? static_cast<const void*>("") : value.data(),
                        value.size(), SQLITE_STATIC);
}

std::int64_t Statement::integer(int column) const {
    return sqlite3_column_int64(m_statement.get(), column);
}

double Statement::real(int column) const {
    return isNull(column) ? NAN : sqlite3_column_double(m_statement.get(), column);
}

bool Statement::isNull(int column) const {
    return sqlite3_column_type(m_statement.get(), column) == SQLITE_NULL;
}

std::string Statement::text(int column) const {
    const std::span<const std::byte> found = bytes(column);
    return {reinterpret_cast<const char*>(found.data()), found.size()};
}

std::span<const std::byte> Statement::bytes(int column) const {
    const void* data = sqlite3_column_blob(m_statement.get(), column);
    return {static_cast<const std::byte*>(data ? data : ""),
            std::size_t(sqlite3_column_bytes(m_statement.get(), column))};
}

Database::Database(const std::string& path, const FileFormat& format, Access access) : m_path{path} {
    surviveFailedWrites();
    // Even a reader may have to roll back what a killed writer left. SQLite falls back to reading by itself.
    const int flags = SQLITE_OPEN_READWRITE | (access == Access::Write ? SQLITE_OPEN_CREATE : 0);
    sqlite3* file = nullptr;
    std::error_code ignored;
    const int opened = sqlite3_open_v2(path.empty() ? ":memory:" : std::filesystem::absolute(path, ignored).c_str(),
                                       &file, flags, nullptr);
    m_file = {file, sqlite3_close_v2};
    if (opened != SQLITE_OK)
        fail(path, file);
    sqlite3_busy_timeout(file, 3000);
    sqlite3_db_config(file, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(file, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);

    const auto check = [&] {
        if (integerOf("PRAGMA application_id") != format.applicationId)
            throw IoError{path, std::string{"this file is not an isofield "} + format.name, "give another name"};
        if (const std::int64_t version = integerOf("PRAGMA user_version"); version > format.version())
            throw IoError{path,
                          std::string{"this "} + format.name + " has format " + std::to_string(version) +
                              ", and this isofield knows formats up to " + std::to_string(format.version()),
                          "use a newer isofield"};
    };
    if (access == Access::Read) {
        check();
        if (integerOf("PRAGMA user_version") < format.version()) {
            copyToMemory();
            migrate(format);
        }
        return;
    }
    transact([&] {
        if (integerOf("SELECT count(*) FROM sqlite_master") == 0)
            execute(format.schema +
                    ("PRAGMA user_version = 1; PRAGMA application_id = " + std::to_string(format.applicationId)));
        check();
        migrate(format);
    });
}

void Database::migrate(const FileFormat& format) {
    for (auto version = std::max<std::int64_t>(integerOf("PRAGMA user_version"), 1); version < format.version();
         ++version)
        execute(format.migrations[std::size_t(version - 1)] + ("PRAGMA user_version = " + std::to_string(version + 1)));
}

void Database::copyToMemory() {
    sqlite3* memory = nullptr;
    sqlite3_open(":memory:", &memory);
    const auto file = std::exchange(m_file, {memory, sqlite3_close_v2});
    sqlite3_db_config(memory, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(memory, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_backup* backup = sqlite3_backup_init(memory, "main", file.get(), "main");
    const bool isWhole = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    if (sqlite3_backup_finish(backup) != SQLITE_OK || !isWhole)
        fail(m_path, memory);
    m_isCopy = true;
}

bool Database::hasFormat(const std::string& path, const FileFormat& format) {
    std::error_code ignored;
    std::string header(72, '\0');
    if (!std::filesystem::is_regular_file(path, ignored) ||
        !std::ifstream{path, std::ios::binary}.read(header.data(), std::ssize(header)))
        return false;
    std::uint32_t id = 0;
    for (const char byte : header.substr(68))
        id = id << 8 | std::uint8_t(byte);
    return header.starts_with("SQLite format 3") && id == std::uint32_t(format.applicationId);
}

void Database::execute(const std::string& sql) {
    if (sqlite3_exec(m_file.get(), sql.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK)
        fail(m_path, m_file.get());
}

Statement Database::prepare(const char* sql) {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(m_file.get(), sql, -1, &statement, nullptr) != SQLITE_OK)
        fail(m_path, m_file.get());
    return {m_path, statement};
}

void Database::transact(const std::function<void()>& work) {
    execute("BEGIN IMMEDIATE");
    try {
        work();
        execute("COMMIT");
    } catch (...) {
        sqlite3_exec(m_file.get(), "ROLLBACK", nullptr, nullptr, nullptr); // SQLite may have rolled back already
        throw;
    }
}

std::int64_t Database::lastRowId() const {
    return sqlite3_last_insert_rowid(m_file.get());
}

std::int64_t Database::integerOf(const char* sql) {
    Statement statement = prepare(sql);
    return statement.step() ? statement.integer(0) : 0;
}

} // namespace isofield
