#include "engine/io/sim/seeded_rng.h"
#include "tests/fuzz/readers.h"
#include "tests/suites.h"

#include <QFile>

namespace isofield::any_bytes_suite {

/// A short, seeded run of what scripts/fuzz.sh does at length. Its finds go among the seeds.
class TestAnyBytes : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void damagedSeedsBreakNoPromise() {
        QFile file{projectFile("tests/fuzz/seeds.txt")};
        QVERIFY(file.open(QFile::ReadOnly));
        SeededRng rng{1};
        for (QByteArray seed : file.readAll().trimmed().split('\n')) {
            seed.replace("\\\\", "\a")
                .replace("\\n", "\n")
                .replace("\\r", "\r")
                .replace("\\t", "\t")
                .replace("\a", "\\");
            for (qsizetype at = 0; (at = seed.indexOf("\\0", at)) >= 0; ++at) // three octal digits follow
                seed.replace(at, 5, QByteArray(1, char(seed.mid(at + 2, 3).toInt(nullptr, 8))));
            for (int round = 0; round < 300; ++round) {
                std::string bytes =
                    std::string{char(round % waysToRead), char(round / waysToRead)} + seed.toStdString();
                for (int changes = round / 60; changes > 0; --changes)
                    bytes[std::size_t(rng.uniform(2, double(bytes.size())))] = char(int(rng.uniform(0, 256)));
                QVERIFY2(failureOf([&] { readAnyBytes(bytes); }).isEmpty(),
                         QByteArray::fromStdString(bytes).toPercentEncoding());
            }
        }
    }
};

const bool registered = registerSuite<TestAnyBytes>("any_bytes");

} // namespace isofield::any_bytes_suite

#include "tst_any_bytes.moc"
