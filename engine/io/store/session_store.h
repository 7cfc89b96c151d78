#pragma once

#include "engine/base/time.h"
#include "engine/io/store/database.h"

#include <filesystem>
#include <future>
#include <map>
#include <optional>
#include <vector>

namespace isofield {

/// The format of session stores, which docs/formats.md describes.
extern const FileFormat sessionFormat;

/// Keeps the messages that a broker has delivered and forgotten, for as long as a restart would need them to rebuild
/// its windows. One thread at a time. Calls throw IoError.
class SessionStore {
public:
    /// The oldest messages give way to more than this.
    static constexpr std::int64_t mostBytes = std::int64_t{1} << 30;

    struct Entry {
        std::int64_t number = 0;
        /// The partition that the message has in this run.
        int partition = 0;
        Time arrival{};
        bool retained = false;
        std::string topic;
        std::string payload;
    };

    /// The file of a session, in the user's folder of state.
    [[nodiscard]] static std::filesystem::path pathOf(const std::string& session);

    /// Makes the file and its folder if need be.
    explicit SessionStore(const std::filesystem::path& path);
    ~SessionStore();

    /// Visits the entries in the order of arrival. The visitor sets the partition that each has now.
    void replay(const std::function<void(Entry&)>& visit);
    /// The `lastEnd` of the latest `release` that was written.
    [[nodiscard]] std::optional<Time> lastEnd();
    void clear();
    /// Queues an entry for `write`, and returns the number that it gets.
    std::int64_t add(Entry entry);
    /// Queues the removal of the partition's entries with lower numbers, which only windows that end before `lastEnd`
    /// need.
    void release(int partition, std::int64_t number, Time lastEnd);
    /// Writes what is queued. A disk that takes longer than `patience` holds up no later call until it has caught up.
    void write(Duration patience);

private:
    struct Changes {
        std::vector<Entry> added;
        std::map<int, std::int64_t> released;
        Time lastEnd{};
        std::int64_t bytes = 0;
    };

    void commit(const Changes& changes);

    Database m_file;
    std::int64_t m_lastNumber = 0;
    Changes m_queued;
    std::future<void> m_writing;
};

} // namespace isofield
