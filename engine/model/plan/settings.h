#pragma once

#include "engine/model/method.h"
#include "engine/model/read_options.h"

#include "engine/model/alert.h"
#include "engine/model/live_options.h"
#include <map>
#include <span>
#include <string>

namespace isofield {

/// Options as typed, by their names without dashes. The command line, the window's controls and scenarios all speak
/// this one language.
using Options = std::map<std::string, std::string>;

/// A duration, or a number of rows.
using WindowLength = std::variant<Duration, std::int64_t>;

struct Length {
    double amount = 0;
    /// Else metres.
    bool inCells = false;
};

/// Options, parsed and checked. What is unset here is fitted to the data.
struct Settings {
    ReadOptions read;
    LiveOptions live;
    std::optional<WindowLength> window;
    std::optional<WindowLength> slide;

    std::optional<Crs> crs;
    std::optional<Box> extent;
    /// Else in `crs`.
    bool extentInSourceCrs = true;
    std::optional<double> cellMetres;
    int size = 512;

    std::optional<Length> radius;
    std::optional<double> metresPerSecond;
    /// Its radius and time scale are not set yet.
    IdwMethod method;

    Condition condition;
    Algorithm algorithm = Algorithm::Auto;
    int tileSide = 4;

    /// Without its rules.
    AlertOptions alerts;
    /// The predicate is this rule.
    bool alerting = false;
    Rule rule{"alert"};
    /// A file of places to name in regions.
    std::string places;
};

struct OptionSpec {
    enum class Form {
        Value,
        /// Its text is "true" or "false".
        Flag,
        /// Its text is the values, a line each.
        Repeatable,
    };

    const char* group;
    const char* name;
    const char* valueName;
    const char* help;
    void (*apply)(Settings&, const std::string& text);
    Form form = Form::Value;
};

/// The groups of options that say how sources are read, and how a broker or a server is reached.
inline constexpr const char *readingGroup = "Reading", *liveGroup = "Live sources", *linkGroup = "Connections";
inline constexpr const char* alertGroup = "Regions and alerts";

[[nodiscard]] std::span<const OptionSpec> optionSpecs();

/// Presets hold where `options` says nothing on their subject.
[[nodiscard]] Options withPresets(const Options& options, Options presets);
/// Throws UsageError, which names the option.
[[nodiscard]] Settings parseSettings(const Options& options, const Options& presets = {});

/// As `--radius` and `--window` read them back exactly.
[[nodiscard]] std::string formatMetres(double metres);
[[nodiscard]] std::string formatWindowLength(WindowLength length);

} // namespace isofield
