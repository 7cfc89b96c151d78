#pragma once

#include "engine/io/formats/rows/layout.h"
#include "engine/io/formats/rows/plain_row.h"
#include "engine/io/formats/rows/row_columns.h"
#include "engine/io/formats/rows/row_hints.h"
#include "engine/model/reading.h"

namespace isofield {

struct RejectedRow {
    /// How many bytes of the row's text are kept.
    static constexpr std::size_t longestText = 4096;

    /// 0 where the source has no lines.
    std::size_t line = 0;
    std::string reason;
    std::string text;
};

/// What some rows held.
struct ParsedRows {
    ReadingBatch readings;
    RowCounts counts;
    /// Reasons are worked out only for this many.
    std::size_t mostRejects = 5;
    std::vector<RejectedRow> rejects;
    RowHints hints;
    /// The line of the first record with a quoted field that spans lines and could hold whole rows.
    std::optional<std::size_t> swallowingLine;
    /// The line of the first record that is a header, but not the table's own.
    std::optional<std::size_t> otherHeaderLine;

    /// Counts `rows` that stand in one record.
    template <class Reason>
    void reject(const Record& record, Reason reason, std::size_t rows = 1) {
        counts.rejected += rows;
        if (rejects.size() < mostRejects)
            rejects.push_back(
                {record.line, std::string{reason()}, std::string{record.text.substr(0, RejectedRow::longestText)}});
    }
};

/// Turns records into readings. One thread at a time; its arguments must outlive it.
class RowParser {
public:
    static constexpr std::size_t longestId = 256;

    /// A live feed gives its `first` measure, which rows must then agree with.
    RowParser(const Layout& layout, const ReadOptions& options, SensorNames& names, FirstMeasure* first = nullptr);

    /// Sets the time at which a live source's next rows arrived.
    void setArrival(Time time) {
        m_arrival = time;
        m_time = m_options.time == "arrival" ? time : Time{};
    }
    void parse(const Record& record, ParsedRows& out);
    /// A quicker way to the same result, for as many of the first lines as are plain and usable.
    [[nodiscard]] LineRange parsePlain(std::string_view lines, ParsedRows& out);
    /// Parses all rows that are left, each in the quickest way.
    void parse(Rows& rows, ParsedRows& out);

private:
    struct Sensor {
        SensorId id = SensorId::None;
        bool excluded = false;
        std::optional<Point> place{};
        const StationList::Measured* measured = nullptr;
    };

    struct KnownMeasure {
        std::shared_ptr<const Measure> measure;
        bool isSettled = false;
    };

    template <class Reason>
    bool reject(Reason reason, std::size_t rows);
    [[nodiscard]] bool passesFlags();
    void noteFlag(const FlagColumn& flagged, std::size_t readings);
    [[nodiscard]] bool isMissing(std::string_view text, std::optional<double> number) const;
    [[nodiscard]] TimeReader* timeReader();
    /// Sets `m_measure`. False, with the row counted, for a quantity that is not asked for.
    [[nodiscard]] bool takeMeasure(const ValueColumn& column, const StationList::Measured* ofStation = nullptr);
    [[nodiscard]] KnownMeasure measureOf(const ValueColumn& column, std::string_view quantity,
                                         std::string_view unit) const;
    void refuseMeasure();
    [[nodiscard]] std::string_view sensorName();
    [[nodiscard]] bool repeatsHeader() const;
    [[nodiscard]] bool isComment();
    void noteLineBreaks();
    [[nodiscard]] bool hasShape();
    [[nodiscard]] bool passesFilters();
    [[nodiscard]] bool readTime(Time& time);
    [[nodiscard]] bool readPosition(const Sensor& sensor, std::string_view name, Point& position);
    void readValue(const ValueColumn& column, Reading& reading);
    /// `side` is that of a censored number.
    void keep(Reading& reading, double number, int side = 0);
    void store(const Reading& reading);
    void noteJunk(const NumberColumn& column);
    [[nodiscard]] bool isWanted(const Reading& reading);
    void readColumns(SensorId id);
    void readRow(const Sensor& sensor, std::string_view name);
    [[nodiscard]] bool takePlain();
    void readCell(const ValueColumn& column, const Sensor& sensor, std::string_view name, Reading reading);
    [[nodiscard]] Sensor sensorOf(std::string_view name);

    const Layout& m_layout;
    const ReadOptions& m_options;
    SensorNames& m_names;
    TimeReader m_times;
    Time m_time{};
    Time m_arrival{};
    std::optional<RowColumns> m_columns;
    std::optional<PlainRow> m_plain;
    std::string m_lastTimeText;
    Time m_lastTime{};
    std::vector<double> m_missingNumbers;
    TextMap<Sensor> m_sensors; // spares the shared table's lock
    bool m_numbersNeedLookUp;
    FirstMeasure* m_first;
    bool m_hasOneMeasure;
    TextMap<KnownMeasure> m_measures;
    KnownMeasure* m_measure = nullptr; // of the cell in hand
    std::string m_measureKey;
    TextMap<std::optional<TimeReader>> m_zones;
    std::string m_joinedId;

    const Record* m_record = nullptr;
    Fields m_fields;
    ParsedRows* m_out = nullptr;
    std::vector<std::string_view> m_padded;
    std::string m_joined;
};

} // namespace isofield
