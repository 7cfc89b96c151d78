#include "ui/dialogs/file_menu.h"

#include "engine/feeds/sources.h"
#include "engine/imagery/image_source.h"
#include "engine/output/whole_file.h"
#include "engine/sim/scenario.h"
#include "ui/dialogs/connect_dialog.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/models/session.h"
#include "ui/wording.h"
#include <QFileDialog>
#include <utility>

namespace isofield {
namespace {

std::vector<std::string> sourcesOf(const QStringList& paths) {
    std::vector<std::string> sources;
    for (const QString& path : paths)
        sources.push_back((path.endsWith(".toml", Qt::CaseInsensitive) ? "demo:" : "") + path.toStdString());
    return sources;
}

/// Of readings.
bool areFiles(const std::vector<std::string>& sources) {
    return !sources.empty() && !sources[0].starts_with(demoPrefix) && !isImageSource(sources[0], {});
}

} // namespace

FileMenu::FileMenu(Session& session, QWidget* window) : QMenu{"&File", window}, m_session{session} {
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key,
                            const std::function<void()>& act) {
        QAction* action = addAction(text, key, this, act);
        action->setObjectName(name);
        return action;
    };
    const auto openAtOnce = [this](const QStringList& paths) { openFiles(paths); };
    add("open", "&Open…", QKeySequence::Open, [=, this] { chooseFiles(false, openAtOnce); });
    add("openFolder", "Open &folder…", {}, [=, this] { chooseFiles(true, openAtOnce); });
    add("import", "&Import with a preview…", Qt::CTRL | Qt::Key_I,
        [this] { chooseFiles(false, [this](const QStringList& paths) { import(sourcesOf(paths), {}); }); });
    QAction* again = add("reimport", "Change how files are &read…", {},
                         [this] { import(m_session.inquiry().sources(), m_session.options()); });
    again->setEnabled(false);
    add("connect", "&Connect to live sources…", Qt::CTRL | Qt::Key_L, [this] {
        if (!m_connect) { // it keeps what was typed
            m_connect = new ConnectDialog{parentWidget()};
            connect(m_connect, &QDialog::accepted, this, [this] {
                m_trying.reset();
                m_session.open(m_connect->sources(), m_connect->options());
            });
        }
        m_connect->open();
    });
    QMenu* demos = addMenu("Open &demo");
    for (const std::string& name : scenarioNames()) {
        const QString text = QString::fromStdString(name);
        demos->addAction(text.left(1).toUpper() + text.mid(1), this,
                         [this, name] { m_session.open({"demo:" + name}, {}); });
    }
    demos->addAction("Satellite", this, [this] { m_session.open({std::string{satelliteDemo}}, {}); });
    addSeparator();
    QAction* saving = add("save", "&Save project", QKeySequence::Save,
                          [this] { m_projectPath.isEmpty() ? chooseWhereToSave() : save(m_projectPath); });
    QAction* savingAs =
        add("saveAs", "Save project &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { chooseWhereToSave(); });
    for (QAction* action : {saving, savingAs}) {
        action->setEnabled(false);
        connect(&session, &Session::opened, action, [action] { action->setEnabled(true); });
    }
    addSeparator();
    addAction("&Quit", Qt::CTRL | Qt::Key_Q, window, &QWidget::close);

    connect(&session, &Session::opened, this, [this, again] {
        m_trying.reset();
        m_projectPath = std::exchange(m_opening, {});
        again->setEnabled(!m_session.isLive() && m_session.inquiry().streams.size() == 1 &&
                          areFiles(m_session.inquiry().sources()));
    });
    connect(&session, &Session::failed, this, [this] {
        m_opening.clear();
        if (const auto sources = std::exchange(m_trying, {}); sources && areFiles(*sources))
            import(*sources, {});
    });
}

void FileMenu::chooseFiles(bool folder, const std::function<void(const QStringList&)>& take) {
    auto* dialog = new QFileDialog{parentWidget(),
                                   "Open sensor readings or images",
                                   {},
                                   "All files (*);;Tables (*.csv *.tsv *.txt *.xlsx *.gz);;JSON and point layers "
                                   "(*.json *.jsonl *.geojson *.gpkg *.shp);;Images (*.tif *.tiff *.nc *.grib2 *.grb2 "
                                   "*.jp2);;Projects (*.isofield);;Scenarios (*.toml)"};
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::filesSelected, this, take);
    dialog->open();
}

void FileMenu::openFiles(const QStringList& paths) {
    if (paths.size() == 1 && isProject(paths[0].toStdString())) {
        try {
            m_trying.reset();
            m_session.openProject(Project::load(paths[0].toStdString()));
            m_opening = paths[0];
        } catch (const Error& error) {
            Q_EMIT failed(error.what());
        }
        return;
    }
    m_opening.clear();
    m_trying = sourcesOf(paths);
    m_session.open(*m_trying, {});
}

void FileMenu::chooseWhereToSave() {
    auto* dialog = new QFileDialog{parentWidget(), "Save the project", m_projectPath, "Projects (*.isofield)"};
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix("isofield");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& path) { save(isProject(path.toStdString()) ? path : path + ".isofield"); });
    dialog->open();
}

void FileMenu::save(const QString& path) {
    try {
        writeWholeFile(path.toStdString(), m_session.project().text(path.toStdString()));
        m_projectPath = path;
    } catch (const std::exception&) {
        Q_EMIT failed(showFailure(std::current_exception()));
    }
}

void FileMenu::import(const std::vector<std::string>& sources, const Options& options) {
    auto* dialog = new ImportDialog{sources, options, parentWidget()};
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [=, this] {
        Options chosen = dialog->options();
        chosen.erase("record"); // the readings are in it already
        m_session.open(sources, chosen);
    });
    dialog->open();
}

} // namespace isofield
