#pragma once

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTest>
#include <csignal>

namespace isofield {

/// The built isofield, run as a user runs it.
class Program {
public:
    /// `environment` holds NAME=VALUE pairs, or NAME alone to unset one.
    explicit Program(const QStringList& arguments, const QStringList& environment = {"DISPLAY"}) {
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        for (const QString& entry : environment)
            entry.contains('=') ? variables.insert(entry.section('=', 0, 0), entry.section('=', 1))
                                : variables.remove(entry);
        process.setProcessEnvironment(variables);
        process.start(QCoreApplication::applicationDirPath() + "/../isofield", arguments);
    }

    /// Reads on until `text` has been printed on either stream. False if it ends or hangs first.
    bool awaits(const QString& text) {
        const auto seen = [&] {
            out += process.readAllStandardOutput();
            err += process.readAllStandardError();
            return out.contains(text.toUtf8()) || err.contains(text);
        };
        return QTest::qWaitFor([&] { return seen() || process.state() == QProcess::NotRunning; }, 60'000) && seen();
    }

    void signal(int number) const { kill(pid_t(process.processId()), number); }

    /// The exit status, or -1 for a crash or a hang.
    int finish() {
        const bool ended = process.waitForFinished(300'000);
        out += process.readAllStandardOutput();
        err += process.readAllStandardError();
        return ended && process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1;
    }

    [[nodiscard]] QList<QJsonObject> lines() const {
        QList<QJsonObject> objects;
        for (const QByteArray& line : out.trimmed().split('\n'))
            objects += QJsonDocument::fromJson(line).object();
        return objects;
    }

    QProcess process;
    QByteArray out;
    QString err;
};

} // namespace isofield
