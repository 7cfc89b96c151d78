#pragma once

#include "engine/base/errors.h"
#include "engine/geo/geometry.h"
#include "engine/io/formats/tables/table.h"

#include <map>
#include <mutex>
#include <unordered_map>

namespace isofield {

struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
};

/// Can be searched by a view.
template <class Value>
using TextMap = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

/// A sensor's name as ids compare: in composed UTF-8, and 157 for the 157.0 that a table of floats makes of it.
[[nodiscard]] std::string sensorNameOf(std::string_view cell);

/// The file of `--stations`: positions by id. Threads may share one.
class StationList {
public:
    static constexpr std::size_t mostStations = 1'000'000;
    struct Measured {
        std::string quantity;
        std::string unit;

        friend bool operator==(const Measured&, const Measured&) = default;
    };
    struct Places : TextMap<Point> {
        /// The station with this id or, failing that, with the id less a country's code such as "DE/", or the only one
        /// whose id differs by leading zeros. May be null.
        [[nodiscard]] const value_type* stationOf(const std::string& id) const;

        /// The ids that are numbers, by their digits from the first that is no zero. Empty where several share those.
        TextMap<std::string> byDigits;
        /// What each station measures, if the file says that and gives each station one thing. Otherwise empty.
        TextMap<Measured> measured;
    };

    /// Throws an Error. Rows without a position are left out, with a warning.
    StationList(const ReadOptions& options, const NoticeSink& notice);

    /// By the column that is called `idName`, or else holds most of `ids`, or else looks most like an id.
    /// Throws IoError if that column puts one id in two places.
    [[nodiscard]] std::shared_ptr<const Places> placesFor(const std::string& idName,
                                                          std::span<const std::string> ids) const;
    /// The places that were last asked for, if any were.
    [[nodiscard]] std::shared_ptr<const Places> places() const;
    /// For the ids of `places`, what people call the stations. Empty if the file has no other column of names.
    [[nodiscard]] std::vector<std::pair<std::string, std::string>> titles() const;

    [[nodiscard]] const Crs& crs() const { return m_crs; }
    [[nodiscard]] const Polyline& positions() const { return m_positions; }
    /// The unit, if a column gives all stations the same one; otherwise empty.
    [[nodiscard]] const std::string& unit() const { return m_unit; }

private:
    [[nodiscard]] std::size_t keyFor(const std::string& idName, std::span<const std::string> ids) const;

    [[nodiscard]] TextMap<Measured> measuredBy(std::size_t key) const;

    std::string m_name;
    Crs m_crs;
    std::string m_unit;
    std::vector<std::string> m_header;
    std::vector<std::vector<std::string>> m_columns; // those of the position are empty
    std::vector<std::size_t> m_lines;
    Polyline m_positions;

    mutable std::mutex m_mutex;
    mutable std::map<std::size_t, std::shared_ptr<const Places>> m_places; // by column
    mutable std::shared_ptr<const Places> m_latest;
    mutable std::size_t m_latestKey = 0;
};

} // namespace isofield
