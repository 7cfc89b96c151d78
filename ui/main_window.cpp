#include "ui/main_window.h"

#include "engine/sim/scenario.h"
#include "ui/compare/compare_view.h"
#include "ui/map/legend.h"
#include "ui/map/map_view.h"
#include "ui/models/session.h"
#include "ui/panels/headline.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/plan_controls.h"
#include "ui/panels/status_line.h"
#include "ui/panels/style_controls.h"
#include "ui/panels/transport_bar.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QGridLayout>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QToolButton>

#include <utility>

namespace isofield {
namespace {

QStringList localFilesIn(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths += url.toLocalFile();
    return paths;
}

QWidget* sidebarOf(std::initializer_list<QWidget*> panels) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout{column};
    layout->setContentsMargins(14, 2, 14, 12);
    for (QWidget* panel : panels)
        layout->addWidget(panel);
    layout->addStretch();
    auto* area = new QScrollArea;
    area->setObjectName("controls");
    area->setWidget(column);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFixedWidth(264);
    return area;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : m_session{session}, m_map{new MapView}, m_compare{new CompareView{session}},
      m_comparing{new QAction{"&Compare algorithms", this}} {
    auto* notices = new NoticeBar{session};
    auto* style = new StyleControls;
    auto* transport = new TransportBar{session};
    auto* status = new StatusLine{session};
    auto* legend = new Legend{m_map};
    auto* overlays = new QVBoxLayout{m_map};
    overlays->setContentsMargins(12, 12, 12, 12);
    overlays->addWidget(new Headline{session, m_map}, 1, Qt::AlignTop | Qt::AlignLeft);
    overlays->addWidget(legend, 0, Qt::AlignLeft);
    m_map->setCoveredLeft(336);

    setCentralWidget(new QWidget);
    auto* layout = new QGridLayout{centralWidget()};
    layout->setContentsMargins({});
    layout->setSpacing(0);
    auto* compare = new QToolButton;
    compare->setObjectName("compare");
    compare->setDefaultAction(m_comparing);
    compare->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_comparing->setCheckable(true);
    m_comparing->setShortcut(Qt::CTRL | Qt::Key_K);
    layout->addWidget(sidebarOf({new PlanControls{session}, style, compare}), 0, 0, 2, 1);
    layout->addWidget(notices, 0, 1);
    layout->addWidget(m_map, 1, 1);
    layout->addWidget(m_compare, 1, 1);
    m_compare->hide();
    layout->addWidget(transport, 2, 0, 1, 2);
    layout->setRowStretch(1, 1);
    setStatusBar(status);
    addMenus(transport->actions());
    setAcceptDrops(true);
    resize(QSize{1360, 860}.boundedTo(screen()->availableSize()));
    m_map->setObjectName("map");
    m_map->setFocus();

    connect(&session, &Session::opened, this, [this, style] {
        const Scene& scene = m_session.scene();
        setWindowTitle(QString::fromStdString(scene.title) + (scene.simulated ? " (simulated)" : "") + " – isofield");
        const auto shared = std::make_shared<const Scene>(scene);
        m_map->setScene(shared);
        m_compare->setScene(shared);
        style->forgetFeed();
    });
    connect(&session, &Session::drawingChanged, this, &MainWindow::showFrames);
    connect(&session, &Session::playbackChanged, style, [this, style] { style->setPlaying(m_session.isPlaying()); });
    connect(style, &StyleControls::changed, this, [this](const MapStyle& chosen) {
        m_style = chosen;
        m_map->setMapStyle(chosen);
        m_compare->setMapStyle(chosen);
        updateStudy();
    });
    connect(m_comparing, &QAction::toggled, this, [this](bool on) {
        m_map->setVisible(!on);
        m_compare->setVisible(on);
        updateStudy();
        showFrames();
    });
    connect(m_compare, &CompareView::variantsChanged, this, &MainWindow::updateStudy);
    connect(m_compare, &CompareView::changed, this, [=](const MapPicture& picture, const QString& readout) {
        style->describe(picture);
        status->showReadout(readout);
    });
    connect(m_compare, &CompareView::failed, notices, &NoticeBar::showFailure, Qt::QueuedConnection);
    connect(m_map, &MapView::failed, notices, &NoticeBar::showFailure, Qt::QueuedConnection);
    connect(m_map, &MapView::changed, this, [=, this] {
        if (m_comparing->isChecked())
            return;
        const MapPicture& picture = m_map->picture();
        const Frame* frame = picture.drawing ? picture.drawing->frame.get() : nullptr;
        legend->describe(picture, frame ? m_session.scene().levels : std::vector<double>{},
                         frame && frame->trace && canMissCells(frame->trace->algorithm));
        style->describe(picture);
        status->showReadout(m_map->readout());
        whenDrawn(std::exchange(m_whenDrawn, {}));
    });
}

/// For a moment after a switch, the frames are still those of the other view, and are not shown.
void MainWindow::showFrames() {
    const bool single = !m_comparing->isChecked() && m_session.drawings().size() == 1;
    m_map->setDrawing(single ? m_session.drawing() : nullptr);
    if (m_comparing->isChecked())
        m_compare->showFrames();
}

void MainWindow::updateStudy() {
    m_session.setStudy({m_comparing->isChecked() ? m_compare->variants() : std::vector<Options>{}, m_style.needs()});
}

MapView& MainWindow::leadingMap() const {
    return m_comparing->isChecked() ? m_compare->firstMap() : *m_map;
}

void MainWindow::whenDrawn(std::function<void()> action) {
    if (action && m_map->isComplete())
        QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
    else
        m_whenDrawn = std::move(action);
}

void MainWindow::addMenus(const QList<QAction*>& playback) {
    QMenu* file = menuBar()->addMenu("&File");
    file->addAction("&Open…", QKeySequence::Open, this,
                    [this] {
                        auto* dialog = new QFileDialog{this,
                                                       "Open sensor readings",
                                                       {},
                                                       "Tables (*.csv *.tsv *.txt);;Scenarios (*.toml);;All files (*)"};
                        dialog->setFileMode(QFileDialog::ExistingFiles);
                        dialog->setAttribute(Qt::WA_DeleteOnClose);
                        connect(dialog, &QFileDialog::filesSelected, this, &MainWindow::openFiles);
                        dialog->open();
                    })
        ->setObjectName("open");
    QMenu* demos = file->addMenu("Open &demo");
    for (const std::string& name : scenarioNames()) {
        const QString text = QString::fromStdString(name);
        demos->addAction(text.left(1).toUpper() + text.mid(1), this,
                         [this, name] { m_session.open({"demo:" + name}, {}); });
    }
    file->addSeparator();
    file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* view = menuBar()->addMenu("&View");
    const auto zoomBy = [this](double factor) {
        return [this, factor] { leadingMap().zoom(factor, leadingMap().rect().center()); };
    };
    view->addAction("Zoom &in", this, zoomBy(1.5))->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    view->addAction("Zoom &out", Qt::Key_Minus, this, zoomBy(1 / 1.5));
    view->addAction("&Whole map", Qt::Key_0, this, [this] { leadingMap().fit(); });
    view->addSeparator();
    view->addAction(m_comparing);

    menuBar()->addMenu("&Playback")->addActions(playback);
}

void MainWindow::openFiles(const QStringList& paths) {
    std::vector<std::string> sources;
    for (const QString& path : paths)
        sources.push_back((path.endsWith(".toml", Qt::CaseInsensitive) ? "demo:" : "") + path.toStdString());
    m_session.open(sources, {});
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFilesIn(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    openFiles(localFilesIn(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace isofield
