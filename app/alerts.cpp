#include "app/commands.h"
#include "app/console.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/io/formats/writers/alert_messages.h"
#include "engine/io/store/journal.h"

namespace isofield {
namespace {

std::vector<Journal::Command> commandsOf(const Request& request, const std::vector<AlertRecord>& records) {
    const auto textOf = [&](const char* name, const std::string& usual) {
        return request.own.contains(name) ? request.own.at(name) : usual;
    };
    const std::optional<Duration> span = parseDuration(textOf("for", "1h"));
    if (!span)
        throw UsageError{"--for", inQuotes(textOf("for", "")) + " is no duration", "give one such as 15min or 8h"};
    std::vector<Journal::Command> commands;
    for (const std::string what : {"acknowledge", "shelve", "close"})
        if (const auto id = request.integer(what, 1, INT32_MAX)) {
            if (std::none_of(records.begin(), records.end(), [&](const AlertRecord& each) {
                    return each.alert.id == AlertId{*id} && each.alert.isListed();
                }))
                throw UsageError{"--" + what, "no alert " + std::to_string(*id) + " is listed",
                                 "leave it out to see those that are"};
            commands.push_back({AlertId{*id}, what, {textOf("by", userName()), textOf("note", "")}, *span});
        }
    for (const std::string name : {"by", "note", "for"})
        if (request.own.contains(name) && (name == "for" ? !request.own.contains("shelve") : commands.empty()))
            throw UsageError{"--" + name, "there is no action for this option to apply to",
                             name == "for" ? "give --shelve too" : "give --acknowledge, --shelve or --close too"};
    return commands;
}

std::string entryLine(const Journal::Entry& entry) {
    JsonObject line;
    line.text("type", "entry")
        .count("id", std::uint64_t(entry.alert))
        .text("what", entry.what)
        .text("time", formatTime(entry.time))
        .text("written", formatTime(entry.written));
    for (const auto& [key, text] :
         {std::pair{"text", &entry.text}, {"reason", &entry.reason}, {"by", &entry.by.name}, {"note", &entry.by.note}})
        if (!text->empty())
            line.text(key, *text);
    return line.done() + "\n";
}

} // namespace

int alertsCommand(const Request& request) {
    if (request.operands.size() != 1)
        throw UsageError{"", "this takes one journal", "name the file that --journal was given"};
    const std::string& path = request.operands[0];
    std::optional<FileLock> lock;
    std::optional<Journal> journal{std::in_place, path, Database::Access::Read};
    std::vector<AlertRecord> records = journal->alerts(request.own.contains("all"));

    if (const std::vector<Journal::Command> commands = commandsOf(request, records); !commands.empty()) {
        if (journal->isOutdated()) { // it may not be migrated while an older isofield runs on it
            lock.emplace(path);
            journal.emplace(path, Database::Access::Write);
        }
        for (const Journal::Command& command : commands)
            journal->addCommand(command);
        printError("noted; the run that keeps this journal does it at once, or else the next one does");
    } else if (request.own.contains("history")) {
        for (const Journal::Entry& entry : journal->entries())
            printOutput(entryLine(entry));
    } else {
        std::sort(records.begin(), records.end(),
                  [](const AlertRecord& a, const AlertRecord& b) { return isWorse(a.alert, b.alert); });
        for (const AlertRecord& record : records)
            printOutput(alertObject(record.alert).flag("acknowledged", record.alert.acknowledged).done() + "\n");
    }
    return 0;
}

} // namespace isofield
