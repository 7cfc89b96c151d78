#pragma once

#include <QScrollArea>

namespace isofield {

class FileMenu;
class Preferences;

/// The page that offers the demos, the ways to open one's own sources, and the recent files.
class StartPage final : public QScrollArea {
public:
    /// The preference that says whether the page is shown when no source is given.
    static constexpr const char* wantedKey = "startPage";

    StartPage(FileMenu& files, Preferences& preferences);

protected:
    void showEvent(QShowEvent* event) override;

private:
    FileMenu& m_files;
    Preferences& m_preferences;
};

} // namespace isofield
