#include "ui/export/report.h"

#include "ui/models/wording.h"
#include "ui/theme.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <numeric>

namespace isofield {
namespace {

// Lengths are in points. Paper is light in either theme.
constexpr double pageMargin = 40, across = 595 - 2 * pageMargin, foot = 842 - pageMargin - 26, rowHeight = 13;
constexpr QColor black{20, 24, 32}, grey{88, 96, 110}, rule{200, 205, 214}, red{163, 40, 30};

/// The report's font, without shaping: alternate glyphs would be lost to whoever searches or copies the text.
QFont paperFont(int size, QFont::Weight weight) {
    QFont font = themeFont(size, weight);
    font.setStyleStrategy(QFont::PreferNoShaping);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

/// Fills a page from the top down. All text is plain.
class Page {
public:
    explicit Page(QPainter& painter) : m_painter{painter} {}

    void text(const QString& words, int size, QFont::Weight weight, const QColor& colour, int mostLines = 2) {
        m_painter.setFont(paperFont(size, weight));
        m_painter.setPen(colour);
        QRectF used;
        const QRectF room{pageMargin, top, across, m_painter.fontMetrics().lineSpacing() * double(mostLines)};
        m_painter.drawText(room, Qt::TextWordWrap, words, &used);
        top += std::min(used.height(), room.height()) + 2;
    }

    void picture(const QImage& image, double tallest) {
        const QSizeF size = QSizeF{image.size()}.scaled(across, tallest, Qt::KeepAspectRatio);
        m_painter.drawImage(QRectF{{pageMargin + (across - size.width()) / 2, top + 4}, size}, image);
        top += size.height() + 8;
    }

    /// Draws a table in at most `room` lines. A column beyond `shares` gets a line of its own under each row.
    void table(const QString& title, const Situation::Table& rows, std::initializer_list<double> shares, qsizetype room,
               const QString& ifEmpty) {
        top += 8;
        text(title, 11, QFont::DemiBold, black);
        if (rows.size() == 1)
            return text(ifEmpty, 9, QFont::Normal, grey);
        const qsizetype lines = rows[0].size() > qsizetype(shares.size()) ? 2 : 1;
        const qsizetype shown = 1 + (rows.size() - 1) * lines <= room ? rows.size() : 1 + (room - 2) / lines;
        const double unit = across / std::accumulate(shares.begin(), shares.end(), 0.0);
        for (qsizetype row = 0; row < shown; ++row, top += rowHeight) {
            m_painter.setFont(paperFont(8, row == 0 ? QFont::DemiBold : QFont::Normal));
            m_painter.setPen(row == 0 ? grey : black);
            double left = pageMargin;
            for (qsizetype column = 0; const double share : shares) {
                m_painter.drawText(
                    QRectF{left, top, share * unit, rowHeight}, Qt::AlignVCenter,
                    m_painter.fontMetrics().elidedText(rows[row][column++], Qt::ElideRight, int(share * unit) - 4));
                left += share * unit;
            }
            if (lines > 1 && row > 0) {
                top += rowHeight;
                m_painter.setPen(grey);
                m_painter.drawText(QRectF{pageMargin, top - 2, across, rowHeight}, Qt::AlignVCenter,
                                   m_painter.fontMetrics().elidedText(rows[row].back(), Qt::ElideRight, int(across)));
            }
            m_painter.setPen({rule, 0.4});
            m_painter.drawLine(QLineF{pageMargin, top + rowHeight, pageMargin + across, top + rowHeight});
        }
        if (shown < rows.size())
            text("and " + showNumber(double(rows.size() - shown)) + " more", 8, QFont::DemiBold, black);
    }

    double top = pageMargin;

private:
    QPainter& m_painter;
};

} // namespace

QByteArray situationReport(const Situation& situation) {
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter writer{&bytes};
    writer.setPageSize(QPageSize{QPageSize::A4});
    writer.setPageMargins({});
    writer.setResolution(72);
    writer.setCreator("isofield");
    writer.setTitle("Situation report");
    QPainter painter{&writer};
    painter.setRenderHint(QPainter::LosslessImageRendering);
    Page page{painter};
    page.text("SITUATION REPORT", 9, QFont::DemiBold, grey);
    page.text(situation.title, 17, QFont::DemiBold, black, 1);
    page.text(situation.time, 12, QFont::Normal, black);
    if (!situation.cautions.empty())
        page.text(situation.cautions.join(' '), 10, QFont::DemiBold, red, 3);
    if (!situation.findings.isEmpty())
        page.text(situation.findings, 12, QFont::DemiBold, black, 4);
    page.picture(situation.map, 350);
    page.text(situation.method, 8, QFont::Normal, grey);

    // Each table gets what the other leaves, and at least half.
    const auto rows = qsizetype((foot - page.top - 2 * 26) / rowHeight);
    const qsizetype forAlerts = std::max(
        std::min(2 * situation.alerts.size() - 1, std::max(rows / 2, rows - situation.regions.size())), qsizetype{2});
    page.table("Alerts, as of " + situation.taken, situation.alerts, {11, 12, 20, 24, 14, 11, 24}, forAlerts,
               situation.hasRules ? "No alert is open, and none waits to be acknowledged."
                                  : "No rule is on, so no alert can be raised.");
    page.table("Regions", situation.regions, {4, 13, 13, 10, 13, 11, 14, 34}, rows - forAlerts,
               situation.frame->hasPredicate() ? "No region is listed." : "The layer has no threshold.");
    page.top = foot;
    page.text(
        "The map is an estimate, and cannot show a peak that nothing measured. Hatching means no data, which does not "
        "mean safe. Only large towns and the places that were given are known. Made by isofield on " +
            situation.taken + ".",
        8, QFont::Normal, grey);
    painter.end();
    return bytes.data();
}

} // namespace isofield
