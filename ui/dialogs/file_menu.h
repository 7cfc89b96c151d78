#pragma once

#include "engine/plan/settings.h"
#include <QMenu>
#include <optional>

namespace isofield {

class ConnectDialog;
class Session;

/// The ways to give a session its sources. Files that cannot be read as they stand go to the import dialog.
class FileMenu final : public QMenu {
public:
    FileMenu(Session& session, QWidget* window);

    void openFiles(const QStringList& paths);

private:
    void chooseFiles(bool folder, const std::function<void(const QStringList&)>& take);
    void import(const std::vector<std::string>& sources, const Options& options);

    Session& m_session;
    ConnectDialog* m_connect = nullptr;
    /// Files that are being opened with no options.
    std::optional<std::vector<std::string>> m_trying;
};

} // namespace isofield
