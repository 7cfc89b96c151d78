#include "ui/models/alert_model.h"

#include "engine/base/text.h"
#include "engine/model/alert_text.h"
#include "ui/models/option_words.h"
#include "ui/models/palette.h"
#include "ui/models/session.h"
#include "ui/models/wording.h"

#include <QFont>

namespace isofield {
namespace {

QString plain(const std::string& text) {
    return QString::fromStdString(printable(text));
}

QString levelOf(const Alert& alert) {
    QString level = severityNames.at(std::size_t(alert.severity));
    level[0] = level[0].toUpper();
    return alert.level.empty() ? level : plain(alert.level);
}

QString numberOf(AlertId id) {
    return "#" + QString::number(std::int64_t(id));
}

bool isUnwatched(const Session& session, const Alert& alert) {
    const auto alertManager = session.monitor.alertManager();
    return alertManager && !session.monitor.isConnecting() && alert.extent && alert.state == AlertState::Raised &&
           alertManager->canClose(alert);
}

} // namespace

AlertModel::AlertModel(Session& session, QObject* parent) : QAbstractTableModel{parent}, m_session{session} {
    connect(&session.layerModel, &LayerModel::drawingChanged, this, &AlertModel::followFrames);
    connect(&session.history, &HistoryModel::presentChanged, this, &AlertModel::followFrames);
    connect(&session.monitor, &MonitorModel::alertsChanged, this, &AlertModel::refresh);
    connect(&session.playback, &PlaybackModel::windowShown, this, &AlertModel::followPlayback);
    connect(&session.document, &Document::opened, this, [this] {
        m_playedUntil = dawnOfTime;
        followPlayback();
    });
    // Shelving runs out.
    auto* timer = new QTimer{this};
    connect(timer, &QTimer::timeout, this, [this] {
        if (std::any_of(m_alerts.begin(), m_alerts.end(),
                        [](const Alert& alert) { return alert.shelvedUntil != Time{}; }))
            refresh();
    });
    timer->start(1000);
}

bool AlertModel::isShelved(const Alert& alert) const {
    return alert.shelvedUntil > m_session.context.clock->utc();
}

std::vector<Alert> AlertModel::present() const {
    const auto alertManager = m_session.monitor.alertManager();
    std::vector<Alert> alerts = alertManager ? alertManager->listed() : std::vector<Alert>{};
    std::sort(alerts.begin(), alerts.end(), isWorse);
    return alerts;
}

void AlertModel::refresh() {
    beginResetModel();
    m_alerts = present();
    endResetModel();
}

void AlertModel::followFrames() {
    if (m_alerts.empty())
        return;
    std::vector<Alert> alerts = present();
    if (!std::ranges::equal(alerts, m_alerts, {}, &Alert::id, &Alert::id))
        return refresh();
    m_alerts = std::move(alerts);
    Q_EMIT dataChanged(index(0, State), index(rowCount() - 1, Detail));
}

/// A live feed's alerts are always of the present, and the badge over the map says when that looks back.
void AlertModel::followPlayback() {
    const DrawingPtr drawing = m_session.document.isLive() ? nullptr : m_session.layerModel.drawing();
    if (drawing && !drawing->frame->sought)
        m_playedUntil = std::max(m_playedUntil, drawing->frame->end);
    const QString later = drawing && drawing->frame->end < m_playedUntil
                              ? showTime(m_playedUntil, m_session.document.scene().zone, m_session.playback.slide())
                              : "";
    if (std::exchange(m_laterTime, later) != later)
        refresh();
}

QString AlertModel::summaryOf(const Alert& alert) const {
    QString severity = severityNames.at(std::size_t(alert.severity));
    severity[0] = severity[0].toUpper();
    QStringList parts{alert.exercise ? "EXERCISE" : "", severity,
                      alert.extent && alert.rule != "alert" ? plain(alert.rule) : "",
                      inWindowWords(plain(sentenceFor(alert, m_session.document.scene().zone))),
                      isUnwatched(m_session, alert) ? "no longer watched" : ""};
    parts.removeAll("");
    return parts.join("  ·  ");
}

QString AlertModel::detailOf(const Alert& alert) const {
    QStringList parts;
    if (isUnwatched(m_session, alert))
        parts += "No rule watches it, so it cannot clear; turn its rule on, or close it";
    else if (!alert.reason.empty())
        parts += inWindowWords(plain(alert.reason));
    else if (alert.state == AlertState::Cleared)
        parts += "Lasted " + showDuration(alert.time - alert.raised);
    else if (alert.settling)
        parts += "Clear for now, and must stay so for a while";
    else if (alert.extent && alert.condition.isSet())
        parts += (plain(alert.quantity) +
                  (alert.condition.passes(alert.extent->peak) ? " " : " not yet clear after being ") +
                  showCondition(alert.condition, alert.unit))
                     .trimmed();
    parts << (alert.past ? "from a backlog" : "") << (alert.isOpen() ? plain(alert.doubt) : "")
          << plain(alert.handledBy + (alert.note.empty() ? "" : ": " + alert.note));
    parts.removeAll("");
    return parts.join("  ·  ");
}

QString AlertModel::textOf(const Alert& alert, Column column) const {
    const TimeZone& zone = m_session.document.scene().zone;
    // Figures that are not of the present must not look as if they were.
    const bool isPresent = alert.state == AlertState::Raised && !alert.settling;
    switch (column) {
    case State:
        return (alert.settling
                    ? "▽ Settling"
                    : std::array{"▲ Raised", "? No data", "✓ Cleared", "Merged"}.at(std::size_t(alert.state))) +
               (isShelved(alert) ? ", shelved to " + QString::fromStdString(zone.format(alert.shelvedUntil, "%H:%M"))
                : alert.acknowledged ? ", seen"
                                     : "");
    case Level: return levelOf(alert);
    case RuleName: return numberOf(alert.id) + "  " + plain(alert.rule);
    case Place: return plain(alert.extent ? alert.place : alert.zone);
    case Peak:
        return alert.extent ? (isPresent ? "" : "was ") + showValue(alert.extent->peak, alert.condition, alert.unit)
                            : "";
    case Area:
        return alert.extent && isPresent && alert.extent->areaKm2 > 0 ? showNumber(alert.extent->areaKm2) + " km²" : "";
    case Since:
        return showTime(
            std::chrono::floor<std::chrono::seconds>(alert.state == AlertState::Raised ? alert.raised : alert.time),
            zone, std::chrono::seconds{1});
    default: return detailOf(alert);
    }
}

QVariant AlertModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const Alert& alert = m_alerts[std::size_t(index.row())];
    if (role == Qt::FontRole)
        return themeFont(12, wantsAttention(alert) ? QFont::Bold : QFont::Normal);
    if (role == Qt::ForegroundRole && (index.column() == State || isShelved(alert)))
        return alert.state == AlertState::Cleared || isShelved(alert) ? theme::mutedText
               : alert.state == AlertState::Raised                    ? theme::problem
                                                                      : theme::doubt;
    if (role == Qt::ToolTipRole && index.column() == Place && alert.extent && std::isfinite(alert.extent->peakLonLat.x))
        return plainTip(showPlace(alert.extent->peakLonLat) +
                        (alert.sensor.empty() ? "" : "\nSensor " + plain(alert.sensor)));
    if (role == Qt::ToolTipRole)
        return "<p>" + (index.column() == Detail ? detailOf(alert) : summaryOf(alert)).toHtmlEscaped() + "</p>";
    if (role == Qt::TextAlignmentRole && index.column() >= Peak && index.column() <= Since)
        return QVariant{((index.column() == Since ? Qt::AlignHCenter : Qt::AlignRight) | Qt::AlignVCenter).toInt()};
    return role == Qt::DisplayRole ? textOf(alert, Column(index.column())) : QVariant{};
}

QVariant AlertModel::headerData(int section, Qt::Orientation orientation, int role) const {
    constexpr std::array<const char*, ColumnCount> names{"State", "Level", "Rule",  "Where",
                                                         "Peak",  "Area",  "Since", "Detail"};
    if (role == Qt::TextAlignmentRole && section >= Peak && section <= Since)
        return QVariant{((section == Since ? Qt::AlignHCenter : Qt::AlignRight) | Qt::AlignVCenter).toInt()};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? names.at(std::size_t(section)) : QVariant{};
}

} // namespace isofield
