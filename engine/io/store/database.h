#pragma once

#include "engine/base/errors.h"

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace isofield {

/// One SQL statement. What is bound must stay alive until it has run. Every call throws IoError.
class Statement {
public:
    /// Binds the parameters in their order, from the start of the statement.
    template <class... Values>
    Statement& with(const Values&... values) {
        reset();
        int place = 0;
        (bind(++place, values), ...);
        return *this;
    }
    /// Runs on to the next row; false if there is none.
    bool step();
    /// Lets go of the file.
    void reset();

    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] std::string text(int column) const;
    /// Valid until the next step.
    [[nodiscard]] std::span<const std::byte> bytes(int column) const;

private:
    friend class Database;
    Statement(std::string path, sqlite3_stmt* statement);

    void bind(int place, std::int64_t value);
    void bind(int place, const std::string& value);
    void bind(int place, std::span<const std::byte> value);

    std::string m_path;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_statement;
};

/// What marks a file as one of ours.
struct FileFormat {
    /// For messages: "recording".
    const char* name;
    std::int32_t applicationId;
    int version;
    const char* schema;
};

/// An SQLite file of one of our formats, for one thread at a time. Every call throws IoError.
///
/// It keeps SQLite's rollback journal, so that at rest the data is in one file that can be copied.
class Database {
public:
    enum class Access { Read, Write };

    /// To write, it makes the file if need be. It refuses any other file, and a newer version of the format.
    /// With no path, it is in memory.
    Database(const std::string& path, const FileFormat& format, Access access);

    /// Looks only at the first bytes.
    [[nodiscard]] static bool hasFormat(const std::string& path, const FileFormat& format);

    void execute(const std::string& sql);
    [[nodiscard]] Statement prepare(const char* sql);
    /// All that `work` writes is kept, or nothing is.
    void transact(const std::function<void()>& work);
    [[nodiscard]] std::int64_t lastRowId() const;

private:
    [[nodiscard]] std::int64_t integerOf(const char* sql);

    std::string m_path;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_file{nullptr, nullptr};
};

} // namespace isofield
