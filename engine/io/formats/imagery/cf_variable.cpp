#include "engine/io/formats/imagery/cf_variable.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

bool holds(std::span<const std::string> names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

bool isOneOf(std::string_view words, const std::string& name) {
    return words.find(" " + lowerCase(name) + " ") != words.npos;
}

} // namespace

CfVariable::CfVariable(const std::string& path, const std::string& name)
    : m_path{path}, m_file{path}, m_all{m_file.variables()} {
    if (const Variable* own = find([&](const Variable& each) { return each.path == name || each.path == "/" + name; }))
        m_own = *own;
    findTimes();
    for (const std::string& dimension : bandDimensions())
        if (const Variable* axis = axisOf(dimension); axis && !axis->isText)
            m_axes[dimension] = {axis->dimensions, m_file.numbersOf(*axis)};
}

const CfVariable::Variable* CfVariable::find(const std::function<bool(const Variable&)>& test) const {
    const auto found = std::find_if(m_all.begin(), m_all.end(), test);
    return found == m_all.end() ? nullptr : &*found;
}

const CfVariable::Variable* CfVariable::axisOf(const std::string& dimension) const {
    return find(
        [&](const Variable& each) { return each.name == dimension && each.dimensions == std::vector{dimension}; });
}

std::span<const std::string> CfVariable::bandDimensions() const {
    return std::span{m_own.dimensions}.first(std::max<std::size_t>(m_own.dimensions.size(), 2) - 2);
}

/// The time for which a forecast holds goes before the time at which it was made.
void CfVariable::findTimes() {
    const auto first = [&](auto test) {
        return find([&](const Variable& each) {
            return !each.isText && test(each) &&
                   std::all_of(each.dimensions.begin(), each.dimensions.end(),
                               [&](auto& name) { return holds(bandDimensions(), name); });
        });
    };
    const auto isDate = [](const Variable& each) { return each["units"].find(" since ") != std::string::npos; };
    const auto isAxis = [&](const Variable& each) { return holds(bandDimensions(), each.name); };
    const auto isReference = [](const Variable& each) { return each["standard_name"] == "forecast_reference_time"; };
    const Variable* time = first([&](auto& each) { return isDate(each) && each.name == "valid_time"; });
    time = time ? time : first([&](auto& each) { return isDate(each) && isAxis(each) && !isReference(each); });
    time = time ? time : first([&](auto& each) {
        return isDate(each) && !isReference(each) &&
               (each["standard_name"] == "time" || each.name == "time" ||
                holds(split(m_own["coordinates"], ' '), each.name));
    });
    const Variable* reference = time ? nullptr : first([&](auto& each) { return isDate(each) && isReference(each); });
    time = time ? time
           : reference
               ? reference
               : first([&](auto& each) { return each.name == "time" && isAxis(each) && !each["units"].empty(); });
    for (std::size_t i = 0; !time && i < bandDimensions().size(); ++i)
        if (lowerCase(m_own.dimensions[i]) == "time" && m_own.sizes[i] > 1 && !axisOf(m_own.dimensions[i]))
            throw IoError{
                m_path,
                "the file has " + countOf(m_own.sizes[i], "step") + " of time, and no variable gives their times",
                "give it an axis of times, as with cdo settaxis, or keep each time in a file that is named after it"};
    if (!time)
        return;
    m_times.push_back({time->dimensions, m_file.unixSecondsOf(*time)});
    const Variable* period = first([](auto& each) { return each["standard_name"] == "forecast_period"; });
    if (const auto toSeconds = reference && period ? conversionBetween((*period)["units"], "s") : std::nullopt) {
        std::vector<double>& seconds =
            m_times.emplace_back(Coordinate{period->dimensions, m_file.numbersOf(*period)}).numbers;
        std::transform(seconds.begin(), seconds.end(), seconds.begin(), *toSeconds);
    }
}

std::size_t CfVariable::indexOf(const std::string& dimension, int band) const {
    auto rest = std::uint64_t(band - 1);
    for (std::size_t i = bandDimensions().size(); i-- > 0; rest /= m_own.sizes[i])
        if (m_own.dimensions[i] == dimension)
            return rest % m_own.sizes[i];
    return 0;
}

double CfVariable::numberAt(const Coordinate& coordinate, int band) const {
    std::size_t place = 0;
    for (const std::string& dimension : coordinate.dimensions)
        place = place * m_own.sizes[std::size_t(std::find(m_own.dimensions.begin(), m_own.dimensions.end(), dimension) -
                                                m_own.dimensions.begin())] +
                indexOf(dimension, band);
    return place < coordinate.numbers.size() ? coordinate.numbers[place] : NAN;
}

void CfVariable::describe(RasterBandRef& bandRef) const {
    double seconds = 0;
    for (const Coordinate& part : m_times)
        seconds += numberAt(part, bandRef.band);
    if (!(std::abs(seconds) < 1e11))
        throw IoError{m_path, "one of the file's times is missing, or is no real date", "correct it, as with ncap2"};
    // A satellite's file may give only the day of its scan here, and the scan's start in an attribute.
    const Time time{std::chrono::milliseconds{std::llround(seconds * 1000)}};
    const bool isDayOfScan = !m_times.empty() && m_times[0].numbers.size() == 1 &&
                             !m_file.attribute("time_coverage_start").empty() && bandRef.time &&
                             std::chrono::floor<std::chrono::days>(*bandRef.time) == time;
    if (!m_times.empty() && !isDayOfScan) {
        bandRef.time = time;
        bandRef.duration = {};
    }
    std::vector<std::string> levels;
    for (const std::string& dimension : bandDimensions()) {
        if (dimension == "expver" ||
            std::any_of(m_times.begin(), m_times.end(), [&](auto& part) { return holds(part.dimensions, dimension); }))
            continue;
        const double number = m_axes.contains(dimension) ? numberAt(m_axes.at(dimension), bandRef.band)
                                                         : double(indexOf(dimension, bandRef.band) + 1);
        levels.push_back(formatNumber(roundToDigits(number, 7)));
        if (isOneOf(" number member realization ensemble ens ensemble_member ", dimension))
            bandRef.member = levels.back();
    }
    bandRef.level = join(levels, ",");
    const Calibration own = m_own.calibration();
    bandRef.calibration.codes = m_own["missing_value"].empty() || m_own["missing_value"] == m_own["_FillValue"]
                                    ? decltype(own.codes){}
                                    : own.codes;
    bandRef.calibration.least = own.least;
    bandRef.calibration.most = own.most;
}

void CfVariable::mergeVersions(std::vector<RasterBandRef>& bandRefs) const {
    if (!holds(bandDimensions(), "expver"))
        return;
    std::map<std::pair<std::optional<Time>, std::string>, RasterBandRef*> firsts;
    for (RasterBandRef& bandRef : bandRefs)
        if (const auto [first, isNew] = firsts.try_emplace({bandRef.time, bandRef.level}, &bandRef); !isNew)
            first->second->otherBand = std::exchange(bandRef.band, 0);
    std::erase_if(bandRefs, [](const RasterBandRef& bandRef) { return bandRef.band == 0; });
}

void CfVariable::place(RasterBandRef& bandRef) const {
    const std::size_t count = m_own.dimensions.size();
    const Variable *last = count < 2 ? nullptr : axisOf(m_own.dimensions[count - 1]),
                   *before = count < 2 ? nullptr : axisOf(m_own.dimensions[count - 2]);
    const Variable* pole =
        find([](const Variable& each) { return each["grid_mapping_name"] == "rotated_latitude_longitude"; });
    const auto isNorthward = [](const std::string& name, const Variable* axis) {
        return isOneOf(" lat latitude y rlat ", name) ||
               (axis && ((*axis)["axis"] == "Y" || (*axis)["units"] == "degrees_north"));
    };
    if (count >= 2 && isNorthward(m_own.dimensions.back(), last)) {
        const std::vector<double> x = before && last && !pole ? m_file.numbersOf(*before) : std::vector<double>{};
        const std::vector<double> y = x.empty() ? x : m_file.numbersOf(*last);
        const auto stepOf = [](const std::vector<double>& centres) {
            const double step = centres.size() < 2 ? NAN : (centres.back() - centres[0]) / double(centres.size() - 1);
            for (std::size_t i = 0; i < centres.size(); ++i)
                if (!(std::abs(centres[i] - centres[0] - double(i) * step) < std::abs(step) / 10))
                    return double(NAN);
            return step;
        };
        const double width = stepOf(x), height = stepOf(y);
        if (!(width > 0) || std::isnan(height))
            throw IoError{m_path, "the file has longitude before latitude, on axes that are uneven or run west",
                          "swap them, as with ncpdq -a lat,lon"};
        bandRef.transposed = true;
        bandRef.placement = {(*last)["units"] == "degrees_north" ? Crs{}.text() : "",
                             {x[0] - width / 2, width, 0, y[0] - height / 2, 0, height}};
    } else if (pole && last && (m_own["grid_mapping"] == pole->name || (*last)["standard_name"] == "grid_longitude")) {
        const auto degrees = [&](const char* attribute) { return parseNumber((*pole)[attribute]).value_or(0); };
        bandRef.placement = {
            "+proj=ob_tran +o_proj=longlat +datum=WGS84 +o_lat_p=" + formatNumber(degrees("grid_north_pole_latitude")) +
                " +o_lon_p=" + formatNumber(degrees("north_pole_grid_longitude")) +
                " +lon_0=" + formatNumber(180 + degrees("grid_north_pole_longitude")),
            {},
            true};
    }
}

} // namespace isofield
