#pragma once

#include "engine/base/errors.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace isofield {

/// One SQL statement. Bound values must stay alive until it has run. Every call may throw IoError.
class Statement {
public:
    /// Resets the statement, and binds its parameters in order.
    template <class... Values>
    Statement& with(const Values&... values) {
        reset();
        int place = 0;
        (bind(++place, values), ...);
        return *this;
    }
    /// Advances to the next row, or returns false if there is none.
    bool step();
    /// Resets the statement, which releases its lock on the file.
    void reset();

    [[nodiscard]] std::int64_t integer(int column) const;
    /// NaN for NULL, which is also how a NaN is stored.
    [[nodiscard]] double real(int column) const;
    [[nodiscard]] bool isNull(int column) const;
    [[nodiscard]] std::string text(int column) const;
    /// A column's bytes, which stay valid until the next step.
    [[nodiscard]] std::span<const std::byte> bytes(int column) const;

private:
    friend class Database;
    Statement(std::string path, sqlite3_stmt* statement);

    void bind(int place, std::int64_t value);
    void bind(int place, std::optional<std::int64_t> value);
    void bind(int place, double value);
    void bind(int place, const std::string& value);
    void bind(int place, std::span<const std::byte> value);

    std::string m_path;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
};

/// Identifies one of isofield's SQLite formats, and gives its schema.
struct FileFormat {
    /// The format's name in messages, such as "recording".
    const char* name;
    std::int32_t applicationId;
    /// The schema of format 1.
    const char* schema;
    /// The statements that turn each format into the next.
    std::span<const char* const> migrations{};

    [[nodiscard]] int version() const { return 1 + int(migrations.size()); }
};

/// An SQLite file of one of our formats, for one thread at a time. Every call may throw IoError.
///
/// At rest, all data is in one file that can be copied.
class Database {
public:
    enum class Access { Read, Write };

    /// Opens the file, creating it if need be for writing. Refuses a file of another format or of a newer version. An
    /// older version is migrated: for writing in place, and for reading in a copy in memory. An empty path gives a
    /// database in memory.
    Database(const std::string& path, const FileFormat& format, Access access);

    /// Whether a file has this format, judging only by its first bytes.
    [[nodiscard]] static bool hasFormat(const std::string& path, const FileFormat& format);

    /// The database is a migrated copy of its file.
    [[nodiscard]] bool isCopy() const { return m_isCopy; }

    void execute(const std::string& sql);
    [[nodiscard]] Statement prepare(const char* sql);
    /// Runs `work` in a transaction: all that it writes is kept, or nothing is.
    void transact(const std::function<void()>& work);
    [[nodiscard]] std::int64_t lastRowId() const;
    /// The first column of the first row, or 0.
    [[nodiscard]] std::int64_t integerOf(const char* sql);

private:
    void migrate(const FileFormat& format);
    void copyToMemory();

    std::string m_path;
    bool m_isCopy = false;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_file{nullptr, nullptr};
};

} // namespace isofield
