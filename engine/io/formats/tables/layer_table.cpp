#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"
#include "engine/io/formats/tables/file_tables.h"
#include "engine/io/formats/tables/header.h"
#include "engine/io/formats/tables/stored_rows.h"

#include <ogrsf_frmts.h>

namespace isofield {
namespace {

using Row = StoredRows::Row;

/// Only formats that hold their data themselves: others can point at any file or host.
constexpr const char* drivers[] = {"XLSX",       "XLS", "ODS",    "GeoJSON", "GeoJSONSeq", "GPKG",   "ESRI Shapefile",
                                   "FlatGeobuf", "KML", "LIBKML", "GPX",     "GML",        "SQLite", nullptr};

/// Has GDAL hand over cells as they stand, while it lives. Sheets are parsed as they are read, on the calling thread.
class PlainCells {
public:
    PlainCells() { set(true); }
    ~PlainCells() { set(false); }
    PlainCells(const PlainCells&) = delete;
    PlainCells& operator=(const PlainCells&) = delete;

private:
    static void set(bool on) {
        for (const std::string format : {"XLSX", "XLS", "ODS"}) {
            CPLSetThreadLocalConfigOption(("OGR_" + format + "_HEADERS").c_str(), on ? "DISABLE" : nullptr);
            CPLSetThreadLocalConfigOption(("OGR_" + format + "_FIELD_TYPES").c_str(), on ? "STRING" : nullptr);
        }
        CPLSetThreadLocalConfigOption("OGR_GEOJSON_DATE_AS_STRING", on ? "YES" : nullptr);
        CPLSetThreadLocalConfigOption("GML_DOWNLOAD_WFS_SCHEMA", on ? "NO" : nullptr);
    }
};

std::vector<std::string> attributesOf(const OGRFeature& feature) {
    std::vector<std::string> cells(std::size_t(feature.GetFieldCount()));
    for (int field = 0; field < feature.GetFieldCount(); ++field)
        if (feature.IsFieldSetAndNotNull(field))
            cells[std::size_t(field)] = trimmed(decodeText(feature.GetFieldAsString(field)));
    return cells;
}

/// The score of a sheet's header, and how many rows lie above it.
std::pair<HeaderScore, std::size_t> findHeader(OGRLayer& sheet, const ReadOptions& options) {
    std::pair<HeaderScore, std::size_t> best;
    std::size_t above = 0;
    for (const auto& row : sheet) {
        if (const HeaderScore score = scoreHeader(attributesOf(*row), options); score > best.first)
            best = {score, above};
        if (++above == deepestHeader)
            break;
    }
    sheet.ResetReading();
    return best;
}

/// GDAL counts every workbook's days from 1900, which would put these four years early.
bool countsFrom1904(const std::string& gdalName) {
    GByte* bytes = nullptr;
    if (!VSIIngestFile(nullptr, ("/vsizip/{" + gdalName + "}/xl/workbook.xml").c_str(), &bytes, nullptr, 16 << 20))
        return false;
    const std::string text = reinterpret_cast<const char*>(bytes);
    VSIFree(bytes);
    return text.find("date1904=\"1\"") != text.npos || text.find("date1904=\"true\"") != text.npos;
}

class LayerTable final : public SerialTable {
public:
    LayerTable(const std::string& path, const std::string& gdalName, const ReadOptions& options) {
        initGdalFormats();
        const PlainCells plain;
        open(path, gdalName);
        const std::string driver = m_file->GetDriverName();
        m_isSheet = driver == "XLSX" || driver == "XLS" || driver == "ODS";
        if (driver == "XLSX" && countsFrom1904(gdalName))
            throw IoError{path, "the workbook counts its dates from 1904", "save the sheet as CSV"};
        ownHead().name = path;
        chooseLayer(options);
        ownHead().format = driver + (m_isSheet ? ", sheet " : ", layer ") + inQuotes(m_layer->GetName());
        m_isSheet ? readSheetHeader(options) : readLayerHeader(options);
        takeSample();
    }

private:
    void open(const std::string& path, const std::string& gdalName) {
        const char* const flat[] = {"FLATTEN_NESTED_ATTRIBUTES=YES", "NESTED_ATTRIBUTE_SEPARATOR=.", nullptr};
        CPLErrorReset();
        for (const char* prefix : {"", "XLSX:"}) // GDAL knows a workbook only by its name
            if (!m_file)
                m_file.reset(GDALDataset::Open((prefix + gdalName).c_str(), GDAL_OF_VECTOR, drivers, flat));
        if (!m_file)
            throw IoError{path, "the file cannot be read as a workbook or a layer of points: " + gdalReason(),
                          "unpack an archive first, and save other formats as CSV, XLSX, GeoJSON or GeoPackage"};
    }

    void chooseLayer(const ReadOptions& options) {
        std::vector<OGRLayer*> fitting, all;
        std::vector<std::string> names;
        for (OGRLayer* layer : m_file->GetLayers()) {
            const OGRwkbGeometryType type = wkbFlatten(layer->GetGeomType());
            const bool fits = !options.layer.empty() ? options.layer == layer->GetName()
                              : m_isSheet            ? findHeader(*layer, options).first.roles > 0
                                          : (type == wkbPoint || type == wkbMultiPoint || type == wkbUnknown) &&
                                                layer->GetFeatureCount() > 0;
            if (fits)
                fitting.push_back(layer);
            all.push_back(layer);
            names.push_back(inQuotes(layer->GetName()));
        }
        const std::string kind = m_isSheet ? "sheet" : "layer", remedy = "give --layer from " + join(names);
        if (fitting.empty() && !options.layer.empty())
            throw UsageError{head().name, "there is no " + kind + " " + inQuotes(options.layer), remedy};
        if (fitting.empty() && !m_isSheet)
            throw IoError{head().name, "the file holds no layer of points",
                          "each reading needs a point as its geometry"};
        if (fitting.empty())
            fitting = all;
        if (fitting.size() != 1)
            throw IoError{head().name,
                          fitting.empty() ? "the workbook is empty" : "several " + kind + "s could be meant",
                          fitting.empty() ? "check the name" : remedy};
        m_layer = fitting[0];
        m_layer->ResetReading();
    }

    void readSheetHeader(const ReadOptions& options) {
        const std::size_t above = findHeader(*m_layer, options).second;
        auto& rows = lookAhead(above + 1);
        if (rows.size() <= above)
            throw IoError{head().name, "the sheet is empty", "choose another with --layer"};
        ownHead().header = rows[above].fields;
        ownHead().headerLine = rows[above].line;
        rows.erase(rows.begin(), rows.begin() + std::ptrdiff_t(above) + 1);
        takeUnitsRows();
    }

    void readLayerHeader(const ReadOptions& options) {
        TableHead& head = ownHead();
        const OGRFeatureDefn& schema = *m_layer->GetLayerDefn();
        for (int field = 0; field < schema.GetFieldCount(); ++field)
            head.header.push_back(decodeText(schema.GetFieldDefn(field)->GetNameRef()));
        head.position = {head.header.size(), head.header.size() + 1};
        head.header.insert(head.header.end(), {"geometry.x", "geometry.y"});
        const OGRSpatialReference* system = m_layer->GetSpatialRef();
        if (!system || options.crs)
            return;
        const char *authority = system->GetAuthorityName(nullptr), *code = system->GetAuthorityCode(nullptr);
        char* wkt = nullptr;
        system->exportToWkt(&wkt);
        const std::string text = authority && code ? std::string{authority} + ":" + code : wkt ? wkt : "";
        CPLFree(wkt);
        head.crs = text == "EPSG:4979" || text == "OGC:CRS84" ? Crs{} : Crs::parse(text);
    }

    static void addPosition(const OGRGeometry* geometry, Row& row) {
        if (geometry && wkbFlatten(geometry->getGeometryType()) == wkbMultiPoint &&
            geometry->toMultiPoint()->getNumGeometries() == 1)
            geometry = geometry->toMultiPoint()->getGeometryRef(0);
        if (!geometry || geometry->IsEmpty())
            row.fields.resize(row.fields.size() + 2);
        else if (wkbFlatten(geometry->getGeometryType()) != wkbPoint)
            row.flaw = "the feature's geometry is not a point";
        else
            row.fields.insert(row.fields.end(),
                              {formatNumber(geometry->toPoint()->getX()), formatNumber(geometry->toPoint()->getY())});
    }

    bool produce(std::deque<Row>& rows) override {
        const PlainCells plain;
        for (int count = 0; count < 1000; ++count) {
            CPLErrorReset();
            const OGRFeatureUniquePtr feature{m_layer->GetNextFeature()};
            if (!feature && CPLGetLastErrorType() >= CE_Failure)
                throw IoError{head().name, "the file is damaged after row " + formatCount(m_rows) + ": " + gdalReason(),
                              "save it again"};
            if (!feature)
                return false;
            Row& row = rows.emplace_back(Row{.fields = attributesOf(*feature), .line = ++m_rows});
            if (!m_isSheet)
                addPosition(feature->GetGeometryRef(), row);
            row.text = join(row.fields, ",");
        }
        return true;
    }

    GDALDatasetUniquePtr m_file;
    OGRLayer* m_layer = nullptr;
    bool m_isSheet = false;
    std::size_t m_rows = 0;
};

} // namespace

std::unique_ptr<Table> openLayer(const std::string& path, const std::string& gdalName, const ReadOptions& options) {
    return std::make_unique<LayerTable>(path, gdalName, options);
}

} // namespace isofield
