#pragma once

#include "engine/io/net/transport.h"
#include "engine/io/store/session_store.h"
#include "engine/sources/live/source_log.h"

#include <utility>

namespace isofield {

/// Lets a source whose broker forgets what it has delivered rebuild its open windows after a restart. A fault of the
/// disk is a warning, and costs only that.
class LastingSession {
public:
    /// `log` must outlive the session.
    LastingSession(std::string name, SourceLog& log) : m_name{std::move(name)}, m_log{log} {}

    /// The first call delivers the messages that an earlier run has left, unless the broker has forgotten that run.
    void open(const Inbox::Session& session, Inbox& inbox, const std::function<void(const Message&)>& deliver) {
        if (std::exchange(m_isOpen, true))
            return;
        attempt([&] {
            m_store.emplace(SessionStore::pathOf(m_name));
            if (!session.wasKept)
                m_store->clear();
            if (const std::optional<Time> lastEnd = m_store->lastEnd())
                inbox.resume(*lastEnd);
            m_store->replay([&](SessionStore::Entry& entry) {
                Message message{.payload = entry.payload,
                                .topic = entry.topic,
                                .retained = entry.retained,
                                .stamp = entry.arrival,
                                .nextOffset = entry.number + 1};
                session.recall(message);
                entry.partition = message.partition.value_or(0);
                deliver(message);
            });
        });
    }

    /// Returns the message with the offset that `secure` takes once the message has been used.
    [[nodiscard]] Message add(Message message, Time arrival) {
        if (m_store)
            attempt([&] {
                message.nextOffset = 1 + m_store->add({0, message.partition.value_or(0), arrival, message.retained,
                                                       std::string{message.topic}, std::string{message.payload}});
            });
        return message;
    }

    void secure(const Inbox::Wishes& wishes) {
        if (!m_store)
            return;
        for (const auto& [partition, offset] : wishes.used)
            m_store->release(partition, offset, wishes.lastEnd);
        attempt([&] { m_store->write(std::chrono::milliseconds{250}); });
    }

private:
    template <class Work>
    void attempt(Work work) {
        try {
            work();
        } catch (const IoError& error) {
            m_log.explain("session", std::string{"a restart would lose the open windows' readings: "} + error.what());
        }
    }

    std::string m_name;
    SourceLog& m_log;
    bool m_isOpen = false;
    std::optional<SessionStore> m_store;
};

} // namespace isofield
