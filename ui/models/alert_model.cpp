#include "ui/models/alert_model.h"

#include "engine/core/text.h"
#include "engine/output/alert_messages.h"
#include "ui/models/session.h"
#include "ui/theme.h"
#include "ui/wording.h"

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

bool isUnwatched(const Session& session, const Alert& alert) {
    const auto desk = session.desk();
    return desk && !session.isConnecting() && alert.extent && alert.state == AlertState::Raised &&
           desk->canClose(alert);
}

} // namespace

AlertModel::AlertModel(Session& session, QObject* parent) : QAbstractTableModel{parent}, m_session{session} {
    connect(&session, &Session::alertsChanged, this, &AlertModel::refresh);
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
    return alert.shelvedUntil > m_session.clock().utc();
}

void AlertModel::refresh() {
    const auto desk = m_session.desk();
    std::vector<Alert> alerts = desk ? desk->listed() : std::vector<Alert>{};
    const auto rankOf = [&](const Alert& alert) {
        return std::tuple{alert.state != AlertState::Cleared, wantsAttention(alert), alert.severity,
                          alert.extent ? alert.extent->areaKm2 : HUGE_VAL, alert.id};
    };
    std::sort(alerts.begin(), alerts.end(), [&](const Alert& a, const Alert& b) { return rankOf(a) > rankOf(b); });
    beginResetModel();
    m_alerts = std::move(alerts);
    endResetModel();
}

QString AlertModel::summaryOf(const Alert& alert) const {
    return (alert.exercise ? "EXERCISE  ·  " : "") + levelOf(alert) + "  ·  " + plain(headlineOf(alert)) +
           (alert.extent && alert.state == AlertState::Raised
                ? "  ·  " + showValue(alert.extent->peak, {}, alert.unit) + " when raised"
                : "") +
           (isUnwatched(m_session, alert) ? "  ·  no longer watched" : "") +
           (alert.zone.empty() && alert.extent ? "  ·  " + showPlace(alert.extent->peakLonLat) : "") + "  ·  " +
           QString::fromStdString(m_session.scene().zone.format(alert.time, "%H:%M %Z"));
}

QString AlertModel::textOf(const Alert& alert, Column column) const {
    const TimeZone& zone = m_session.scene().zone;
    switch (column) {
    case State:
        return std::array{"▲ Raised", "? No data", "✓ Cleared"}.at(std::size_t(alert.state)) +
               (isShelved(alert) ? ", shelved to " + QString::fromStdString(zone.format(alert.shelvedUntil, "%H:%M"))
                : alert.acknowledged ? ", seen"
                                     : "");
    case Level: return levelOf(alert);
    case RuleName: return plain(alert.rule);
    case Place: return alert.zone.empty() && alert.extent ? showPlace(alert.extent->peakLonLat) : plain(alert.zone);
    case Since: return showTime(std::chrono::floor<std::chrono::seconds>(alert.time), zone, std::chrono::seconds{1});
    default: break;
    }
    if (isUnwatched(m_session, alert))
        return "No rule watches it, so it cannot clear; turn its rule on, or close it";
    if (!alert.reason.empty() || !alert.extent)
        return plain(alert.reason);
    return showValue(alert.extent->peak, {}, alert.unit) + " and " + showNumber(alert.extent->areaKm2) +
           (alert.time == alert.raised ? " km² when raised" : " km² when last raised");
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
    if (role == Qt::ToolTipRole && index.column() == Detail)
        return "<p>" + textOf(alert, Detail).toHtmlEscaped() + "</p>";
    return role == Qt::DisplayRole ? textOf(alert, Column(index.column())) : QVariant{};
}

QVariant AlertModel::headerData(int section, Qt::Orientation orientation, int role) const {
    constexpr std::array<const char*, ColumnCount> names{"State", "Severity", "Rule", "Where", "Since", "Detail"};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? names.at(std::size_t(section)) : QVariant{};
}

} // namespace isofield
