#pragma once

#include "engine/base/errors.h"
#include "engine/geo/geometry.h"
#include "engine/io/formats/rows/column_sample.h"

#include <array>
#include <cmath>

namespace isofield {

/// A column in which the publisher marks what is no valid outdoor reading.
struct FlagColumn {
    std::size_t column = 0;
    const Publisher::Flag* flag = nullptr;
};

struct NumberColumn {
    std::size_t index = 0;
    char decimalMark = unprovedMark;
    /// The flag that is about this column alone, if `own.flag` is set.
    FlagColumn own{};

    [[nodiscard]] bool isFlaggedIn(Fields fields) const { return own.flag && own.flag->isIn(fields[own.column]); }
};

/// What a table says of the sign of an angle, outside its own cells.
struct Hemisphere {
    /// If its heading says that it counts to the west or the south: the sign with which its cells do.
    int headedSign = 0;
    /// A column of the letters E and W, or N and S.
    std::optional<std::size_t> letters{};

    [[nodiscard]] bool isSet() const { return headedSign != 0 || letters; }
};

/// Where a table has its positions.
struct PositionColumns {
    NumberColumn x;
    NumberColumn y;
    Crs crs;
    /// The hemispheres of the longitude and the latitude.
    std::array<Hemisphere, 2> hemispheres{};

    /// False for a position that cannot be.
    [[nodiscard]] bool read(Fields fields, Point& position) const;
    /// Checks a position that is already in numbers, and wraps its longitude. False for one that cannot be.
    [[nodiscard]] bool settle(Point& position) const {
        if (crs.isProjected())
            return Box{-1e9, -1e9, 1e9, 1e9}.contains(position);
        if (!Box{-180, -90, 360, 90}.contains(position) || position == Point{})
            return false;
        position.x = wrappedLongitude(position.x);
        return true;
    }
    [[nodiscard]] std::string whyNot(Fields fields, std::span<const std::string> header) const;
};

/// Nullopt if the table has no position columns. Throws an Error where they are in doubt, or do not fit lon/lat and
/// have no CRS.
[[nodiscard]] std::optional<PositionColumns> findPositionColumns(ColumnSample& sample, const ReadOptions& options,
                                                                 const NoticeSink& notice);

/// The decimal mark that `columns` share. They go by their own cells. If those prove nothing, they go by `others`,
/// unless that would turn a mark into a thousands separator: a number that is a thousand times too large must not rest
/// on hearsay. Throws IoError where it stays in doubt.
[[nodiscard]] char decimalMarkOf(const ColumnSample& sample, const std::vector<std::size_t>& columns,
                                 const std::vector<std::size_t>& others, const ReadOptions& options);

} // namespace isofield
