#pragma once

#include "engine/io/formats/tables/stored_rows.h"

namespace isofield {

/// The sheets of a workbook, as text. Calls throw IoError.
class Workbook {
public:
    virtual ~Workbook() = default;

    /// The name of the file's format.
    [[nodiscard]] virtual std::string format() const = 0;
    [[nodiscard]] virtual std::vector<std::string> sheets() const = 0;
    [[nodiscard]] virtual bool countsFrom1904() const { return false; }
    /// Goes to the start of a sheet. Rows are then cut off after `columns` cells.
    virtual void open(std::size_t sheet, std::size_t columns) = 0;
    /// Appends some rows, or none. False once there are no more.
    virtual bool read(std::deque<StoredRows::Row>& rows) = 0;
};

// In both, dates come in ISO 8601, whatever their number format and the workbook's epoch.
[[nodiscard]] std::unique_ptr<Workbook> openXlsx(const std::string& path);
/// Excel 97 to 2003. GDAL's driver gives only as much of a time as its format shows, and reads past damage.
[[nodiscard]] std::unique_ptr<Workbook> openXls(const std::string& path);

} // namespace isofield
