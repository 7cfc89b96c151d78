#include "app/commands.h"
#include "app/console.h"
#include "engine/io/formats/writers/alert_messages.h"
#include "engine/io/store/journal.h"

namespace isofield {

int alertsCommand(const Request& request) {
    if (request.operands.size() != 1)
        throw UsageError{"", "this takes one journal", "name the file that --journal was given"};
    Journal journal{request.operands[0], Database::Access::Read};
    const std::vector<Alert> alerts = journal.alerts(request.own.contains("all"));
    bool hasOrders = false;
    for (const std::string what : {"acknowledge", "close"})
        if (const auto id = request.integer(what, 1, INT32_MAX)) {
            if (std::none_of(alerts.begin(), alerts.end(),
                             [&](const Alert& alert) { return alert.id == AlertId{*id} && alert.isListed(); }))
                throw UsageError{"--" + what, "no alert " + std::to_string(*id) + " is listed",
                                 "leave it out to see those that are"};
            journal.addOrder({AlertId{*id}, what});
            hasOrders = true;
        }
    if (hasOrders)
        printError("noted; the run that keeps this journal does it at once, or else the next one does");
    for (const Alert& alert : hasOrders ? std::vector<Alert>{} : alerts)
        printOutput(alertObject(alert).flag("acknowledged", alert.acknowledged).done() + "\n");
    return 0;
}

} // namespace isofield
