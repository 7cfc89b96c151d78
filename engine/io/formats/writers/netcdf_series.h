#pragma once

#include "engine/base/platform.h"
#include "engine/model/frame.h"
#include <stop_token>

class GDALMDArray;

namespace isofield {

/// Collects the frames of one layer in a scratch file, and writes them as netCDF-4 by the CF conventions 1.8.
class NetCdfSeries {
public:
    explicit NetCdfSeries(std::string caution = {}) : m_caution{std::move(caution)} {}

    /// Adds the next frame in time. Throws UsageError for colours, classes or a grid unlike the first frame's, or
    /// IoError.
    void add(const Frame& frame);
    [[nodiscard]] std::size_t frames() const { return m_ends.size(); }
    /// Writes the file, whole or not at all. Throws UsageError if there is no frame, IoError, or Cancelled.
    void write(const std::filesystem::path& path, const std::string& title, const std::stop_token& stop = {}) const;

private:
    [[nodiscard]] std::size_t stripRows() const;
    /// Writes everything but the field's cells. Returns the field's array, which keeps the file open, or null on
    /// failure.
    [[nodiscard]] std::shared_ptr<GDALMDArray> create(const std::string& draft, const std::string& title) const;
    [[nodiscard]] bool fill(const std::string& draft, const std::string& title, const std::stop_token& stop) const;

    std::string m_caution;
    Grid m_grid;
    std::string m_name;
    std::string m_unit;
    bool m_simulated = false;
    /// Each window's end, and each window's start and end, in seconds since the Unix epoch.
    std::vector<double> m_ends;
    std::vector<double> m_bounds;
    ScratchFile m_cells;
};

} // namespace isofield
