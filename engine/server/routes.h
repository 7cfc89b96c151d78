#pragma once

#include "engine/server/access_policy.h"
#include "engine/server/query_registry.h"

namespace isofield {

/// The routes of docs/server.md. Threads may share them.
class Routes {
public:
    /// `registry` must outlive this, and the replies.
    Routes(QueryRegistry& registry, AccessPolicy access);

    /// Throws nothing but std::bad_alloc.
    [[nodiscard]] HttpReply answer(const HttpRequest& request);

private:
    using Steps = std::span<const std::string>;
    using Maker = std::function<std::string(const Frame&)>;

    [[nodiscard]] HttpReply route(const HttpRequest& request);
    [[nodiscard]] HttpReply routeQuery(const HttpRequest& request, const std::string& id, Steps rest);
    [[nodiscard]] HttpReply add(const HttpRequest& request);
    [[nodiscard]] HttpReply list() const;
    [[nodiscard]] HttpReply describe(const HttpRequest& request, const Registration& registration);
    [[nodiscard]] HttpReply tile(const HttpRequest& request, const Registration& registration, Steps zoomXY);
    [[nodiscard]] HttpReply events(const HttpRequest& request, const RegistrationPtr& registration);
    [[nodiscard]] HttpReply basemap(const HttpRequest& request);
    /// One form of the frame that the request picks.
    [[nodiscard]] HttpReply inForm(const HttpRequest& request, const Registration& registration,
                                   const std::string& form, const char* type, const Maker& make);

    QueryRegistry& m_registry;
    AccessPolicy m_access;
    BlockingExecutor m_encoders;
};

} // namespace isofield
