#include "ui/main_window.h"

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

#include <QGridLayout>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QToolButton>

#include "ui/dialogs/file_menu.h"
#include "ui/panels/exclusion_list.h"
#include "ui/panels/silence_banner.h"
#include "ui/panels/sources_panel.h"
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
      m_comparing{new QAction{"&Compare algorithms", this}}, m_files{new FileMenu{session, this}} {
    auto* exclusions = new ExclusionList{session};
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
    layout->addWidget(sidebarOf({exclusions, new PlanControls{session}, style, compare}), 0, 0, 4, 1);
    layout->addWidget(new SilenceBanner{session}, 0, 1);
    layout->addWidget(notices, 1, 1);
    layout->addWidget(m_map, 2, 1);
    layout->addWidget(m_compare, 2, 1);
    m_compare->hide();
    layout->addWidget(transport, 4, 0, 1, 2);
    layout->addWidget(new SourcesPanel{session}, 3, 1);
    layout->setRowStretch(2, 1);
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
    connect(style, &StyleControls::changed, this, &MainWindow::applyStyle);
    connect(&session, &Session::liveChanged, this, [this] {
        if (m_style.greyed != m_session.silentSince().has_value())
            applyStyle(m_style);
    });
    connect(m_map, &MapView::sensorClicked, exclusions, &ExclusionList::offerToExclude);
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

void MainWindow::applyStyle(const MapStyle& style) {
    m_style = style;
    m_style.greyed = m_session.silentSince().has_value();
    m_map->setMapStyle(m_style);
    m_compare->setMapStyle(m_style);
    updateStudy();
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
    menuBar()->addMenu(m_files);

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

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFilesIn(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    m_files->openFiles(localFilesIn(*event->mimeData()));
    event->acceptProposedAction();
}

} // namespace isofield
