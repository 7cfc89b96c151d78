#pragma once

#include "engine/model/frame.h"

#include <QAbstractTableModel>

namespace isofield {

/// A table of the regions of a frame that are large enough, with the sensors and the places in each. GUI thread only.
class RegionModel final : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { Id, Area, Peak, Age, Growth, Motion, Sensors, Places, ColumnCount };

    /// The role that gives a cell's text without shortening its list of names.
    static constexpr int wholeRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    /// Lists the regions of `frame`, which may be null. Places are in lon/lat, the most important first.
    void setFrame(FramePtr frame, const std::vector<Town>& places, double minAreaKm2);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : int(m_rows.size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : ColumnCount;
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Sorts the rows, and keeps the order for later frames.
    void sort(int column, Qt::SortOrder order) override;

    [[nodiscard]] const Region& regionAt(int row) const { return *m_rows.at(std::size_t(row)).region; }
    /// The number of regions that are too small to be listed.
    [[nodiscard]] std::size_t specks() const { return m_specks; }

private:
    struct Row {
        const Region* region = nullptr;
        bool unobserved = false;
        /// The region's sensors whose readings pass.
        std::vector<SensorId> sensors{};
        std::vector<std::string> places{};
    };

    void findContents(std::vector<Row>& rows, const std::vector<Town>& places);
    [[nodiscard]] QString textOf(const Row& row, Column column, bool whole) const;
    void putInOrder();

    FramePtr m_frame;
    std::vector<Row> m_rows;
    std::size_t m_specks = 0;
    std::optional<std::pair<Crs, Projection>> m_toGrid;
    Column m_sortedBy = Area;
    Qt::SortOrder m_order = Qt::DescendingOrder;
};

} // namespace isofield
