#pragma once

#include "engine/io/store/database.h"
#include "engine/model/alert.h"

namespace isofield {

/// Alerts, what their rules remember, all that has happened to them, and the messages that are still to go out, in an
/// SQLite file. One thread at a time. Every call throws IoError.
class Journal {
public:
    Journal(const std::string& path, Database::Access access);

    /// One thing that happened to an alert.
    struct Entry {
        /// Counts from 1.
        std::int64_t number = 0;
        /// As it stood afterwards.
        Alert alert;
        /// A state, or "acknowledged", "shelved" or "closed".
        std::string what;
        /// On the wall clock.
        Time written;
        /// For each target's key, what to send there.
        std::map<std::string, std::string> messages{};
    };
    struct Message {
        std::int64_t number = 0;
        std::string body;
    };
    /// What an operator asks of the program that keeps the journal.
    struct Order {
        AlertId alert;
        std::string what;
    };

    /// Tells this journal from all others.
    [[nodiscard]] std::string token();
    /// Those that are listed or else all, by id.
    [[nodiscard]] std::vector<Alert> alerts(bool all);
    [[nodiscard]] AlertId lastAlert();
    [[nodiscard]] std::int64_t lastEntry();
    /// The number and the time of the latest entry that changed an alert's state, if there is one.
    [[nodiscard]] std::optional<std::pair<std::int64_t, Time>> lastChangeOf(AlertId id);
    [[nodiscard]] Evidence evidenceOf(const std::string& rule);

    /// All of it or none.
    void write(const std::vector<Entry>& entries, const std::map<std::string, const Evidence*>& evidence);

    /// The oldest that a target has yet to get.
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
