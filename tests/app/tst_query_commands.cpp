
#include "tests/program.h"
#include "tests/suites.h"
#include "tests/support/scratch_folder.h"

#include <QDir>
#include <QRegularExpression>

namespace isofield::query_commands_suite {

namespace {

QStringList onWeather(const QString& query, const QStringList& more = {}) {
    return QStringList{"run", projectFile("docs/examples/weather.csv"), "--size=40", "--query", query} + more;
}

QJsonValue valueIn(const QJsonObject& line, const char* name) {
    return line["values"].toObject()[name];
}

} // namespace

class TestQueryCommands : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyExampleOfTheManualRuns_data() {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<QString>("text");
        for (const auto& [name, others] :
             {std::pair{"queries", 1}, {"imagery", 0}, {"alerts", 0}, {"projects", 0}}) { // the other is the grammar
            const QString page =
                QString::fromStdString(contentsOf(projectFile(QString{"docs/%1.md"}.arg(name)).toStdString()));
            int count = 0;
            for (const auto& block : QRegularExpression{"```(sql|sh|console|toml)\n(.*?)```",
                                                        QRegularExpression::DotMatchesEverythingOption}
                                         .globalMatch(page))
                QTest::addRow("%s %d", name, ++count) << block.captured(1) << block.captured(2);
            QCOMPARE(2 * (count + others), page.count("```"));
        }
    }
    void everyExampleOfTheManualRuns() {
        QFETCH(QString, kind);
        QFETCH(QString, text);
        const QString command =
            kind == "sql" && text.contains("nir") ? "isofield run demo:satellite --frames 1 --query \"$1\""
            : kind == "sql" ? "isofield run --stream sensors=feed.csv --stream weather=weather.csv --query \"$1\""
            : kind == "toml"
                ? "cd \"$2\" && cp \"$OLDPWD\"/*.csv . && echo \"$1\" >job.isofield && isofield run job.isofield"
            : kind == "sh" ? text
                           : text.section('\n', 0, 0).mid(2);
        const ScratchFolder folder;
        QProcess shell;
        shell.setWorkingDirectory(projectFile("docs/examples"));
        shell.setProcessChannelMode(QProcess::MergedChannels);
        shell.start("sh", {"-c", "PATH=$0:$PATH; " + command, QCoreApplication::applicationDirPath() + "/..", text,
                           QString::fromStdString(folder.path(""))});
        QVERIFY(shell.waitForFinished(300'000));
        const QString printed = shell.readAll();
        QCOMPARE(shell.exitCode(), text.contains("^^^") ? 2 : 0);
        if (kind == "console")
            VERIFY_HAS(printed, text.section('\n', 1));
        else // it must find something
            QVERIFY2(
                printed.contains(QRegularExpression{R"("state":"raised"|"passing":[1-9]|"values":\{"\w+":[^n])"}) &&
                    !printed.contains("warning"),
                qPrintable(printed));
    }

    void severalRastersGetAFolderEachAndNamesStayText() {
        const ScratchFolder folder;
        const QString out = QString::fromStdString(folder.path("out"));
        Program run{onWeather(
            R"(SELECT PREDICATE(ST-IDW(loc, temp), value > 30) AS hot, NEAREST(loc, sky) AS "../""sky" FROM sensors)",
            {"--out", out, "--frames=1"})};
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.lines()[1]["name"].toString(), "../\"sky");
        QCOMPARE(QDir{out}.entryList(QDir::AllEntries | QDir::NoDotAndDotDot), (QStringList{"___\"sky", "hot"}));
        QVERIFY(QFile::exists(out + "/hot/field-000000.tif") && QFile::exists(out + "/hot/regions-000000.geojson"));
    }

    void aQueryFileReadsAsEditorsSaveIt() {
        const ScratchFolder folder;
        const QString query = "-- °C\nSELECT ST-IDW(loc, \"temp (°C)\") > 30 AS hot\nFROM sensors\n",
                      windows = QString{query}.replace("\n", "\r\n");
        Program plain{onWeather(query)};
        QCOMPARE(plain.finish(), 0);
        for (const std::string& bytes : {"\xEF\xBB\xBF" + windows.toStdString(), windows.toLatin1().toStdString(),
                                         QString{query}.replace('\n', '\r').toStdString(),
                                         "\xFF\xFE" + std::string{reinterpret_cast<const char*>(windows.utf16()),
                                                                  2 * std::size_t(windows.size())}}) {
            Program saved{onWeather("").first(3)
                          << "--query-file" << QString::fromStdString(folder.write("hot.sql", bytes))};
            QVERIFY2(saved.finish() == 0, qPrintable(saved.err));
            QCOMPARE(saved.out, plain.out);
        }
    }

    void aLiveStreamAndItsRecordingGiveWhatItsFileDoes() {
        const ScratchFolder folder;
        const QString
            query = "SELECT DELTA(ST-IDW(loc, temp)) > 2 AND NEAREST(loc, TEXT(sky)) = clear AS a, ST-IDW(loc, rh) "
                    "< 40 AS b FROM sensors WINDOW 2h SLIDE 1h WHERE id != s1",
            recording = QString::fromStdString(folder.path("run.db"));
        const QStringList settled{"--size=40",        "--extent=410000,4100000,520000,4200000",
                                  "--crs=EPSG:32654", "--radius=30km",
                                  "--query",          query};
        const auto framesOf = [&](const QStringList& sources) {
            Program run{QStringList{"run"} + sources + settled};
            run.process.write(
                QByteArray::fromStdString(contentsOf(projectFile("docs/examples/weather.csv").toStdString())));
            run.process.closeWriteChannel();
            const int status = run.finish();
            return status == 0 ? QString{run.out}.split('\n').filter(R"("type":"frame")") : QStringList{run.err};
        };
        const QStringList file = framesOf({projectFile("docs/examples/weather.csv")});
        QCOMPARE(file.size(), 16);
        QCOMPARE(framesOf({"-", "--record", recording}), file);
        QCOMPARE(framesOf({recording}), file);
    }

    void eachRunOfARecordingKeepsItsColumnsApart() {
        const ScratchFolder folder;
        const QString recording = QString::fromStdString(folder.path("run.db"));
        const auto valuesOf = [&](const QStringList& words, const QString& column, const QByteArray& row = {}) {
            Program run{
                QStringList{"run", "--radius=5km", "--size=8", "--query",
                            "SELECT VALUE(ST-IDW(loc, " + column + "), POINT(140, 37)) AS v FROM sensors WINDOW 1h"} +
                words};
            run.process.write("id,time,lon,lat,temp,rh\n" + row);
            run.process.closeWriteChannel();
            QStringList values{QString::number(run.finish())};
            for (const QJsonObject& line : run.lines())
                if (line["type"] == "frame")
                    values += QString::number(valueIn(line, "v").toDouble(-1));
            return values.join(' ');
        };
        QCOMPARE(valuesOf({"-", "--record", recording}, "temp", "a,3600,140,37,20,80\n"), "0 20");
        QCOMPARE(valuesOf({"-", "--record", recording, "--value=temp"}, "val", "a,7200,140,37,21,81\n"), "0 21");
        QCOMPARE(valuesOf({"-", "--record", recording, "--value=rh"}, "val", "a,10800,140,37,22,82\n"), "0 82");
        QCOMPARE(valuesOf({recording}, "rh"), "0 82");
        QCOMPARE(valuesOf({recording}, "temp"), "0 20 21");
        QCOMPARE(valuesOf({recording, "--value=temp"}, "val"), "0 20 21");
    }

    void aLiveColumnIsNeverTakenForAString() {
        Program run{{"run", "-", "--query", "SELECT ST-IDW(loc, val) FROM sensors WHERE sky != forecast"}};
        run.process.write("id,time,lon,lat,value,sky,forecast\na,60,140,37,1,fog,fog\n");
        run.process.closeWriteChannel();
        QCOMPARE(run.finish(), 1);
        VERIFY_HAS(run.err, "'forecast' for a string, but it is a column too");
    }

    void windowsOnArrivalCloseWithoutFurtherReadings() {
        Program run{{"run", "-", "--extent=9,49,11,51", "--radius=20km", "--size=16", "--lateness=0s", "--frames=1",
                     "--query",
                     "SELECT VALUE(ST-IDW(loc, temp), POINT(10, 50)) AS t FROM sensors WINDOW 200ms ON ARRIVAL"}};
        const QDateTime before = QDateTime::currentDateTimeUtc();
        run.process.write(R"({"lon":10,"lat":50,"temp":21.5,"battery":3})"
                          "\n");
        QVERIFY2(run.awaits(R"("type":"frame")"), qPrintable(run.err));
        QCOMPARE(run.finish(), 0);
        const QJsonObject frame = run.lines().last(2)[0];
        QCOMPARE(valueIn(frame, "t").toDouble(), 21.5);
        QVERIFY(QDateTime::fromString(frame["end"].toString(), Qt::ISODateWithMs) >= before);
    }

    void aLiveStreamMeetsAFile() {
        Program run{onWeather("SELECT VALUE(NEAREST(n.loc, n.val) - NEAREST(s.loc, s.temp), POINT(140.5, 37.45)) AS "
                              "gap, VALUE(NEAREST(s.loc, s.temp), POINT(140.5, 37.45)) AS there "
                              "FROM news n WINDOW 30min, sensors s WINDOW 1h",
                              {"--stream=news=-"})};
        run.process.write("a,2024-07-01T00:30Z,140.5,37.45,20\na,2024-07-01T01:00Z,140.5,37.45,50\n");
        run.process.closeWriteChannel();
        QVERIFY2(run.finish() == 0, qPrintable(run.err));
        QList<QJsonObject> frames = run.lines();
        frames.removeIf([](const QJsonObject& line) { return line["type"] != "frame"; });
        // The file's own column has its frames before and after the live stream too.
        QCOMPARE(frames.size(), 9);
        frames.removeIf([](const QJsonObject& line) { return !valueIn(line, "gap").isDouble(); });
        QCOMPARE(frames.size(), 2);
        QCOMPARE(valueIn(frames[0], "gap").toDouble(), 1.0);
        QVERIFY(valueIn(frames[1], "there").toDouble() > 19);
        QVERIFY(std::abs(valueIn(frames[1], "gap").toDouble() + valueIn(frames[1], "there").toDouble() - 50) < 1e-4);
    }
};

const bool registered = registerSuite<TestQueryCommands>("query_commands");

} // namespace isofield::query_commands_suite

#include "tst_query_commands.moc"
