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

#include "engine/core/text.h"
#include "ui/console/alert_banner.h"
#include "ui/console/alert_panel.h"
#include "ui/console/region_panel.h"
#include "ui/console/track_marks.h"
#include "ui/dialogs/file_menu.h"
#include "ui/map/card_layout.h"
#include "ui/map/image_legend.h"
#include "ui/map/map_marks.h"
#include "ui/models/alert_model.h"
#include "ui/models/probe.h"
#include "ui/panels/exclusion_list.h"
#include "ui/panels/layer_controls.h"
#include "ui/panels/silence_banner.h"
#include "ui/panels/sources_panel.h"
#include "ui/probe/probe_card.h"
#include "ui/query/layer_list.h"
#include "ui/query/query_panel.h"
#include "ui/theme.h"
#include "ui/wording.h"
#include <QFileDialog>
#include <QTabBar>
#include <QTabWidget>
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

QWidget* buttonsFor(std::initializer_list<std::pair<const char*, QAction*>> actions) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout{row};
    layout->setContentsMargins(14, 0, 14, 10);
    for (const auto& [name, action] : actions) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setDefaultAction(action);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        layout->addWidget(button);
    }
    return row;
}

/// The panels scroll, and the foot stays in sight.
QWidget* sidebarOf(std::initializer_list<QWidget*> panels, QWidget* foot) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout{column};
    layout->setContentsMargins(14, 2, 14, 4);
    for (QWidget* panel : panels)
        layout->addWidget(panel);
    layout->addStretch();
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidget(column);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* sidebar = new QFrame;
    sidebar->setObjectName("controls");
    sidebar->setFixedWidth(264);
    auto* parts = new QVBoxLayout{sidebar};
    parts->setContentsMargins({});
    parts->setSpacing(0);
    parts->addWidget(area, 1);
    parts->addWidget(foot);
    return sidebar;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : m_session{session}, m_map{new MapView}, m_compare{new CompareView{session}},
      m_comparing{new QAction{"&Compare algorithms", this}}, m_querying{new QAction{"&Query", this}},
      m_listing{new QAction{"&Regions and alerts", this}}, m_tracking{new QAction{"&Tracks", this}},
      m_files{new FileMenu{session, this}} {
    auto* exclusions = new ExclusionList{session};
    auto* notices = new NoticeBar{session};
    auto* style = new StyleControls;
    auto* transport = new TransportBar{session};
    auto* status = new StatusLine{session};
    auto* legend = new Legend{m_map};
    auto* imageLegend = new ImageLegend{m_map};
    auto* probe = new Probe{session, this};
    auto* queries = new QueryPanel{session};
    new MapMarks{*m_map, session, *probe};
    auto* cards = new CardLayout{m_map};
    cards->addWidget(new Headline{session, m_map});
    cards->addWidget(imageLegend);
    cards->addWidget(legend);
    cards->addWidget(new ProbeCard{*probe, session, *m_map});
    m_map->setCoveredLeft(336);

    setCentralWidget(new QWidget);
    auto* layout = new QGridLayout{centralWidget()};
    layout->setContentsMargins({});
    layout->setSpacing(0);
    m_comparing->setCheckable(true);
    m_comparing->setShortcut(Qt::CTRL | Qt::Key_K);
    layout->addWidget(
        sidebarOf({new LayerList{session}, new LayerControls{session}, exclusions, new PlanControls{session}, style},
                  buttonsFor({{"query", m_querying}, {"compare", m_comparing}})),
        0, 0, 7, 1);
    layout->addWidget(new SilenceBanner{session}, 0, 1);
    layout->addWidget(notices, 2, 1);
    layout->addWidget(m_map, 3, 1);
    layout->addWidget(m_compare, 3, 1);
    m_compare->hide();
    layout->addWidget(queries, 5, 1);
    layout->addWidget(transport, 7, 0, 1, 2);
    layout->addWidget(new SourcesPanel{session}, 6, 1);
    layout->setRowStretch(3, 1);
    setStatusBar(status);
    addQueryTools(queries);
    addConsole(*layout);
    addMenus(transport->actions(), *notices);
    setAcceptDrops(true);
    resize(QSize{1360, 860}.boundedTo(screen()->availableSize()));
    m_map->setObjectName("map");
    m_map->setFocus();

    connect(&session, &Session::opened, this, [this, style] {
        const Scene& scene = m_session.scene();
        setWindowTitle(QString::fromStdString(scene.title) + (scene.simulated ? " (simulated)" : "") + " – isofield");
        const auto shared = sceneWithBackdrops();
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
    connect(&session, &Session::planChanged, style,
            [this, style] { style->setVisible(m_session.sensorStream().has_value()); });
    connect(m_map, &MapView::boxDragged, this, [this](const Box& box) {
        m_session.setFocus(Area{box, m_session.plan().grid().crs});
    });
    connect(m_map, &MapView::clicked, probe, &Probe::pin);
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
    connect(m_files, &FileMenu::failed, notices, &NoticeBar::showFailure);
    connect(m_map, &MapView::failed, notices, &NoticeBar::showFailure, Qt::QueuedConnection);
    connect(m_map, &MapView::changed, this, [=, this] {
        if (m_comparing->isChecked())
            return;
        const MapPicture& picture = m_map->picture();
        const Frame* frame = picture.drawing ? picture.drawing->frame.get() : nullptr;
        legend->describe(
            picture, frame && frame->basis && frame->basis->direct ? m_session.scene().levels : std::vector<double>{},
            frame && frame->trace && canMissCells(frame->trace->algorithm));
        imageLegend->describe(picture.underlay, m_session.scene().zone, !frame);
        style->describe(picture);
        status->showReadout(m_map->readout());
        whenDrawn(std::exchange(m_whenDrawn, {}));
    });
}

void MainWindow::addQueryTools(QWidget* panel) {
    panel->hide();
    m_querying->setCheckable(true);
    m_querying->setShortcut(Qt::CTRL | Qt::Key_E);
    m_querying->setToolTip("Show the query that the controls stand for, and go on from there (Ctrl+E)");
    connect(m_querying, &QAction::toggled, this, [this, panel](bool on) {
        panel->setVisible(on);
        (on ? panel : m_map)->setFocus();
    });
    connect(&m_session, &Session::planChanged, this, [this] {
        const bool plain = m_session.inquiry().queries.empty();
        m_comparing->setChecked(plain && m_comparing->isChecked());
        m_comparing->setEnabled(plain);
        m_comparing->setToolTip(plain ? ""
                                      : "Algorithms are compared on the controls' map alone; remove the queries first");
    });
    connect(&m_session, &Session::queriesRefused, this, [this] { m_querying->setChecked(true); });
}

void MainWindow::addConsole(QGridLayout& layout) {
    auto* alerts = new AlertModel{m_session, this};
    auto* banner = new AlertBanner{m_session, *alerts};
    auto* tabs = new QTabWidget;
    tabs->setObjectName("console");
    tabs->setDocumentMode(true);
    tabs->tabBar()->setDrawBase(false);
    tabs->setFixedHeight(212);
    tabs->addTab(new RegionPanel{m_session, *m_map}, "Regions");
    tabs->addTab(new AlertPanel{m_session, *alerts, *m_map}, "Alerts");
    layout.addWidget(banner, 1, 1);
    layout.addWidget(tabs, 4, 1);
    tabs->hide();

    for (const auto& [action, name, key] :
         {std::tuple{m_listing, "listing", Qt::Key_R}, {m_tracking, "tracking", Qt::Key_T}}) {
        action->setObjectName(name);
        action->setCheckable(true);
        action->setShortcut(Qt::CTRL | key);
    }
    connect(m_listing, &QAction::toggled, tabs, &QWidget::setVisible);
    auto* tracks = new TrackMarks{*m_map, m_session};
    connect(m_tracking, &QAction::toggled, tracks, &TrackMarks::setTracksShown);
    const auto showAlerts = [this, tabs] {
        tabs->setCurrentIndex(1);
        m_listing->setChecked(true);
    };
    connect(banner, &AlertBanner::listWanted, this, showAlerts);
    connect(&m_session, &Session::opened, this, [this, showAlerts] {
        if (!m_session.watchList().alerts.rules.empty())
            showAlerts();
    });
    connect(alerts, &QAbstractItemModel::modelReset, tabs, [tabs, alerts] {
        const auto up = std::count_if(alerts->alerts().begin(), alerts->alerts().end(),
                                      [](const Alert& alert) { return alert.state != AlertState::Cleared; });
        tabs->setTabText(1, up > 0 ? "Alerts  ▲ " + showNumber(double(up)) : "Alerts");
    });
}

/// For a moment after a switch, the frames are still those of the other view, and are not shown.
void MainWindow::showFrames() {
    const LayerSet& layers = m_session.layers();
    const bool single = !m_comparing->isChecked() && (m_session.drawings().size() == 1 || layers.hasImages());
    const Layer* field = single ? layers.field() : nullptr;
    std::vector<OutlinedLayer> others;
    MapView::Images images;
    for (std::size_t i = 0; single && i < layers.all().size(); ++i) {
        const Layer& layer = layers.all()[i];
        const FramePtr frame = layer.drawing ? layer.drawing->frame : nullptr;
        if (&layer != field && layer.outlined && frame)
            others.push_back({layer.drawing, theme::layerColour(i), layer.title()});
        if (layer.isImage && layer.outlined && (frame || layer.arriving))
            images.layers.push_back({frame, layer.arriving, layers.lookOf(layer), layer.title()});
        if (layer.isImage && i == layers.shownIndex())
            images.pointed = frame;
    }
    for (auto backdrop = m_backdrops.rbegin(); backdrop != m_backdrops.rend(); ++backdrop)
        if (backdrop->picture)
            images.layers.push_back({backdrop->picture});
    if (layers.hasImages())
        images.map = m_session.plan().grid();
    if (field)
        images.fieldOpacity = layers.hasImages() || images.layers.empty() ? *layers.lookOf(*field).opacity : 0.75;
    m_map->setImages(std::move(images));
    m_map->setDrawing(field ? field->drawing : nullptr, std::move(others));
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

std::shared_ptr<const Scene> MainWindow::sceneWithBackdrops() const {
    Scene scene = m_session.scene();
    const WatchList& watched = m_session.watchList();
    scene.places = watched.places;
    for (const Zone& zone : watched.zones) {
        Box bounds;
        for (const auto& rings : zone.shapes) {
            scene.lines.insert(scene.lines.end(), rings.begin(), rings.end());
            for (const Point point : rings.at(0))
                bounds.include(point);
        }
        scene.places.push_back({printable(zone.name), bounds.centre()});
    }
    for (const UserBackdrop& backdrop : m_backdrops) {
        scene.lines.insert(scene.lines.end(), backdrop.lines.begin(), backdrop.lines.end());
        scene.places.insert(scene.places.end(), backdrop.places.begin(), backdrop.places.end());
    }
    return std::make_shared<const Scene>(std::move(scene));
}

void MainWindow::setProjectPath(const std::string& path) {
    m_files->setProjectPath(QString::fromStdString(path));
}

void MainWindow::addBackdrop(const std::string& path) {
    m_backdrops.push_back(UserBackdrop::read(path));
    showBackdrops();
}

void MainWindow::showBackdrops() {
    if (!m_session.isOpen())
        return;
    m_map->changeScene(sceneWithBackdrops());
    showFrames();
}

void MainWindow::addBackdropActions(QMenu& menu, NoticeBar& notices) {
    const auto load = [this, &notices](const QString& path) {
        m_background.run([this, &notices, path] {
            try {
                m_background.deliver([this, backdrop = UserBackdrop::read(path.toStdString())] {
                    m_backdrops.push_back(backdrop);
                    showBackdrops();
                });
            } catch (const std::exception&) {
                m_background.deliver(
                    [&notices, reason = showFailure(std::current_exception())] { notices.showFailure(reason); });
            }
        });
    };
    menu.addAction("Add a &backdrop…", this,
                   [this, load] {
                       auto* dialog = new QFileDialog{this, "Add a vector or raster file as a backdrop"};
                       dialog->setFileMode(QFileDialog::ExistingFile);
                       dialog->setAttribute(Qt::WA_DeleteOnClose);
                       connect(dialog, &QFileDialog::fileSelected, this, load);
                       dialog->open();
                   })
        ->setObjectName("addBackdrop");
    QAction* clear = menu.addAction("&Remove the backdrops", this, [this] {
        m_backdrops.clear();
        showBackdrops();
    });
    clear->setObjectName("removeBackdrops");
    connect(&menu, &QMenu::aboutToShow, clear, [this, clear] { clear->setEnabled(!m_backdrops.empty()); });
}

void MainWindow::addMenus(const QList<QAction*>& playback, NoticeBar& notices) {
    menuBar()->addMenu(m_files);

    QMenu* view = menuBar()->addMenu("&View");
    const auto zoomBy = [this](double factor) {
        return [this, factor] { leadingMap().zoom(factor, leadingMap().rect().center()); };
    };
    view->addAction("Zoom &in", this, zoomBy(1.5))->setShortcuts({Qt::Key_Plus, Qt::Key_Equal});
    view->addAction("Zoom &out", Qt::Key_Minus, this, zoomBy(1 / 1.5));
    view->addAction("&Whole map", Qt::Key_0, this, [this] { leadingMap().fit(); });
    view->addSeparator();
    view->addAction(m_listing);
    view->addAction(m_tracking);
    view->addAction(m_querying);
    view->addAction(m_comparing);
    view->addSeparator();
    addBackdropActions(*view, notices);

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
