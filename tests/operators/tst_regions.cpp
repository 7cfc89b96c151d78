#include "engine/io/formats/writers/geojson.h"
#include "engine/io/sim/seeded_rng.h"
#include "engine/operators/regions/labelling.h"
#include "engine/operators/regions/regions.h"
#include "tests/suites.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <ogr_geometry.h>

namespace isofield::regions_suite {

namespace {

using Picture = std::vector<std::string>;

/// A digit is a passing cell with that value, '.' fails, and a space has no data. The grid is centred on `lonLat`.
Frame frameOf(const Picture& picture, Point lonLat = {140, 37}, Condition condition = {.above = 0},
              double cell = 1000) {
    const int columns = int(picture[0].size()), rows = int(picture.size());
    const Grid grid{
        Crs::equalAreaAt(lonLat), cell * (-0.5 * columns - 0.13), cell * (0.5 * rows + 0.17), cell, columns, rows};
    Frame frame;
    frame.condition = condition;
    frame.field = Raster{grid};
    frame.passing = CellMask{grid};
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column) {
            const char c = picture[std::size_t(row)][std::size_t(column)];
            frame.field.row(row)[column] = c == ' ' ? noData : c == '.' ? 0 : float(c - '0');
            frame.passing.row(row)[std::size_t(column / 32)] |= CellMask::Word{c >= '0'} << (column % 32);
        }
    frame.regions = findRegions(frame, Ground{grid}, true);
    return frame;
}

Picture randomPicture(std::uint64_t seed, std::size_t columns, std::size_t rows) {
    SeededRng rng{seed};
    const double share = rng.uniform(0.3, 0.9);
    Picture picture(rows, std::string(columns, '.'));
    for (std::string& row : picture)
        for (char& cell : row)
            cell = rng.uniform() < share ? '1' : rng.uniform() < 0.2 ? ' ' : '.';
    return picture;
}

/// The plain twin of the labelling: the sizes of the regions, in the order of their first cells.
std::vector<std::size_t> sizesByFlooding(Picture picture) {
    const std::function<std::size_t(std::size_t, std::size_t)> flood = [&](std::size_t row,
                                                                           std::size_t column) -> std::size_t {
        if (row >= picture.size() || column >= picture[0].size() || picture[row][column] != '1')
            return 0;
        picture[row][column] = '.';
        return 1 + flood(row + 1, column) + flood(row - 1, column) + flood(row, column + 1) + flood(row, column - 1);
    };
    std::vector<std::size_t> sizes;
    for (std::size_t row = 0; row < picture.size(); ++row)
        for (std::size_t column = 0; column < picture[0].size(); ++column)
            if (const std::size_t size = flood(row, column))
                sizes.push_back(size);
    return sizes;
}

QJsonArray featuresOf(const Frame& frame) {
    return QJsonDocument::fromJson(regionsGeoJson(frame, Ground{frame.field.grid()}).c_str())["features"].toArray();
}

std::unique_ptr<OGRGeometry> shapeOf(const QJsonValue& feature) {
    const QByteArray json = QJsonDocument{feature["geometry"].toObject()}.toJson();
    return std::unique_ptr<OGRGeometry>{
        OGRGeometryFactory::forceToMultiPolygon(OGRGeometryFactory::createFromGeoJson(json))};
}

/// Reads the GeoJSON back, and has GEOS judge it. Empty if each region is valid, wound as RFC 7946 says, within ±180°,
/// and holds just the centres of its own cells.
QString flawInGeoJson(const Frame& frame) {
    const Grid& grid = frame.field.grid();
    const Ground ground{grid};
    const QJsonArray features = featuresOf(frame);
    if (std::size_t(features.size()) != frame.regions.size())
        return "wrong number of features";
    std::vector<std::size_t> owner(grid.cellCount(), ~std::size_t{0});
    for (const CellRun& run : labelRegions(frame.passing, grid).runs)
        std::fill_n(owner.begin() + (std::ptrdiff_t(run.row) * grid.columns + run.left), run.right - run.left,
                    run.region);
    Polyline centres;
    for (int cell = 0; cell < int(grid.cellCount()); ++cell)
        centres.push_back(grid.centreOf({cell % grid.columns, cell / grid.columns}));
    centres = ground.lonLat(centres);

    for (std::size_t region = 0; region < frame.regions.size(); ++region) {
        const auto shape = shapeOf(features[qsizetype(region)]);
        const QString json = QString::fromStdString(shape->exportToWkt());
        OGREnvelope bounds;
        shape->getEnvelope(&bounds);
        if (!shape->IsValid() || bounds.MinX < -180 || bounds.MaxX > 180)
            return "invalid: " + json;
        for (const OGRPolygon* polygon : *shape->toMultiPolygon())
            for (const OGRLinearRing* ring : *polygon)
                if (bool(ring->isClockwise()) == (ring == polygon->getExteriorRing()))
                    return "wound wrongly: " + json;
        for (std::size_t cell = 0; cell < centres.size(); ++cell)
            if (const OGRPoint centre{centres[cell].x, centres[cell].y};
                bool(shape->Intersects(&centre)) != (owner[cell] == region))
                return QString{"wrong about cell %1: "}.arg(cell) + json;
    }
    return {};
}

} // namespace

class TestRegions : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void measuresAndNumbersByFirstCell() {
        const Frame frame = frameOf({".....", "...7.", ".2.9.", ".3...", "....."});
        QCOMPARE(frame.regions.size(), 2U);
        const Region& first = frame.regions[0];
        const Ground ground{frame.field.grid()};
        QCOMPARE(first.id, 1);
        QCOMPARE(first.cells, 2U);
        QCOMPARE(float(first.areaKm2), 2.0F);
        QCOMPARE(first.peak, 9.0F);
        QVERIFY(chordMetres(first.peakLonLat, ground.lonLat(ground.grid().centreOf({3, 2}))) < 0.01);
        QVERIFY(chordMetres(first.centroidLonLat, ground.lonLat(ground.grid().pointAt(3.5, 2))) < 0.01);
        QCOMPARE(frame.regions[1].peak, 3.0F);
        QCOMPARE(frameOf({"472"}, {0, 0}, {.below = 9}).regions[0].peak, 2.0F);
    }

    void knowsWhereObservationEnds() {
        const Frame frame = frameOf({"........", ".1..1 .1", " ......."});
        QVERIFY(!frame.regions[0].atLeast); // no data lies only across a corner
        QVERIFY(frame.regions[1].atLeast);
        QVERIFY(frame.regions[2].atLeast);
        std::vector<bool> open;
        for (const Corner corner : frame.regions[1].outline.at(0))
            open.push_back(corner.open);
        QCOMPARE(open, (std::vector{false, false, true, false})); // west, south, east, north
    }

    void labelsAsFloodingDoes() {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const Picture picture = randomPicture(seed, 31 + seed, 20);
            std::vector<std::size_t> sizes;
            for (const Region& region : frameOf(picture).regions)
                sizes.push_back(region.cells);
            QCOMPARE(sizes, sizesByFlooding(picture));
        }
    }

    void theLookupFindsEachCellsRegionAsASearchDoes() {
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const Frame frame = frameOf(randomPicture(seed, 31 + seed, 20));
            const Grid& grid = frame.field.grid();
            const Labelling labelling = labelRegions(frame.passing, grid);
            const RegionLookup lookup{frame.passing, labelling};
            for (int i = 0; i < int(grid.cellCount()); ++i) {
                const Cell cell{i % grid.columns, i / grid.columns};
                const CellRun* run = runHolding(labelling.runs, cell);
                QCOMPARE(lookup.at(cell), run ? std::uint32_t(run->region) : RegionLookup::none);
            }
        }
    }

    void checkerboardsGiveValidPolygons() {
        const Frame loose = frameOf({"1.1.1", ".1.1.", "1.1.1", ".1.1."});
        QCOMPARE(loose.regions.size(), 10U);
        QCOMPARE(flawInGeoJson(loose), "");
        const Frame framed = frameOf({"111111", "1.1.11", "11.1.1", "1.1.11", "111111"});
        QCOMPARE(framed.regions.size(), 2U);
        QCOMPARE(flawInGeoJson(framed), "");
        QCOMPARE(flawInGeoJson(frameOf({"11.", "1.1", "111"})), "");
    }

    void outlinesAtTheRimOfAProjectionAreValidAndNoLarger() {
        for (std::uint64_t seed = 0; seed < 6; ++seed) {
            const Frame frame = frameOf(randomPicture(seed, 28, 28), {-30, 50}, {.above = 0}, 1e6);
            const QJsonArray features = featuresOf(frame);
            for (std::size_t region = 0; region < frame.regions.size(); ++region) {
                const auto shape = shapeOf(features[qsizetype(region)]);
                QVERIFY(shape->IsValid());
                QVERIFY(frame.regions[region].cells > 20 || shape->toMultiPolygon()->get_Area() < 360.0 * 180 / 8);
            }
        }
    }

    void outlinesAreValidAllOverTheGlobe() {
        for (const Point place : {Point{140, 37}, {180, -17}, {20, 90}, {-70, -90}})
            for (std::uint64_t seed = 0; seed < 8; ++seed)
                QCOMPARE(flawInGeoJson(frameOf(randomPicture(seed, 12, 12), place)), "");
    }
};

const bool registered = registerSuite<TestRegions>("regions");

} // namespace isofield::regions_suite

#include "tst_regions.moc"
