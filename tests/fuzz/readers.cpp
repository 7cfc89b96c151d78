#include "tests/fuzz/readers.h"

#include "engine/io/formats/imagery/image_file.h"
#include "engine/io/formats/rows/row_parser.h"
#include "engine/io/formats/tables/file_tables.h"
#include "engine/io/formats/writers/json_lines.h"
#include "engine/sources/live/decoder.h"
#include "engine/sources/live/intake.h"
#include "tests/fuzz/described_files.h"
#include "tests/support/manual_clock.h"
#include "tests/support/query_job.h"
#include "tests/support/scratch_folder.h"

#include <cmath>
#include <cstdio>
#include <cstring>

namespace isofield {
namespace {

using namespace std::chrono_literals;

void require(bool holds, const char* promise) {
    if (!holds)
        throw std::logic_error{promise};
}

void check(const ParsedRows& rows) {
    require(rows.counts.used == rows.readings.size(), "each reading is counted");
    for (std::size_t i = 0; i < rows.readings.size(); ++i) {
        const Reading reading = rows.readings[i];
        require(std::isfinite(reading.value) && Box{-180, -90, 180, 90}.contains(reading.position),
                "a reading is possible");
        require(parseTime(formatTime(reading.time)) == reading.time, "a time can be written and read");
    }
}

ReadOptions optionsFor(unsigned choice) {
    ReadOptions options;
    if (choice & 1U)
        options.dateOrder = DateOrder::Dmy;
    if (choice & 2U)
        options.value = "value";
    if (choice & 4U)
        options.timezone = "Europe/Berlin";
    if (choice & 8U)
        options.filters = {{"id", "b", true}};
    return options;
}

const ScratchFolder& fuzzFolder() {
    static const ScratchFolder folder;
    return folder;
}

void readTable(const std::string& path, const ReadOptions& options) {
    const auto table = openTable(path, options);
    Layout layout;
    guessLayout(
        table->head(), options, nullptr, [](const Notice&) {}, layout);
    SensorNames names;
    RowParser parser{layout, options, names};
    ParsedRows rows;
    for (Pieces pieces = table->nextPieces(); !pieces.empty(); pieces = table->nextPieces())
        for (const auto& piece : pieces)
            parser.parse(*piece, rows);
    check(rows);
}

void readFile(std::string_view bytes, const ReadOptions& options) {
    // What goes to GDAL is not ours to fuzz.
    if (bytes.starts_with("PK") || bytes.starts_with("SQLite") || bytes.starts_with("CDF") ||
        bytes.starts_with("\x89HDF") || bytes.find("\"Feature") != bytes.npos)
        return;
    // GDAL keeps the list of an archive's files by its name, size and second of change.
    static unsigned archives = 0;
    const std::string path = fuzzFolder().path(bytes.starts_with('>') ? std::to_string(++archives) + ".zip" : "book");
    const std::unique_ptr<const char, int (*)(const char*)> removal{path.c_str(), std::remove};
    readTable(bytes.starts_with('<')      ? writeDescribedWorkbook(bytes, path)
              : bytes.starts_with("\t\b") ? writeDescribedXls(bytes, path)
              : bytes.starts_with('>')    ? writeDescribedZip(bytes, path)
                                          : fuzzFolder().write("feed", bytes),
              options);
}

void readRaster(const std::string& path, const ReadOptions& options) {
    for (const RasterBandRef& band : platesIn(path, "value", options)) {
        require(!band.time || parseTime(formatTime(*band.time)) == band.time, "a time can be written and read");
        if (band.grid.cellCount() > 10'000)
            continue;
        std::vector<float> cells(band.grid.cellCount());
        openPlate(band)->read(band.grid.cells(), cells.data(), band.grid.columns);
        require(std::none_of(cells.begin(), cells.end(), [](float cell) { return std::isinf(cell); }),
                "a cell is a number or has no data");
    }
}

void readNetCdf(std::string_view description, const ReadOptions& options) {
    const std::string path = writeDescribedNetCdf(description, fuzzFolder().path("file.nc"));
    if (isStationSeries(path))
        readTable(path, options);
    else
        readRaster(path, options);
}

void readLive(std::string_view bytes, const ReadOptions& options, bool asMessage) {
    SensorNames names;
    Decoder decoder{{"source", options, nullptr, names, [](const Notice&) {}}};
    ParsedRows rows;
    if (asMessage)
        decoder.addMessage({.payload = bytes, .polled = true}, rows);
    for (std::size_t at = 0; !asMessage && at < bytes.size(); at += 97)
        decoder.addBytes({}, bytes.substr(at, 97), rows);
    decoder.endChannel({}, ChannelEnd::Whole, rows);
    check(rows);
}

/// Each three bytes are a reading, or a wait.
void runClock(std::string_view bytes, bool counted) {
    ManualClock clock{false};
    const SensorNames names;
    Intake intake{{{}, {}}, {}, {}, names, clock, {}};
    intake.setWindows({{counted ? WindowShape{CountWindow{5, 2}} : TimeWindow{20s, 10s}}}, {});
    std::uint64_t sent = 0;
    constexpr std::array<Duration, 4> steps{1s, 1min, 1h, 24h};
    for (; bytes.size() >= 3; bytes.remove_prefix(3)) {
        const auto what = std::uint8_t(bytes[0]), sensor = std::uint8_t(bytes[1]);
        if (what >= 224) {
            clock.advance(sensor * 100ms);
            intake.tick();
            std::ignore = intake.preview();
            continue;
        }
        ReadingBatch batch;
        batch.add({SensorId(sensor % 12), Time{std::int8_t(bytes[2]) * steps.at(what % 4)}, {1, 1}, 1});
        intake.add({what / 4U % 2U}, batch);
        ++sent;
    }
    intake.finish();
    const RowCounts first = intake.standingOf(0).rows, second = intake.standingOf(1).rows;
    require(first.rows() + second.rows() == sent &&
                std::max({first.used, first.late, second.used, second.late}) <= sent,
            "each row is counted once");
}

/// The text before a '$' is the query, and the rest the parameter @p. Whatever binds must also run.
void runQuery(std::string_view bytes, bool optimise) {
    static const std::string feed =
        fuzzFolder().write("feed.csv", "id,time,lon,lat,value,temp,sky,wet\na,60,10,50,1,20.5,fog,true\n"
                                       "b,60,10.1,50,2,,rain,no\na,120,10,50.1,3,-4,fog,\nb,600,10.1,50,,7,,yes\n");
    const std::size_t mark = std::min(bytes.find('$'), bytes.size());
    const std::string parameter{bytes.substr(std::min(mark + 1, bytes.size()))};
    if (parameter.find('/') != parameter.npos) // it could name any file
        return;
    const QuerySpec spec{
        {{"sensors", {feed}}, {"other", {feed}}}, {std::string{bytes.substr(0, mark)}}, {{"p", parameter}}, optimise};
    const Options options{
        {"value", "value"}, {"size", "8"}, {"radius", "9km"}, {"window", "1min"}, {"crs", "EPSG:32632"}};
    static ThreadPool pool{1};
    try {
        QueryPlanner planner;
        planner.open(spec, options, pool);
        const Plan plan = planner.plan(options, {.everyCell = true, .outlines = true, .sensors = true}, pool).plan;
        const auto isLarge = [](const auto& operation) {
            if constexpr (requires { operation.grid; })
                return operation.grid.cellCount() > 10'000;
            return false;
        };
        if (std::any_of(plan.nodes().begin(), plan.nodes().end(),
                        [&](auto& node) { return std::visit(isLarge, node.operation); }))
            return;
        Grid largest = plan.grid();
        for (const PlanNode& node : plan.nodes())
            if (const auto* each = std::get_if<Transform>(&node.operation))
                for (const Grid& from : {Grid{largest}, plan.grid()})
                    if (const Grid grid = gridAfter(each->transform, from); grid.cellCount() > largest.cellCount())
                        largest = grid;
        if (largest.cellCount() > 10'000)
            return;
        Stepper stepper{planner.sources().feeds(), plan, pool};
        for (int batch = 0; batch < 4; ++batch)
            for (const FramePtr& frame : stepper.next().value_or(Frames{}))
                require(frameLine(*frame, false).find('\n') == std::string::npos, "a frame is one line");
    } catch (const QueryError& error) {
        require(error.pointer()[1].ends_with('^'), "an error points at its place");
    }
}

} // namespace

void readAnyBytes(std::string_view bytes) {
    if (bytes.size() < 2)
        return;
    const int way = std::uint8_t(bytes[0]) % waysToRead;
    const unsigned choice = std::uint8_t(bytes[1]);
    const std::string_view rest = bytes.substr(2);
    try {
        switch (way) {
        case 0: return readFile(rest, optionsFor(choice));
        case 1: return readLive(rest, optionsFor(choice), false);
        case 2: return readLive(rest, optionsFor(choice), true);
        case 3: return runClock(rest, choice % 2 == 1);
        case 4: return runQuery(rest, choice % 2 == 0);
        case 5: std::ignore = parseAddress(std::string{rest}); return;
        case 6: return readNetCdf(rest, optionsFor(choice));
        default: readRaster(writeDescribedRaster(rest, fuzzFolder().path("image.tif")), optionsFor(choice));
        }
    } catch (const Error&) {
        require(way == 0 || way >= 4, "no live input ends a feed");
    }
}

} // namespace isofield

/// With ISOFIELD_FUZZ_WAYS set to some digits, an input for any other way is left out of the corpus.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer sets the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const ways = std::getenv("ISOFIELD_FUZZ_WAYS");
    if (ways && size > 0 && !std::strchr(ways, '0' + data[0] % isofield::waysToRead))
        return -1;
    isofield::readAnyBytes({reinterpret_cast<const char*>(data), size});
    return 0;
}
