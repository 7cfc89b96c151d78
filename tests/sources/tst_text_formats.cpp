#include "engine/base/text.h"
#include "engine/sources/live/decoder.h"
#include "tests/suites.h"
#include "tests/support/csv_job.h"

#include <QStringEncoder>
#include <zlib.h>

#include <numeric>

namespace isofield::text_formats_suite {

namespace {

/// A format's text for some readings of one sensor, a minute apart. In a template, %1 is the id, %2 the time and %3 the
/// value.
struct Form {
    const char* name;
    QString top;
    QString row;
    QString between{};
    QString bottom{};
};

const QString object = R"({"id":"%1","time":"%2","lon":10.5,"lat":50.25,"value":%3})";
const QString alignedRow = "%1  %2  10.5   50.25  %3\n";

const std::vector<Form> forms{
    {"commas", "id,time,lon,lat,value\n", "%1,%2,10.5,50.25,%3\n"},
    {"semicolons and CRLF", "id;time;lon;lat;value\r\n", "%1;%2;10,5;50,25;%3\r\n"},
    {"tabs and CR", "id\ttime\tlon\tlat\tvalue\r", "%1\t%2\t10.5\t50.25\t%3\r"},
    {"bars and units", "id|time|lon|lat|value\n|UTC|°|°|µg/m³\n", "%1|%2|10.5|50.25|%3\n"},
    {"header in a comment", "# id,time,lat,lon,value\n", "%1,%2,50.25,10.5,%3\n"},
    {"aligned", "id      time                  lon    lat    value\n", alignedRow},
    {"aligned with a rule", "id      time                  lon    lat    value\n------  ----  ---\n", alignedRow},
    {"single spaces", "# id time lon lat value\n", "%1 %2 10.5 50.25 %3\n"},
    {"JSON Lines", "", object + "\n"},
    {"JSON list", "[\n", object, ",\n", "\n]\n"},
    {"JSON list without lines of its own", "[", object, ",\n", "]\n"},
    {"indented JSON", "", QString{object}.replace("{", "{\n  ").replace(",", ",\n  ").replace("}", "\n}\n")},
    {"bGeigie", "# NEW LOG\n", "$BNRDD,%1,%2,%3,55,1000,A,5015.0000,N,01030.0000,E,12.0,A,1.0,1"},
};

const QStringList encodings{"UTF-8",    "UTF-8 BOM",    "UTF-16LE", "UTF-16LE BOM", "UTF-16BE",     "UTF-16BE BOM",
                            "UTF-32LE", "UTF-32LE BOM", "UTF-32BE", "UTF-32BE BOM", "Windows-1252", "gzip"};

std::string gzipped(std::string bytes) {
    z_stream stream{};
    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = uInt(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = uInt(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string encoded(const QString& text, const QString& encoding) {
    if (encoding == "gzip")
        return gzipped(text.toStdString());
    if (encoding == "Windows-1252")
        return QString{text}.replace("Š", QChar{0x8A}).replace("€", QChar{0x80}).toLatin1().toStdString();
    QStringEncoder encoder{encoding.section(' ', 0, 0).toUtf8().constData()};
    return QByteArray{encoder((encoding.endsWith("BOM") ? QString{QChar{0xFEFF}} : "") + text)}.toStdString();
}

struct Sample {
    QString text;
    std::string readings;
};

/// Only the last sensor's name goes beyond ASCII.
Sample sampleOf(const Form& form, int rows, const QString& lastId = "Zürich") {
    const bool bGeigie = form.row.startsWith('$');
    Sample sample{form.top, ""};
    for (int i = 0; i < rows; ++i) {
        const QString id = bGeigie ? "102" : i + 1 < rows ? "Berlin" : lastId;
        const auto time = QString::fromStdString(formatTime(Time{std::chrono::minutes{20'000'000 + i}}));
        QString row = form.row.arg(id, time, QString::number((i % 9 + 1) * (bGeigie ? 334 : 1)));
        if (const QByteArray body = row.mid(1).toUtf8(); bGeigie)
            row += "*" + QString::number(std::accumulate(body.begin(), body.end(), 0, std::bit_xor{}), 16) + "\n";
        sample.text += (i > 0 ? form.between : "") + row;
        sample.readings += QString{"%1 %2 10.5 50.25 %3\n"}.arg(id, time).arg(i % 9 + 1).toStdString();
    }
    sample.text += form.bottom;
    return sample;
}

struct Live {
    explicit Live(const ReadOptions& options = {})
        : decoder{{"source", options, nullptr, names, [](const Notice&) {}}} {}

    void stream(std::string_view bytes, std::size_t step = SIZE_MAX / 2) {
        for (std::size_t at = 0; at < bytes.size(); at += step)
            decoder.addBytes({}, bytes.substr(at, step), rows);
    }
    void end() { decoder.endChannel({}, ChannelEnd::Whole, rows); }

    [[nodiscard]] std::string readings() const {
        std::string text;
        for (std::size_t i = 0; i < rows.readings.size(); ++i)
            text += describeReading(rows.readings[i], names);
        return text;
    }

    SensorNames names;
    ParsedRows rows;
    Decoder decoder;
};

void compareAllPaths(const std::string& bytes, const std::string& readings, std::initializer_list<std::size_t> steps) {
    const RowCounts counts{.used = std::uint64_t(std::count(readings.begin(), readings.end(), '\n'))};
    const CsvJob file{{bytes}};
    QCOMPARE(file.described(), readings);
    QCOMPARE(file.feed->rows({}), counts);
    for (const std::size_t step : steps) {
        Live live;
        live.stream(bytes, step);
        live.end();
        QCOMPARE(live.readings(), readings);
        QCOMPARE(live.rows.counts, counts);
    }
    Live live;
    live.decoder.addMessage({bytes}, live.rows);
    QCOMPARE(live.readings(), readings);
    QCOMPARE(live.rows.counts, counts);
}

void addEveryFormAndEncoding() {
    QTest::addColumn<std::size_t>("form");
    QTest::addColumn<QString>("encoding");
    for (std::size_t form = 0; form < forms.size(); ++form)
        for (const QString& encoding : encodings)
            QTest::addRow("%s in %s", forms[form].name, qPrintable(encoding)) << form << encoding;
}

} // namespace

class TestTextFormats : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void filesStreamsAndMessagesAgree_data() { addEveryFormAndEncoding(); }
    void filesStreamsAndMessagesAgree() {
        QFETCH(std::size_t, form);
        QFETCH(QString, encoding);
        const Sample sample = sampleOf(forms[form], 60);
        compareAllPaths(encoded(sample.text, encoding), sample.readings, {7, 65'536});
    }

    void theFirstReadingWaitsForNothing_data() { addEveryFormAndEncoding(); }
    void theFirstReadingWaitsForNothing() {
        QFETCH(std::size_t, form);
        QFETCH(QString, encoding);
        const Sample sample = sampleOf(forms[form], 1);
        Live live;
        live.stream(encoded(sample.text, encoding), 1);
        QCOMPARE(live.readings(), sample.readings);
    }

    void everyEncodingIsFoundInShortAndLongText_data() {
        QTest::addColumn<QString>("encoding");
        for (const QString& encoding : encodings)
            QTest::newRow(qPrintable(encoding)) << encoding;
    }
    void everyEncodingIsFoundInShortAndLongText() {
        QFETCH(QString, encoding);
        for (const QString id : {"é", "Zürich", "Šibenik €", "São João"}) {
            const Sample sample = sampleOf(forms[0], 1, id);
            compareAllPaths(encoded(sample.text, encoding), sample.readings, {1, 100});
        }
        const Sample sample = sampleOf(forms[0], 4000); // the first accent lies beyond the first reads
        compareAllPaths(encoded(sample.text, encoding), sample.readings, {4099});
    }

    void aNamedEncodingYieldsToAByteOrderMark() {
        ReadOptions options;
        options.encoding = "Shift_JIS";
        for (const std::string id : {"\x95\x9F\x93\x87", "\xEF\xBB\xBF福島"}) {
            Live live{options};
            live.stream(id + ",60,10,50,1\n", 1);
            QCOMPARE(live.readings(), "福島 1970-01-01T00:01:00Z 10 50 1\n");
        }
    }

    void noiseDoesNotSettleTheEncoding() {
        Live live;
        live.stream("\x9C\xF3\x01\xE7 no carrier\n");
        live.stream("Zürich,60,10,50,1\n");
        QCOMPARE(live.readings(), "Zürich 1970-01-01T00:01:00Z 10 50 1\n");
    }

    void titlesAndQuotedLineBreaksThatArriveWholeAreReadAsInAFile() {
        compareAllPaths("Survey of 2011\n\nid,time,lon,lat,value,note\na,60,10,50,1,\"one\ntwo\"\nb,61,10,50,2,\n",
                        "a 1970-01-01T00:01:00Z 10 50 1\nb 1970-01-01T00:01:01Z 10 50 2\n", {1000});
    }

    void strayQuotesSwallowNoLiveRows() {
        Live live;
        live.stream("id,time,lon,lat,value,note\na,60,10,50,1,\"odd\nb,61,10,50,2,\nc,62,10,50,3,5\"\n");
        QCOMPARE(live.rows.counts, (RowCounts{.used = 2, .rejected = 1}));
    }

    void aSentenceIsNoHeaderOfAlignedColumns() {
        Live live;
        live.stream("sensor time value unknown\n# the id time and value follow\na,60,10,50,1\n", 1);
        QCOMPARE(live.readings(), "a 1970-01-01T00:01:00Z 10 50 1\n");
        QCOMPARE(live.rows.counts, (RowCounts{.used = 1, .rejected = 1}));
    }

    void theLastOfTwoHeadersHolds() {
        Live live;
        live.stream("id,time,lon,lat,value\nid,time,lat,lon,value\na,60,50,10,1\n");
        QCOMPARE(live.readings(), "a 1970-01-01T00:01:00Z 10 50 1\n");
    }

    void aUnitMayStandInFullWidthBrackets() {
        QCOMPARE(CsvJob{{"id,time,lon,lat,value（µSv/h）,height\na,60,10,50,1,2\n"}}.feed->unit(), "µSv/h");
    }

    void damagedGzipIsCounted() {
        const std::string packed = gzipped(sampleOf(forms[0], 60).text.toStdString());
        Live live;
        live.stream(packed.substr(0, packed.size() - 4));
        live.end();
        QCOMPARE(live.rows.counts, (RowCounts{.used = 60, .rejected = 1}));
        QCOMPARE(live.rows.rejects.at(0).reason, "the gzip data is cut short");
    }
};

const bool registered = registerSuite<TestTextFormats>("text_formats");

} // namespace isofield::text_formats_suite

#include "tst_text_formats.moc"
