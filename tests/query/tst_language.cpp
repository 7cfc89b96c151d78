#include "engine/base/text.h"
#include "engine/io/formats/writers/json_lines.h"
#include "tests/suites.h"
#include "tests/support/query_job.h"
#include "tests/support/scratch_folder.h"

#include <QDir>

namespace isofield::language_suite {

namespace {

/// tests/query/cases/README describes the files.
struct Case {
    std::string title;
    std::map<std::string, std::string> files;
    Options options;
    QuerySpec spec;
    std::string expected;
};

std::vector<Case> casesIn(const std::string& text) {
    std::vector<Case> cases;
    Case common;
    std::string ignored, *body = &ignored;
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) {
        Case& current = cases.empty() ? common : cases.back();
        const std::size_t space = line.find(' ');
        const std::string word = line.substr(0, space), rest = space == line.npos ? "" : line.substr(space + 1),
                          name = rest.substr(0, rest.find('=')), value = rest.substr(rest.find('=') + 1);
        if (word == "==") {
            cases.emplace_back(common).title = rest;
            body = &cases.back().spec.queries.emplace_back();
        } else if (word == ":query") {
            body = &current.spec.queries.emplace_back();
        } else if (word == ":file") {
            body = &current.files[rest];
        } else if (word == ":stream") {
            current.spec.streams[name] = {value};
        } else if (word == ":param") {
            current.spec.parameters[name] = value;
        } else if (word == ":option") {
            current.options[name] = value;
        } else if (word == ":unset") {
            current.options.erase(name);
        } else if (word == ":gives") {
            body = &current.expected;
        } else if (!line.empty() && !line.starts_with('#')) {
            body->append(body->empty() ? "" : "\n").append(line);
        }
    }
    return cases;
}

std::string lineFor(const Frame& frame) {
    std::string line = TimeZone{}.format(frame.end, "%H:%M");
    if (frame.hasRaster)
        line.append(" ").append(frame.name).append(frame.unit.empty() ? "" : " (" + frame.unit + ")").append(":");
    for (int row = 0; frame.hasRaster && row < frame.field.grid().rows; ++row)
        for (int column = 0; column < frame.field.grid().columns; ++column) {
            const float cell = frame.field.at({column, row});
            const std::string text = std::isnan(cell)        ? "."
                                     : frame.classes.empty() ? formatNumber(roundToDigits(cell, 4))
                                                             : frame.classes.at(std::size_t(cell));
            line.append(column == 0 && row > 0 ? " / " : " ")
                .append(frame.passing.at({column, row}) ? "[" + text + "]" : text);
        }
    const std::string json = frameLine(frame, false), key = "\"values\":";
    if (const std::size_t at = json.find(key); at != json.npos)
        line.append(" ").append(json, at + key.size(), json.size() - at - key.size() - 1);
    return line;
}

std::string outcomeOf(const Case& test, bool optimise) {
    QuerySpec spec = test.spec;
    spec.optimise = optimise;
    try {
        const QueryJob job{spec, test.options};
        std::vector<std::string> lines;
        std::transform(job.warnings.begin(), job.warnings.end(), std::back_inserter(lines),
                       [](const std::string& text) { return "warning: " + text; });
        std::transform(job.frames.begin(), job.frames.end(), std::back_inserter(lines),
                       [](const FramePtr& frame) { return lineFor(*frame); });
        for (const auto& [count, name] : {std::pair{job.rows.filtered, " filtered"},
                                          {job.rows.rejected, " rejected"},
                                          {job.rows.missing, " missing"}})
            if (count > 0)
                lines.push_back(std::to_string(count) + name);
        return join(lines, "\n");
    } catch (const QueryError& error) {
        return join({std::to_string(error.exitStatus()) + " " + error.what(), error.pointer()[0], error.pointer()[1]},
                    "\n");
    } catch (const Error& error) {
        return std::to_string(error.exitStatus()) + " " + error.what();
    }
}

} // namespace

class TestLanguage : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cases_data() {
        QTest::addColumn<Case>("test");
        const QDir folder{projectFile("tests/query/cases")};
        const std::string common = contentsOf(folder.filePath("common").toStdString());
        for (const QString& name : folder.entryList({"*.txt"}))
            for (const Case& test : casesIn(common + contentsOf(folder.filePath(name).toStdString())))
                QTest::addRow("%s: %s", qPrintable(name), test.title.c_str()) << test;
    }

    void cases() {
        QFETCH(Case, test);
        const ScratchFolder folder;
        for (const auto& [name, text] : test.files)
            folder.write(name, text + "\n");
        const QString before = QDir::currentPath();
        QVERIFY(QDir::setCurrent(QString::fromStdString(folder.path(""))));
        const std::string optimised = outcomeOf(test, true), plain = outcomeOf(test, false);
        QDir::setCurrent(before);
        QVERIFY(!test.expected.empty());
        QVERIFY2(optimised == test.expected, ("it gives:\n" + optimised + "\n").c_str());
        QVERIFY2(plain == test.expected, ("without the optimiser it gives:\n" + plain + "\n").c_str());
    }
};

const bool registered = registerSuite<TestLanguage>("language");

} // namespace isofield::language_suite

#include "tst_language.moc"
#include <sstream>
