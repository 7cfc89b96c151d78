#pragma once

#include "engine/io/formats/writers/json.h"
#include "engine/model/alert.h"

namespace isofield {

/// As `isofield run` prints it.
[[nodiscard]] JsonObject alertObject(const Alert& alert);

/// "PM2.5 at Oak School: raised".
[[nodiscard]] std::string headlineOf(const Alert& alert);

struct MessageStamp {
    std::string id;
    Time sent;
};

/// A Common Alerting Protocol 1.2 document. It updates or cancels `earlier`, if there was such a one.
[[nodiscard]] std::string capMessage(const Alert& alert, const MessageStamp& stamp,
                                     const std::optional<MessageStamp>& earlier);

} // namespace isofield
