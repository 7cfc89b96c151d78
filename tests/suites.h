#pragma once

#include <QTest>

#include <functional>
#include <map>
#include <string>

/// Makes a failed QCOMPARE show both strings.
template <>
inline char* QTest::toString(const std::string& text) {
    return qstrdup(text.c_str());
}

namespace isofield {

/// By the name of their file, without "tst_" and ".cpp".
std::map<std::string, std::function<std::unique_ptr<QObject>()>>& suites();

template <class Suite>
bool registerSuite(const char* name) {
    return suites().emplace(name, [] { return std::make_unique<Suite>(); }).second;
}

/// What `action` throws, with its exit status in front: "2 --radius: …". Empty if it throws nothing.
QString failureOf(const std::function<void()>& action);

/// A path under the project's own folder.
QString projectFile(const QString& name);

/// A path under the shared folder of real data; empty where that is absent. In CI, an absent path fails the suite.
QString sharedFile(const QString& name);

} // namespace isofield

#define VERIFY_HAS(text, part) QVERIFY2(QString{text}.contains(part), qPrintable(text))
