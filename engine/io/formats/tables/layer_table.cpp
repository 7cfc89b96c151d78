#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"
#include "engine/io/formats/rows/column_names.h"
#include "engine/io/formats/tables/file_tables.h"
#include "engine/io/formats/tables/stored_rows.h"

#include <ogrsf_frmts.h>

#include <regex>

namespace isofield {
namespace {

using Row = StoredRows::Row;

/// Only formats that hold their data themselves: others can point at any file or host.
constexpr const char* drivers[] = {"ODS", "GeoJSON", "GeoJSONSeq", "GPKG", "ESRI Shapefile", "FlatGeobuf",
                                   "KML", "LIBKML",  "GPX",        "GML",  "SQLite",         nullptr};

/// Has GDAL hand over cells as they stand, while it lives. Sheets are parsed as they are read, on the calling thread.
class PlainCells {
public:
    PlainCells() { set(true); }
    ~PlainCells() { set(false); }
    PlainCells(const PlainCells&) = delete;
    PlainCells& operator=(const PlainCells&) = delete;

private:
    static void set(bool on) {
        CPLSetThreadLocalConfigOption("OGR_ODS_HEADERS", on ? "DISABLE" : nullptr);
        CPLSetThreadLocalConfigOption("OGR_ODS_FIELD_TYPES", on ? "STRING" : nullptr);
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

/// Calls `add` with some features. False once there are no more.
template <class Add>
bool readFeatures(OGRLayer& layer, const std::string& path, std::size_t& count, Add add) {
    const PlainCells plain;
    for (int step = 0; step < 100; ++step) {
        CPLErrorReset();
        const OGRFeatureUniquePtr feature{layer.GetNextFeature()};
        if (!feature && CPLGetLastErrorType() >= CE_Failure)
            throw IoError{path, "the file is damaged after row " + formatCount(count) + ": " + gdalReason(),
                          "save it again"};
        if (!feature)
            return false;
        add(Row{.fields = attributesOf(*feature), .line = ++count}, *feature);
    }
    return true;
}

/// OpenDocument keeps a time of day as a duration, such as PT10H30M00S.
std::string withPlainClock(const std::string& cell) {
    static const std::regex duration{R"(PT(\d\d?)H(\d\d)M(\d\d(\.\d+)?)S)"};
    std::smatch match;
    return cell.starts_with("PT") && cell.size() < 30 && std::regex_match(cell, match, duration)
               ? match.format("$1:$2:$3")
               : cell;
}

class OdsWorkbook final : public Workbook {
public:
    OdsWorkbook(std::string path, GDALDatasetUniquePtr file) : m_path{std::move(path)}, m_file{std::move(file)} {}

    [[nodiscard]] std::string format() const override { return m_file->GetDriverName(); }

    [[nodiscard]] std::vector<std::string> sheets() const override {
        std::vector<std::string> names;
        for (OGRLayer* sheet : m_file->GetLayers())
            names.emplace_back(sheet->GetName());
        return names;
    }

    void open(std::size_t sheet, std::size_t) override {
        m_sheet = m_file->GetLayer(int(sheet));
        m_sheet->ResetReading();
        m_rows = 0;
    }

    bool read(std::deque<Row>& rows) override {
        return readFeatures(*m_sheet, m_path, m_rows, [&](Row row, const OGRFeature&) {
            std::transform(row.fields.begin(), row.fields.end(), row.fields.begin(), withPlainClock);
            rows.push_back(std::move(row));
        });
    }

private:
    std::string m_path;
    GDALDatasetUniquePtr m_file;
    OGRLayer* m_sheet = nullptr;
    std::size_t m_rows = 0;
};

class LayerTable final : public SerialTable {
public:
    LayerTable(const std::string& path, GDALDatasetUniquePtr file, const ReadOptions& options)
        : m_file{std::move(file)} {
        ownHead().name = path;
        chooseLayer(options);
        ownHead().format = m_file->GetDriverName() + (", layer " + inQuotes(m_layer->GetName()));
        readLayerHeader(options);
        takeSample();
    }

private:
    void chooseLayer(const ReadOptions& options) {
        std::vector<OGRLayer*> fitting;
        std::vector<std::string> names;
        for (OGRLayer* layer : m_file->GetLayers()) {
            const OGRwkbGeometryType type = wkbFlatten(layer->GetGeomType());
            if (!options.layer.empty()
                    ? options.layer == layer->GetName()
                    : (type == wkbPoint || type == wkbMultiPoint || type == wkbUnknown) && layer->GetFeatureCount() > 0)
                fitting.push_back(layer);
            names.emplace_back(layer->GetName());
        }
        const std::string remedy = "give --layer from " + listNames(names);
        if (fitting.empty() && !options.layer.empty())
            throw UsageError{head().name, "there is no layer " + inQuotes(options.layer), remedy,
                             choicesOf("layer", names)};
        if (fitting.empty())
            throw IoError{head().name, "the file holds no layer of points",
                          "each reading needs a point as its geometry"};
        if (fitting.size() > 1)
            throw IoError{head().name, "several layers could be meant", remedy, choicesOf("layer", names)};
        m_layer = fitting[0];
        m_layer->ResetReading();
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
        return readFeatures(*m_layer, head().name, m_rows, [&](Row row, const OGRFeature& feature) {
            addPosition(feature.GetGeometryRef(), row);
            row.text = join(row.fields, ",");
            rows.push_back(std::move(row));
        });
    }

    GDALDatasetUniquePtr m_file;
    OGRLayer* m_layer = nullptr;

    std::size_t m_rows = 0;
};

} // namespace

std::unique_ptr<Table> openLayer(const std::string& path, const std::string& gdalName, const ReadOptions& options) {
    initGdalFormats();
    const PlainCells plain;
    const char* const flat[] = {"FLATTEN_NESTED_ATTRIBUTES=YES", "NESTED_ATTRIBUTE_SEPARATOR=.", nullptr};
    CPLErrorReset();
    GDALDatasetUniquePtr file{GDALDataset::Open(gdalName.c_str(), GDAL_OF_VECTOR, drivers, flat)};
    if (!file)
        throw IoError{path, "the file cannot be read as a workbook or a layer of points: " + gdalReason(),
                      "fetch it again if it is cut short, and save other formats as CSV, XLSX, GeoJSON or GeoPackage"};
    if (file->GetDriverName() == std::string_view{"ODS"})
        return openSheet(path, std::make_unique<OdsWorkbook>(path, std::move(file)), options);
    return std::make_unique<LayerTable>(path, std::move(file), options);
}

} // namespace isofield
