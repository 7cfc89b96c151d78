#pragma once

#include "tests/sources/watch.h"
#include "tests/support/served.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace isofield {

inline QJsonValue objectIn(const std::string& json) {
    return QJsonDocument::fromJson(QByteArray::fromStdString(json)).object();
}

/// The next event of this type, or null at their end.
inline QJsonValue nextOf(Caller& events, const QString& type = "frame") {
    while (const auto line = events.nextEvent())
        if (QJsonValue event = objectIn(*line); event["type"] == type)
            return event;
    return {};
}

/// Eight hours of a few stations, with several columns and no value of their own.
inline Project weather(std::vector<std::string> queries = {}) {
    return {{{{"weather", {projectFile("docs/examples/weather.csv").toStdString()}}}, std::move(queries)},
            {{"window", "1h"},
             {"radius", "20km"},
             {"crs", "EPSG:32654"},
             {"extent", "420000,4110000,500000,4180000"},
             {"cell", "1km"}}};
}

inline Project satellite() {
    return {{{{"red", {"demo:satellite#red"}}, {"nir", {"demo:satellite#nir"}}, {"mir", {"demo:satellite#mir"}}}}, {}};
}

} // namespace isofield

#define VERIFY_REPLY(reply, code, part)                                                                                \
    do {                                                                                                               \
        const isofield::Caller::Reply given = (reply);                                                                 \
        QVERIFY2(given.status == (code) && given.body.find(part) != std::string::npos,                                 \
                 (std::to_string(given.status) + " " + given.body).c_str());                                           \
    } while (false)
