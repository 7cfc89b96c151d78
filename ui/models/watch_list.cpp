#include "ui/models/watch_list.h"

#include "engine/alerts/rule_evaluator.h"
#include "engine/alerts/zones.h"
#include "engine/base/text.h"
#include "ui/models/user_backdrop.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace isofield {
namespace {

std::string usualJournalFor(const QuerySpec& spec) {
    std::vector<std::string> sources = spec.sources();
    for (std::string& source : sources)
        if (std::error_code absent; std::filesystem::exists(source, absent))
            source = std::filesystem::weakly_canonical(source, absent).string();
    const QDir folder{QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/isofield/journals"};
    folder.mkpath(".");
    const QByteArray digest =
        QCryptographicHash::hash(QByteArray::fromStdString(join(sources, "\n")), QCryptographicHash::Sha256);
    return folder.filePath(digest.toHex().first(12) + ".sqlite").toStdString();
}

} // namespace

WatchList WatchList::of(const Project& job, bool live) {
    const Settings settings = parseSettings(job.options);
    WatchList list{alertsOf(settings, job.rules), {}, {}};
    if (live && list.alerts.journal.empty())
        list.alerts.journal = usualJournalFor(job.spec);
    if (!settings.places.empty()) {
        list.places = UserBackdrop::read(settings.places).places;
        if (list.places.empty())
            throw IoError{settings.places, "it holds no points", "give each place as a point with a name"};
    }
    for (const Rule& rule : list.alerts.rules)
        for (Zone& zone : zonesOf(rule))
            list.zones.push_back(std::move(zone));
    return list;
}

} // namespace isofield
