#pragma once

#include "engine/io/store/database.h"
#include "engine/model/alert.h"

namespace isofield {

/// An SQLite file that holds alerts, their history, the state of their rules, and the messages that are still to be
/// delivered. Use it on one thread at a time. Every call may throw IoError.
class Journal {
public:
    Journal(const std::string& path, Database::Access access);

    /// One thing that happened to an alert.
    struct Entry {
        /// The entry's number, counted from 1.
        std::int64_t number = 0;
        /// The alert as it stood afterwards.
        Alert alert;
        /// The event: the name of a state, or "acknowledged", "shelved" or "closed".
        std::string what;
        /// When the entry was written, by the wall clock.
        Time written;
        /// The message to send to each target, by the target's key.
        std::map<std::string, std::string> messages{};
    };
    struct Message {
        std::int64_t number = 0;
        std::string body;
    };
    /// An operator's command, queued for the process that keeps the journal.
    struct Order {
        AlertId alert;
        std::string what;
    };

    /// A string that is unique to this journal.
    [[nodiscard]] std::string token();
    /// The alerts in order of id: all of them, or only those for which `Alert::isListed` holds.
    [[nodiscard]] std::vector<Alert> alerts(bool all);
    [[nodiscard]] AlertId lastAlert();
    [[nodiscard]] std::int64_t lastEntry();
    /// The number and the time of the latest entry that changed an alert's state, if there is one.
    [[nodiscard]] std::optional<std::pair<std::int64_t, Time>> lastChangeOf(AlertId id);
    [[nodiscard]] Evidence evidenceOf(const std::string& rule);

    /// Writes the entries and the rules' evidence in one transaction.
    void write(const std::vector<Entry>& entries, const std::map<std::string, const Evidence*>& evidence);

    /// The oldest message that has not been delivered to `target`.
    [[nodiscard]] std::optional<Message> nextFor(const std::string& target);
    void markDelivered(const std::string& target, std::int64_t number);
    [[nodiscard]] std::int64_t undelivered();

    void addOrder(const Order& order);
    [[nodiscard]] std::vector<Order> applyQueuedCommands();

private:
    void writeAlert(const Alert& alert);
    void writeEvidence(const std::string& rule, const Evidence& evidence);
    [[nodiscard]] std::int64_t integerOf(const char* sql);

    std::string m_path;
    Database m_file;
};

} // namespace isofield
