#pragma once

#include "engine/base/errors.h"
#include "engine/base/time.h"

namespace isofield {

/// What clients may ask for. The queries that the server starts with are bound by none of these.
struct ServerLimits {
    std::size_t queries = 256;
    /// Of the rasters that one query holds, and of any one that it works out.
    std::size_t cells = std::size_t{32} << 20;
    /// For one query's operators over time.
    std::size_t historyMegabytes = 256;
    /// By default, `windowFactor` times the server's own.
    std::optional<Duration> window{};
    Duration frameTime = std::chrono::seconds{30};
    /// Open event streams.
    std::size_t clients = 256;

    static constexpr int windowFactor = 24;
    static constexpr std::int64_t windowRows = 1'000'000;
    /// Each replay has a thread, and each way of cutting a live stream costs time for every reading.
    static constexpr std::size_t cuts = 32;
    static constexpr std::size_t liveColumns = 32;
    /// A live feed's own thread applies them to each reading.
    static constexpr std::size_t liveFilterTerms = 1000;
};

/// A request that is turned down.
class Refusal final : public Error {
public:
    /// `limit` names the one that was passed, if any.
    Refusal(int httpStatus, const std::string& cause, const std::string& remedy, const char* limit = nullptr)
        : Error{"", cause, remedy}, m_httpStatus{httpStatus}, m_limit{limit} {}

    [[nodiscard]] int exitStatus() const override { return 2; }
    [[nodiscard]] int httpStatus() const { return m_httpStatus; }
    [[nodiscard]] const char* limit() const { return m_limit; }

private:
    int m_httpStatus;
    const char* m_limit;
};

} // namespace isofield
