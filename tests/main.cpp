#include "engine/base/errors.h"
#include "tests/suites.h"

#include <QFileInfo>

#ifdef QT_WIDGETS_LIB
#include "ui/graphics_check.h"
#include "ui/theme.h"

#include <QApplication>
#endif

#ifdef __SANITIZE_THREAD__
#include <sched.h>

// Qt starts a process with a clone that shares memory. ThreadSanitizer takes that for a fork, and from then on takes
// this process for the child. So the child gets memory of its own.
extern "C" int __interceptor_clone(int (*start)(void*), void* stack, int flags, void* argument, ...);
extern "C" int cloneApart(int (*start)(void*), void* stack, int flags, void* argument, int* handle) asm("clone");
int cloneApart(int (*start)(void*), void* stack, int flags, void* argument, int* handle) {
    return __interceptor_clone(start, stack, flags & ~CLONE_VM, argument, handle, nullptr, nullptr);
}
#endif

namespace isofield {

std::map<std::string, std::function<std::unique_ptr<QObject>()>>& suites() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> all;
    return all;
}

QString failureOf(const std::function<void()>& action) {
    try {
        action();
        return {};
    } catch (const std::exception& error) {
        return QString::number(exitStatusOf(error)) + " " + error.what();
    }
}

QString projectFile(const QString& name) {
    return qEnvironmentVariable("ISOFIELD_PROJECT", ".") + "/" + name;
}

QString sharedFile(const QString& name) {
    QString path = qEnvironmentVariable("ISOFIELD_SHARED", "../shared") + "/" + name;
    if (QFileInfo::exists(path))
        return path;
    if (qEnvironmentVariable("CI") == "true")
        qFatal("%s is absent, and CI may not skip the tests that read it", qPrintable(path));
    return {};
}

} // namespace isofield

/// PROGRAM SUITE [Qt Test's arguments]
int main(int argc, char** argv) {
#ifdef QT_WIDGETS_LIB
    isofield::requestOpenGl();
    const QApplication application{argc, argv};
    isofield::applyTheme();
#else
    const QCoreApplication application{argc, argv};
#endif
    const auto suite = isofield::suites().find(argc > 1 ? argv[1] : "");
    if (suite != isofield::suites().end())
        return QTest::qExec(suite->second().get(), argc - 1, argv + 1);
    for (const auto& [name, make] : isofield::suites())
        qInfo("choose a suite: %s", name.c_str());
    return 2;
}
