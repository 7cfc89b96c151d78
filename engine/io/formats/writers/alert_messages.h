#pragma once

#include "engine/io/formats/writers/json.h"
#include "engine/model/incident.h"

namespace isofield {

/// An alert as the JSON object that `isofield run` prints.
[[nodiscard]] JsonObject alertObject(const Alert& alert);

/// A one-line summary of an alert: "PM2.5 at Oak School: raised".
[[nodiscard]] std::string headlineOf(const Alert& alert);

/// How long a CAP message stands. An alert that stays open must be told again before then.
inline constexpr Duration capLifetime = std::chrono::hours{24};

/// An alert as a Common Alerting Protocol 1.2 document, which updates or cancels the message `earlier`, if given.
[[nodiscard]] std::string capMessage(const Alert& alert, const MessageStamp& stamp,
                                     const std::optional<MessageStamp>& earlier);

} // namespace isofield
