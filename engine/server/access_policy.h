#pragma once

#include "engine/server/http.h"

namespace isofield {

/// Decides whom the server answers. Threads may share one.
class AccessPolicy {
public:
    static constexpr std::size_t shortestToken = 16;

    /// `address` is the numeric one that is listened on. `token` may be empty on loopback. `origins` are the other
    /// sites whose pages are answered. Throws UsageError.
    AccessPolicy(const std::string& address, std::string token, const std::vector<std::string>& origins);

    [[nodiscard]] bool isOnLoopback() const { return m_isOnLoopback; }

    /// Any page that a user has open can call a server on their machine, also under a name of its own site's. This
    /// throws Refusal for those calls.
    void checkSite(const HttpRequest& request) const;
    /// Throws Refusal.
    void checkToken(const HttpRequest& request) const;
    /// Adds the headers that say what browsers may do with it.
    void seal(HttpReply& reply, const HttpRequest& request) const;

private:
    [[nodiscard]] bool allows(const std::string& origin) const;

    bool m_isOnLoopback;
    std::string m_token;
    std::vector<std::string> m_origins;
};

} // namespace isofield
