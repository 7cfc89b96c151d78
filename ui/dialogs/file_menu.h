#pragma once

#include "engine/plan/settings.h"
#include <QMenu>
#include <optional>

namespace isofield {

class ConnectDialog;
class Preferences;
class Session;
struct Project;

/// The ways to give a session its sources. Files that cannot be read as they stand go to the import dialog.
class FileMenu final : public QMenu {
    Q_OBJECT
public:
    struct Demo {
        std::string source;
        QString title;
        QString summary;
    };
    [[nodiscard]] static std::vector<Demo> demos();

    /// `project` gives what is to be saved.
    FileMenu(Session& session, Preferences& preferences, std::function<Project()> project, QWidget* window);

    void openFiles(const QStringList& paths);
    void openDemo(const std::string& source);
    /// Calls `leave` at once or, while a rule watches a live feed, if the user agrees to end that.
    void leaveWatch(const std::function<void()>& leave);
    /// Where Save writes to, once it is open.
    void setProjectPath(const QString& path) { m_opening = path; }
    /// Of the one that is open, if any.
    [[nodiscard]] const QString& projectPath() const { return m_projectPath; }

Q_SIGNALS:
    void saved(const QString& path);
    void failed(const QString& reason);

private:
    void chooseFiles(bool folder, const std::function<void(const QStringList&)>& take);
    void save(const QString& path);
    void chooseWhereToSave();
    void remember();
    void open(const std::vector<std::string>& sources, const Options& options);
    void openAtOnce(const QStringList& paths);
    void import(const std::vector<std::string>& sources, const Options& options);

    Session& m_session;
    Preferences& m_preferences;
    std::function<Project()> m_project;
    ConnectDialog* m_connect = nullptr;
    QString m_opening;
    QString m_projectPath;
    /// Files that are being opened with no options.
    std::optional<std::vector<std::string>> m_trying;
};

} // namespace isofield
