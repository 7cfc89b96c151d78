#pragma once

#include "tests/suites.h"
#include "tests/support/manual_clock.h"
#include "tests/support/scratch_folder.h"
#include "ui/main_window.h"
#include "ui/map/map_view.h"
#include "ui/models/session.h"

#include <QApplication>
#include <QComboBox>
#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>

namespace isofield {

/// A real window on a clock that stands still, so that frames come only when a test asks for them.
struct Desk {
    /// Opens the CSV text and waits until its first frame is drawn.
    explicit Desk(const std::string& csv, const Options& options, Preferences preferences = {})
        : window{session, std::move(preferences)} {
        window.show();
        session.document.open(projectOf({folder.write("feed.csv", csv)}, options));
        ready = QTest::qWaitForWindowExposed(&window) &&
                until([&] { return session.layerModel.drawing() && map().isComplete(); });
    }

    template <class Test>
    [[nodiscard]] static bool until(Test test) {
        return QTest::qWaitFor(test, 60'000);
    }
    template <class Widget = QWidget>
    [[nodiscard]] Widget& find(const char* name) const {
        return *window.findChild<Widget*>(name);
    }
    [[nodiscard]] MapView& map() const { return find<MapView>("map"); }
    [[nodiscard]] const Frame& frame() const { return *session.layerModel.drawing()->frame; }
    [[nodiscard]] QString text(const char* label) const { return find<QLabel>(label).text(); }

    void click(const char* name) const {
        QTest::mouseClick(&find(name), Qt::LeftButton, {}, {8, find(name).height() / 2});
    }
    void type(const char* name, const QString& text) const {
        auto& field = find<QLineEdit>(name);
        field.selectAll();
        QTest::keyClick(&field, Qt::Key_Delete);
        QTest::keyClicks(&field, text);
        QTest::keyClick(&field, Qt::Key_Return);
    }
    /// As a shortcut, or else to the widget that has the focus.
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        window.activateWindow();
        QVERIFY(until([&] { return QApplication::activeWindow() == &window; }));
        QTest::keyClick(window.focusWidget(), key, modifiers);
    }
    /// Waits for a dialog of questions, fills in the first lines and accepts. It gives any complaint.
    [[nodiscard]] QString answer(const QStringList& lines) const {
        if (!until([&] { return shown<QDialog>("question") != nullptr; }))
            return "there is no dialog";
        auto* dialog = shown<QDialog>("question");
        const QList<QLineEdit*> fields = dialog->findChildren<QLineEdit*>();
        for (qsizetype i = 0; i < lines.size(); ++i)
            fields.at(i)->setText(lines[i]);
        QTest::keyClick(fields.at(0), Qt::Key_Return);
        return dialog->isVisible() ? dialog->findChild<QLabel*>("questionProblem")->text() : "";
    }
    template <class Widget>
    [[nodiscard]] Widget* shown(const QString& name = {}) const {
        for (Widget* widget : window.findChildren<Widget*>(name))
            if (widget->isVisible())
                return widget;
        return nullptr;
    }
    /// For a look by eye, if ISOFIELD_SHOTS names a folder.
    void shoot(const QString& name, QWidget* widget = nullptr) {
        const QString shots = qEnvironmentVariable("ISOFIELD_SHOTS");
        if (shots.isEmpty())
            return;
        QTest::qWait(600); // for layouts and the timeline
        if (until([&] { return map().isComplete(); }))
            (widget ? widget : &window)->grab().save(shots + "/" + name + ".png");
    }
    /// Steps through a list with the arrow keys.
    void choose(const char* name, const QString& start) const {
        auto& list = find<QComboBox>(name);
        const int wanted = list.findText(start, Qt::MatchStartsWith);
        for (int steps = wanted - list.currentIndex(), left = std::abs(steps); left > 0; --left)
            QTest::keyClick(&list, steps > 0 ? Qt::Key_Down : Qt::Key_Up);
    }

    void drop(const std::string& path) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
        QDragEnterEvent enter{{400, 400}, Qt::CopyAction, &data, Qt::LeftButton, {}};
        QDropEvent release{{400, 400}, Qt::CopyAction, &data, Qt::LeftButton, {}};
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &release);
    }

    /// Waits for one, and gives it a name in the scratch folder.
    [[nodiscard]] bool answerFileDialog(const std::string& name) const {
        const auto open = [&] { return shown<QFileDialog>(); };
        if (!until([&] { return open() != nullptr; }))
            return false;
        auto* field = open()->findChild<QLineEdit*>("fileNameEdit");
        field->setText(QString::fromStdString(folder.path(name)));
        QTest::keyClick(field, Qt::Key_Return);
        return !open();
    }

    [[nodiscard]] QPoint pixelOf(Point point) const { return map().picture().viewport.pixelOf(point).toPoint(); }

    ScratchFolder folder;
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>(false);
    Session session{2, clock};
    MainWindow window;
    bool ready = false;
};

} // namespace isofield
