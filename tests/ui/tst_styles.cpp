#include "engine/model/project.h"
#include "engine/render/layer_renderer.h"
#include "tests/ui/desk.h"

namespace isofield::styles_suite {
namespace {

// Far out in the Pacific, where the basemap draws nothing over the field.
const std::string csv =
    "id,time,x,y,value\na,3600,510000,2010000,300\nb,3600,550000,2050000,2\nc,3600,545000,2015000,20\n";
const Options options{{"source-crs", "EPSG:32654"},
                      {"extent", "490000,1990000,570000,2070000"},
                      {"radius", "100km"},
                      {"window", "1h"},
                      {"size", "40"}};

QColor toQColor(Colour colour) {
    return {colour.red, colour.green, colour.blue};
}

} // namespace

class TestStyles : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void theWindowAgreesWithTheRenderer_data() {
        QTest::addColumn<QString>("column");
        QTest::addColumn<QString>("view");
        QTest::newRow("by default") << "PREDICATE(ST-IDW(loc, val), value > 50)"
                                    << "";
        QTest::newRow("low values are the hazard") << "PREDICATE(ST-IDW(loc, val), value < 30)"
                                                   << "colours = \"Cividis\"\nlogarithmic = false\n";
        QTest::newRow("logarithmic") << "ST-IDW(loc, val)"
                                     << "colours = \"Inferno\"\nlogarithmic = true\n";
        QTest::newRow("a layer's own") << "ST-IDW(loc, val)"
                                       << "colours = \"Inferno\"\nlogarithmic = true\n[[layer]]\nname = \"smoke\"\n"
                                          "colours = \"Grey\"\nstretch = \"linear\"\n";
        QTest::newRow("classes") << "NEAREST(loc, val > 10)"
                                 << "";
    }
    void theWindowAgreesWithTheRenderer() {
        QFETCH(QString, column);
        QFETCH(QString, view);
        Desk desk{csv, options};
        QVERIFY(desk.ready);
        std::string text = "format = 1\nsources = [\"feed.csv\"]\nqueries = [\"SELECT " + column.toStdString() +
                           " AS smoke FROM sensors\"]\n[options]\n";
        for (const auto& [name, value] : options)
            text.append(name).append(" = \"").append(value).append("\"\n");
        const std::string path = desk.folder.write(
            "styled.isofield", text + "[view]\nsensors = false\noutlines = false\n" + view.toStdString());
        desk.drop(path);
        const MapPicture& picture = desk.map().picture();
        QVERIFY(Desk::until(
            [&] { return picture.drawing && picture.drawing->frame->name == "smoke" && desk.map().isComplete(); }));

        const FramePtr frame = picture.drawing->frame;
        const LayerRenderer renderer{*frame, Project::load(path).view.styleOf(*frame)};
        const QImage image = desk.map().grabFramebuffer();
        for (int row = 4; row < 36; ++row)
            for (int cell = 4; cell < 36; ++cell) {
                // The GPU's logarithm is less exact, so a value on the edge of a step may fall on either side.
                const float value = frame->field.at({cell, row}), slack = frame->classes.empty() ? value * 1e-4F : 0;
                const QColor shown = image.pixelColor(desk.pixelOf(frame->field.grid().pointAt(cell + 0.5, row + 0.5)));
                QVERIFY2(shown == toQColor(renderer.colourOf(value - slack)) ||
                             shown == toQColor(renderer.colourOf(value + slack)),
                         qPrintable(QString{"column %1, row %2, value %3"}.arg(cell).arg(row).arg(value)));
            }
        QCOMPARE(desk.find("colours").isEnabled(), frame->classes.empty() && !view.contains("[[layer]]"));
    }
};

const bool registered = registerSuite<TestStyles>("styles");

} // namespace isofield::styles_suite

#include "tst_styles.moc"
