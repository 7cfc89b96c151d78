#include "ui/models/alert_model.h"

#include "engine/base/text.h"
#include "engine/io/formats/writers/alert_messages.h"
#include "ui/models/gazetteer.h"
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
    return level;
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

AlertModel::AlertModel(Session& session, QObject* parent)
    : QAbstractTableModel{parent}, m_session{session}, m_gazetteer{new Gazetteer{session, this}} {
    connect(m_gazetteer, &Gazetteer::changed, this, &AlertModel::refresh);
    connect(&session.layerModel, &LayerModel::drawingChanged, this, &AlertModel::followFrames);
    connect(&session.history, &HistoryModel::presentChanged, this, &AlertModel::followFrames);
    connect(&session.monitor, &MonitorModel::alertsChanged, this, &AlertModel::refresh);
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

void AlertModel::refresh() {
    const auto alertManager = m_session.monitor.alertManager();
    std::vector<Alert> alerts = alertManager ? alertManager->listed() : std::vector<Alert>{};
    m_standings = alertManager ? alertManager->standings() : decltype(m_standings){};
    m_places = alerts.empty() ? std::vector<Town>{} : m_gazetteer->places();
    const auto rankOf = [&](const Alert& alert) {
        const RuleEvaluator::Standing* standing = standingOf(alert);
        return std::tuple{alert.state != AlertState::Cleared,
                          wantsAttention(alert),
                          alert.severity,
                          !standing || standing->host == AlertId::None,
                          alert.extent ? alert.extent->areaKm2 : HUGE_VAL,
                          alert.id};
    };
    std::sort(alerts.begin(), alerts.end(), [&](const Alert& a, const Alert& b) { return rankOf(a) > rankOf(b); });
    beginResetModel();
    m_alerts = std::move(alerts);
    endResetModel();
}

/// The rows keep their order, since an operator may be about to click one.
void AlertModel::followFrames() {
    const auto alertManager = m_session.monitor.alertManager();
    if (!alertManager || m_alerts.empty())
        return;
    m_standings = alertManager->standings();
    Q_EMIT dataChanged(index(0, Place), index(rowCount() - 1, Detail));
}

const RuleEvaluator::Standing* AlertModel::standingOf(const Alert& alert) const {
    const auto found = m_standings.find(alert.id);
    return found == m_standings.end() || alert.state != AlertState::Raised ? nullptr : &found->second;
}

std::optional<Alert::Extent> AlertModel::extentOf(const Alert& alert) const {
    const RuleEvaluator::Standing* standing = standingOf(alert);
    return standing ? standing->extent : alert.extent;
}

QString AlertModel::placeOf(const Alert& alert, bool brief) const {
    const std::optional<Alert::Extent> extent = extentOf(alert);
    if (!alert.zone.empty() || !extent)
        return plain(alert.zone);
    const QString named = showWhereabouts(extent->peakLonLat, m_places), exact = showPlace(extent->peakLonLat);
    return named.isEmpty() ? exact : brief ? named : named + ", " + exact;
}

QString AlertModel::summaryOf(const Alert& alert) const {
    QStringList parts{alert.exercise ? "EXERCISE" : "", levelOf(alert), plain(headlineOf(alert))};
    if (const RuleEvaluator::Standing* standing = standingOf(alert); standing && standing->condition.isSet()) {
        const QString what = showMeasurand(standing->quantity, alert.unit) + (standing->passes ? " " : " was ") +
                             showCondition(standing->condition, alert.unit);
        parts += what.trimmed() + ", latest peak " + showValue(standing->extent.peak, standing->condition, {});
    } else if (alert.extent && alert.state == AlertState::Raised) {
        parts += showValue(alert.extent->peak, {}, alert.unit) + " when raised";
    }
    parts << (isUnwatched(m_session, alert) ? "no longer watched" : "")
          << (alert.zone.empty() ? placeOf(alert, true) : "")
          << QString::fromStdString(m_session.document.scene().zone.format(alert.time, "%H:%M %Z"));
    parts.removeAll("");
    return parts.join("  ·  ");
}

QString AlertModel::detailOf(const Alert& alert) const {
    if (isUnwatched(m_session, alert))
        return "No rule watches it, so it cannot clear; turn its rule on, or close it";
    if (!alert.reason.empty() || !alert.extent)
        return plain(alert.reason);
    const RuleEvaluator::Standing* standing = standingOf(alert);
    const auto figures = [&](const Alert::Extent& extent) {
        return showValue(extent.peak, standing ? standing->condition : Condition{}, alert.unit) + " and " +
               showNumber(extent.areaKm2) + " km²";
    };
    if (alert.state == AlertState::Cleared)
        return "Raised at " + QString::fromStdString(m_session.document.scene().zone.format(alert.raised, "%H:%M")) +
               ", for " + showDuration(alert.time - alert.raised) + "; " + figures(*alert.extent) + " then";
    const QString when = alert.time == alert.raised ? " when raised" : " when last raised";
    if (!standing)
        return figures(*alert.extent) + when;
    const QString earlier = "; " + showValue(alert.extent->peak, standing->condition, {}) + when;
    if (standing->host != AlertId::None)
        return "Merged into " + numberOf(standing->host) + earlier;
    if (!standing->passes)
        return "Not yet clear, at " + showValue(standing->extent.peak, standing->condition, alert.unit) + earlier;
    return "Latest: " + figures(standing->extent) + (standing->extent.peak == alert.extent->peak ? "" : earlier);
}

QString AlertModel::textOf(const Alert& alert, Column column) const {
    const TimeZone& zone = m_session.document.scene().zone;
    switch (column) {
    case State:
        return std::array{"▲ Raised", "? No data", "✓ Cleared"}.at(std::size_t(alert.state)) +
               (isShelved(alert) ? ", shelved to " + QString::fromStdString(zone.format(alert.shelvedUntil, "%H:%M"))
                : alert.acknowledged ? ", seen"
                                     : "");
    case Level: return levelOf(alert);
    case RuleName: return numberOf(alert.id) + "  " + plain(alert.rule);
    case Place: return placeOf(alert, true);
    case Since: return showTime(std::chrono::floor<std::chrono::seconds>(alert.time), zone, std::chrono::seconds{1});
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
    if (role == Qt::ToolTipRole && (index.column() == Detail || index.column() == Place))
        return "<p>" + (index.column() == Place ? placeOf(alert, false) : detailOf(alert)).toHtmlEscaped() + "</p>";
    return role == Qt::DisplayRole ? textOf(alert, Column(index.column())) : QVariant{};
}

QVariant AlertModel::headerData(int section, Qt::Orientation orientation, int role) const {
    constexpr std::array<const char*, ColumnCount> names{"State", "Severity", "Rule", "Where", "Since", "Detail"};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? names.at(std::size_t(section)) : QVariant{};
}

} // namespace isofield
