#pragma once

#include "engine/model/frame.h"

#include <QImage>
#include <QStringList>

class QAbstractItemModel;

namespace isofield {

class Session;

/// A snapshot of what the window shows, kept while the user picks a file for it.
struct Situation {
    /// A table as it is shown, with its headings first.
    using Table = QList<QStringList>;

    static constexpr const char* trialCaution = "The settings are a trial, and not those of the live map.";

    /// Takes the snapshot. `map` is the map's picture, with the legend and the time. The shown layer must have a frame.
    [[nodiscard]] static Situation of(const Session& session, const QAbstractItemModel& alerts, QImage map);
    [[nodiscard]] std::string caution() const { return cautions.join(' ').toStdString(); }

    FramePtr frame;
    QImage map;
    QString title;
    QString time;
    /// When the snapshot was taken, by the wall clock.
    QString taken;
    /// What a reader must know before all else, such as that the data is simulated.
    QStringList cautions;
    QString findings;
    QString method;
    Table regions;
    Table alerts;
    bool hasRules = false;
};

/// The regions as CSV, of which a spreadsheet takes nothing for a formula.
[[nodiscard]] std::string regionsCsv(const Situation& situation);

} // namespace isofield
