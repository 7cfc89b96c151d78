#pragma once

#include "engine/model/incident.h"

// The bodies of Alertmanager's API, version 2. Alertmanager knows an alert by its labels, and notifies when a new set
// of labels fires or one resolves.
namespace isofield {

/// The labels, as JSON, under which an alert's latest news is to notify. They hold nothing that differs between two
/// monitors of one feed. `monitor` is for an alert about one monitor, and otherwise empty.
[[nodiscard]] std::string alertmanagerLabels(const AlertRecord& record, const std::string& monitor);

/// The alerts of a POST for all label sets of these records. They fire for a year unless they have cleared, so that
/// a monitor which dies resolves none.
[[nodiscard]] std::string alertmanagerAlerts(const std::vector<AlertRecord>& records, Time now);

/// The alert that a monitor has stopped, and the silence that holds it back for as long as the monitor renews it.
struct MonitorDownAlert {
    std::string monitor;
    std::string job;

    [[nodiscard]] std::string alert(Time now, bool isResolved) const;
    /// `id` and `start` are those of the silence to renew, or empty.
    [[nodiscard]] std::string silence(const std::string& id, const std::string& start, Time now, Time end) const;
};

/// A string member of a JSON object; empty if there is none.
[[nodiscard]] std::string textMemberOf(const std::string& json, const char* key);

} // namespace isofield
