#pragma once

#include "engine/io/formats/writers/json.h"
#include "engine/model/alert.h"

namespace isofield {

/// An alert as the JSON object that `isofield run` prints.
[[nodiscard]] JsonObject alertObject(const Alert& alert);

/// A one-line summary of an alert: "PM2.5 at Oak School: raised".
[[nodiscard]] std::string headlineOf(const Alert& alert);

struct MessageStamp {
    std::string id;
    Time sent;
};

/// An alert as a Common Alerting Protocol 1.2 document, which updates or cancels the message `earlier`, if given.
[[nodiscard]] std::string capMessage(const Alert& alert, const MessageStamp& stamp,
                                     const std::optional<MessageStamp>& earlier);

} // namespace isofield
