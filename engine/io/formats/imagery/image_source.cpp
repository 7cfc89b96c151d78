#include "engine/io/formats/imagery/image_source.h"

#include "engine/base/text.h"
#include "engine/io/formats/imagery/image_file.h"
#include "engine/io/formats/tables/table.h"

#include <filesystem>
#include <map>
#include <set>

namespace isofield {
namespace {

namespace fs = std::filesystem;

/// Lists the files under a folder, except hidden ones and those that a download or a copy marks as unfinished.
std::vector<std::string> filesUnder(const std::string& folder) {
    std::vector<std::string> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry{folder, fs::directory_options::skip_permission_denied, error};
         !error && entry != fs::end(entry); entry.increment(error)) {
        const std::string name = entry->path().filename().string(), suffix = entry->path().extension().string();
        if (name.starts_with('.') || name == "__MACOSX")
            entry.disable_recursion_pending();
        else if (suffix != ".part" && suffix != ".tmp" && suffix != ".crdownload" && suffix != ".partial")
            files.push_back(entry->path().string());
    }
    std::sort(files.begin(), files.end());
    return files;
}

/// GRIB's levels look like 2-HTGL or 85000-ISBL. A pressure may be given in hPa.
void keepLevel(std::vector<RasterBandRef>& bandRefs, const std::string& wanted) {
    const auto number = parseNumber(wanted);
    const auto numberOf = [](const RasterBandRef& each) {
        return parseNumber(each.level.substr(0, each.level.find('-', 1)));
    };
    const auto isInHectopascals = [&](const RasterBandRef& each) {
        return number && each.level.ends_with("-ISBL") && 100 * *number == numberOf(each);
    };
    const bool takesHectopascals = std::any_of(bandRefs.begin(), bandRefs.end(), isInHectopascals);
    std::erase_if(bandRefs, [&](const RasterBandRef& each) {
        const bool isIt = takesHectopascals
                              ? isInHectopascals(each)
                              : lowerCase(each.level) == lowerCase(wanted) || (number && number == numberOf(each));
        return !each.level.empty() && !isIt;
    });
}

void applyOptions(const ReadOptions& options, RasterBandRef& bandRef) {
    const std::optional<UnitConversion> conversion = conversionFor(bandRef.unit, options);
    if (!conversion)
        throw UsageError{bandRef.file,
                         "values in " + inQuotes(bandRef.unit) + " cannot be converted to " +
                             inQuotes(options.unit.value_or("")),
                         "leave out --unit, or give the factor with --scale"};
    bandRef.calibration.conversion = *conversion;
    bandRef.unit = options.unit.value_or(options.scale == 1 ? bandRef.unit : "");
    bandRef.time = options.time == "none" ? std::nullopt : bandRef.time;
}

template <class Part>
std::string listedChoices(const std::vector<RasterBandRef>& bandRefs, Part part) {
    std::vector<std::string> all;
    for (const RasterBandRef& bandRef : bandRefs)
        if (all.size() < 60 && !(bandRef.*part).empty() && std::count(all.begin(), all.end(), bandRef.*part) == 0)
            all.push_back(bandRef.*part);
    return printable(
        join(all, part == &RasterBandRef::level && bandRefs[0].level.find(',') != std::string::npos ? " or " : ", "));
}

} // namespace

ImageSource::ImageSource(const std::string& text) : path{text} {
    const std::size_t hash = text.rfind('#');
    if (std::error_code absent; hash == std::string::npos || fs::exists(text, absent))
        return;
    const std::size_t at = std::min(text.find('@', hash), text.size());
    path = text.substr(0, hash);
    band = text.substr(hash + 1, at - hash - 1);
    level = text.substr(std::min(at + 1, text.size()));
}

std::vector<std::string> ImageSource::files(const std::function<bool(const std::string&)>& known) const {
    if (std::error_code absent; !fs::is_directory(path, absent))
        return {path};
    std::vector<std::string> files = filesUnder(path);
    std::erase_if(files, [&](const std::string& file) { return (known && known(file)) || !isImageFile(file); });
    return files;
}

std::string wordsOf(const std::string& name) {
    std::string words;
    for (const char c : name)
        if (isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c < 0)
            words += c;
        else if (!words.empty() && !words.ends_with('_'))
            words += '_';
    return words.substr(0, words.find_last_not_of('_') + 1);
}

int ImageSource::fitOf(const RasterBandRef& bandRef) const {
    const std::string wanted = lowerCase(wordsOf(band));
    const auto isIt = [&](const std::string& name) { return !name.empty() && lowerCase(wordsOf(name)) == wanted; };
    if (band.empty() || isIt(bandRef.name) || std::any_of(bandRef.aliases.begin(), bandRef.aliases.end(), isIt))
        return 2;
    const std::string whole = "_" + lowerCase(wordsOf(bandRef.family + "_" + bandRef.name)) + "_";
    return whole.find("_" + wanted + "_") != std::string::npos || "_" + wanted + "_" == "_image" + whole;
}

std::vector<RasterBandRef> ImageSource::pick(const std::string& file, const ReadOptions& options) const {
    if (!band.empty() && file == path && isStationSeries(file))
        throw UsageError{file, "the file has readings of stations, and no image",
                         "leave out the #, and give --value " + inQuotes(band)};
    const std::vector<RasterBandRef> all = platesIn(file, band, options);
    const bool isUndated = level == "undated";
    const std::string height = level.empty() || isUndated ? options.level : level;
    int best = 1;
    for (const RasterBandRef& bandRef : all)
        best = std::max(best, fitOf(bandRef));
    std::vector<RasterBandRef> bandRefs = all;
    std::erase_if(bandRefs, [&](const RasterBandRef& bandRef) { return fitOf(bandRef) < best; });
    for (RasterBandRef& bandRef : bandRefs)
        bandRef.time = isUndated ? std::nullopt : bandRef.time;
    if (bandRefs.empty()) {
        const std::vector<std::string> variables = variablesIn(file);
        throw UsageError{file, "the file has no band or variable " + inQuotes(band),
                         "choose from " + (variables.empty() ? listedChoices(all, &RasterBandRef::name)
                                                             : printable(join(variables)))};
    }
    if (const std::string members = listedChoices(bandRefs, &RasterBandRef::member); !options.member.empty()) {
        std::erase_if(bandRefs,
                      [&](const RasterBandRef& each) { return !each.member.empty() && each.member != options.member; });
        if (bandRefs.empty())
            throw UsageError{file, "the file has no member " + inQuotes(options.member), "choose from " + members};
    }
    const std::string levels = listedChoices(bandRefs, &RasterBandRef::level);
    if (!height.empty())
        keepLevel(bandRefs, height);
    if (bandRefs.empty())
        throw UsageError{file, "the file has no level " + inQuotes(height), "choose from " + levels};
    std::set<std::string> members;
    for (const RasterBandRef& bandRef : bandRefs)
        members.insert(bandRef.member);
    if (members.erase(""); members.size() > 1)
        throw UsageError{file, "the file has an ensemble of " + countOf(members.size(), "member"),
                         "give --member and one of " + listedChoices(bandRefs, &RasterBandRef::member)};
    std::map<std::string, std::string> levelOf;
    for (const RasterBandRef& bandRef : bandRefs)
        if (levelOf.try_emplace(bandRef.name, bandRef.level).first->second != bandRef.level)
            throw UsageError{file, inQuotes(bandRef.name) + " has several levels", "give --level and one of " + levels};
    for (RasterBandRef& bandRef : bandRefs)
        applyOptions(options, bandRef);
    return bandRefs;
}

bool isImageSource(const std::string& source, const ReadOptions& options) {
    const ImageSource parts{source};
    if (std::error_code absent; !fs::is_directory(parts.path, absent))
        return parts.path == satelliteDemo ||
               (isImageFile(parts.path) && (parts.path != source || !isStationSeries(parts.path)));
    if (options.follow || parts.path != source)
        return true;
    const std::vector<std::string> files = filesUnder(parts.path);
    const auto tables =
        std::count_if(files.begin(), files.end(), [](const std::string& file) { return hasTableName(file); });
    return std::count_if(files.begin(), files.end(), isImageFile) > tables &&
           !isStationSeries(*std::find_if(files.begin(), files.end(), isImageFile));
}

} // namespace isofield
