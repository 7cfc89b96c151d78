#include "engine/io/sim/seeded_rng.h"
#include "engine/model/plan/settings.h"
#include "engine/sources/live/decoder.h"
#include "tests/suites.h"
#include "tests/support/csv_job.h"
#include "tests/support/scratch_folder.h"

namespace isofield::decoder_suite {

namespace {

const std::string one = "a 1970-01-01T00:01:00Z 10 50 1.5\n", two = "b 1970-01-01T00:02:00Z 11 51 2\n";
const std::string oneJson = R"({"id":"a","time":60,"lon":10,"lat":50,"value":1.5})",
                  twoJson = R"({"value":2,"id":"b","time":120,"lon":11,"lat":51})";

ReadOptions withColumns(ReadOptions options, const std::vector<ColumnSpec>& columns) {
    options.columns = columns;
    return options;
}

struct Rig {
    explicit Rig(const Options& given = {}, const std::vector<ColumnSpec>& columns = {})
        : options{withColumns(parseSettings(given).read, columns)},
          decoder{{"source", options,
                   options.stations.empty() ? nullptr : std::make_shared<StationList>(options, [](const Notice&) {}),
                   names, [](const Notice&) {}}} {
        rows.mostRejects = 100;
    }

    void stream(std::string_view bytes, int channel = 0) { decoder.addBytes(ChannelId(channel), bytes, rows); }
    void message(std::string_view payload) { decoder.addMessage({payload}, rows); }

    [[nodiscard]] std::string readings() const {
        std::string text;
        for (std::size_t i = 0; i < rows.readings.size(); ++i)
            text += describeReading(rows.readings[i], names);
        return text;
    }

    ReadOptions options;
    SensorNames names;
    ParsedRows rows;
    Decoder decoder;
};

} // namespace

class TestDecoder : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void streamsAndMessagesTakeEveryForm_data() {
        QTest::addColumn<QByteArray>("bytes");
        const auto row = [](const char* name, const std::string& text) {
            QTest::newRow(name) << QByteArray::fromStdString(text);
        };
        row("header", "id,time,lon,lat,value\na,60,10,50,1.5\nb,120,11,51,2\n");
        row("no header", "a,60,10,50,1.5\nb,120,11,51,2\n");
        row("as saved",
            "\xEF\xBB\xBF# "
            "posts\r\nValue;Lat;Lon;Time;ID\r\nµSv/h;°;°;s;-\r\n1,5;50;10;60;\"a\"\r\n\r\n2;51;11;120;b\r\n");
        row("another header", "id,time,lon,lat,value\na,60,10,50,1.5\nid,time,lat,lon,value\nb,120,51,11,2\n");
        row("header after rows", "a,60,10,50,1.5\nvalue,id,time,lon,lat\n2,b,120,11,51\n");
        row("JSON", oneJson + "\n" + twoJson + "\n");
        row("JSON list", "[" + oneJson + "," + twoJson + "]\n");
        row("spread JSON", "{\n  " + oneJson.substr(1, oneJson.size() - 2) + "\n}\n[\n  " + twoJson + "\n]\n");
        row("both", "id,time,lon,lat,value\na,60,10,50,1.5\n" + twoJson + "\n");
    }
    void streamsAndMessagesTakeEveryForm() {
        QFETCH(QByteArray, bytes);
        for (const qsizetype step : {1, 7, 1000}) {
            Rig rig;
            for (qsizetype at = 0; at < bytes.size(); at += step)
                rig.stream(bytes.mid(at, step).toStdString());
            QCOMPARE(rig.readings(), one + two);
            QCOMPARE(rig.rows.counts, RowCounts{.used = 2});
        }
        Rig rig;
        rig.message(bytes.trimmed().toStdString());
        QCOMPARE(rig.readings(), one + two);
    }

    void aBadLineCostsOnlyItself_data() {
        QTest::addColumn<QByteArray>("junk");
        QTest::newRow("too long") << QByteArray(3'000'000, '7');
        QTest::newRow("binary") << QByteArray{"\0\xFF\x01,\x80,\x02,\0,\x7F", 11};
        QTest::newRow("deep list") << QByteArray(100'000, '[');
        QTest::newRow("deep object") << QByteArray{R"({"a":)"}.repeated(20'000) + "1" + QByteArray(20'000, '}');
        QTest::newRow("half an object") << QByteArray{R"({"id":"a","time":60,"lon":10,"lat":50,"value":1)"};
        QTest::newRow("lone brace") << QByteArray{"{"};
        QTest::newRow("open quote") << QByteArray{"\"a,60,10,50,1"};
        QTest::newRow("four words") << QByteArray{"ERROR,modem,not,ready"};
        QTest::newRow("words") << QByteArray{"hello world"};
        QTest::newRow("no place") << QByteArray{"z,60,500000,4100000,1"};
        QTest::newRow("no time") << QByteArray{"z,soon,10,50,1"};
    }
    void aBadLineCostsOnlyItself() {
        QFETCH(QByteArray, junk);
        const std::string bad = junk.toStdString() + "\n";
        for (const char* header : {"", "id,time,lon,lat,value\n"}) {
            Rig rig;
            const std::string text =
                std::string{header}.append(bad).append("a,60,10,50,1.5\n").append(bad).append("b,120,11,51,2\n");
            for (std::size_t at = 0; at < text.size(); at += 65'536)
                rig.stream(text.substr(at, 65'536));
            QCOMPARE(rig.readings(), one + two);
            QCOMPARE(rig.rows.counts, (RowCounts{.used = 2, .rejected = 2}));
        }
        Rig rig;
        for (const std::string& payload : {bad, oneJson, bad, twoJson})
            rig.message(payload);
        QCOMPARE(rig.readings(), one + two);
        QCOMPARE(rig.rows.counts.rejected, 2U);
    }

    void linesMayEndInCrAlone() {
        const std::string text = "id,time,lon,lat,value\ra,60,10,50,1.5\rb,120,11,51,2\r";
        for (const std::size_t step : {1U, 1000U}) {
            Rig rig;
            for (std::size_t at = 0; at < text.size(); at += step)
                rig.stream(text.substr(at, step));
            QCOMPARE(rig.readings(), one + two);
        }
    }

    void aClientThatDiesInMidLineLosesThatLine() {
        Rig rig;
        rig.stream("a,60,10,50,1.5\na,61,10,50,12", 1);
        rig.stream("b,120,11,", 2);
        rig.decoder.endChannel(ChannelId{1}, ChannelEnd::Broken, rig.rows);
        rig.stream("51,2", 2);
        rig.decoder.endChannel(ChannelId{2}, ChannelEnd::Whole, rig.rows);
        QCOMPARE(rig.readings(), one + two);
        VERIFY_HAS(rig.rows.rejects.at(0).reason.c_str(), "cut short");
    }

    void noOtherNumberStandsInForTheValue() {
        Rig rig;
        rig.message(R"({"id":"a","time":60,"lon":10,"lat":50,"pm25":null,"battery":3.7})");
        VERIFY_HAS(rig.rows.rejects.at(0).reason.c_str(), "give --value from 'pm25', 'battery'");
        rig.message(R"({"id":"a","time":59,"lon":10,"lat":50,"battery":3.7})");
        rig.message(oneJson);
        rig.message(R"({"id":"a","time":61,"lon":10,"lat":50,"heat":3.7})");
        QCOMPARE(rig.readings(), one);
        VERIFY_HAS(rig.rows.rejects.at(2).reason.c_str(), "'heat'");
    }

    void wordsAmongRowsAreNoHeader() {
        for (const char* header : {"", "id,time,lon,lat,value\n"}) {
            Rig rig;
            for (const char* line :
                 {header, "a,60,10,50,1.5\n", "this,is,some,junk,line\n", "sensor,time,out,error\n", "b,120,11,51,2\n"})
                rig.stream(line);
            QCOMPARE(rig.rows.counts, (RowCounts{.used = 2, .rejected = 2}));
        }
    }

    void unknownNamesAreNotTakenInTheUsualOrder() {
        Rig rig;
        rig.stream("kennung,zeit,breite,laenge,wert\na,60,50,10,1.5\n");
        QCOMPARE(rig.rows.counts, RowCounts{.rejected = 1});
        VERIFY_HAS(rig.rows.rejects.at(0).reason.c_str(), "'breite'");
    }

    void takesPathsTopicsStationsAndArrivalTimes() {
        const ScratchFolder folder;
        const Options options{
            {"stations", folder.write("stations.csv", "id,lon,lat\na,10,50\n")}, {"id", "topic"}, {"value", "data.pm"}};
        const Message message{R"({"data":{"pm":1.5,"rssi":-70}})", "a"};
        Rig timeless{options};
        timeless.decoder.addMessage(message, timeless.rows);
        VERIFY_HAS(timeless.rows.rejects.at(0).reason.c_str(), "--time arrival");

        Options stamped = options;
        stamped["time"] = "arrival";
        Rig rig{stamped};
        rig.decoder.setNow(Time{std::chrono::minutes{1}});
        rig.decoder.addMessage(message, rig.rows);
        QCOMPARE(rig.readings(), one);
    }

    void aPollBringsOnlyNewsAndInOrder() {
        Rig rig;
        const std::string both = twoJson + "\n" + oneJson, array = "[" + twoJson + "]";
        for (const std::string& body : {both, both, array})
            rig.decoder.addMessage({.payload = body, .polled = true}, rig.rows);
        QCOMPARE(rig.readings(), one + two);
        QCOMPARE(rig.rows.counts, RowCounts{.used = 2});
    }

    void aPollBringsARowThatDiffersInAMeasuredColumn() {
        Rig rig{{}, {{"wind", ValueType::Float, true}, {"age"}, {"arrival", ValueType::Instant}}};
        const auto usedAfter = [&](const std::string& cells) {
            const std::string body = "id,time,lon,lat,value,wind,age,rain\na,60,10,50,1," + cells + "\n";
            rig.decoder.addMessage({.payload = body, .polled = true}, rig.rows);
            return rig.rows.counts.used;
        };
        QCOMPARE(usedAfter(",1,0"), 1U);
        QCOMPARE(usedAfter(",2,0"), 1U);
        QCOMPARE(usedAfter("7,3,0"), 2U);
        QCOMPARE(usedAfter("7,4,0"), 2U);
        rig.options.columns.push_back({"rain", ValueType::Float, true});
        rig.decoder.setOptions(rig.options);
        QCOMPARE(usedAfter("7,5,0"), 2U);
        QCOMPARE(usedAfter("7,6,1"), 3U);
    }

    void givesWhatTheFileReaderGives() {
        SeededRng rng{1};
        const std::array cells{"1.5", "", "NA", "x", "-2", "1e40", "\"3\"", " 4 ", "5,6"};
        std::string text = "id,time,lon,lat,value\n";
        for (int row = 0; row < 3000; ++row)
            text.append("s")
                .append(std::to_string(row % 7))
                .append(",")
                .append(std::to_string(row))
                .append(rng.uniform() < 0.05 ? ",0,0," : ",10,50,")
                .append(cells.at(std::size_t(rng.uniform(0, cells.size()))))
                .append("\n");
        Rig rig;
        for (std::size_t at = 0, step = 0; at < text.size(); at += step) {
            step = std::size_t(rng.uniform(1, 300));
            rig.stream(text.substr(at, step));
        }
        const CsvJob file{{text}};
        QCOMPARE(rig.readings(), file.described());
        QCOMPARE(rig.rows.counts, file.feed->rows({}));
    }
};

const bool registered = registerSuite<TestDecoder>("decoder");

} // namespace isofield::decoder_suite

#include "tst_decoder.moc"
