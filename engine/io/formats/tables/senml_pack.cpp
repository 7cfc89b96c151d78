#include "engine/io/formats/tables/senml_pack.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace isofield {
namespace {

constexpr std::size_t mostWaiting = 100'000, mostSensors = 1'000'000;

bool isSenml(const std::vector<const JsonCell*>& cells) {
    const auto isAmong = [](std::string_view labels) {
        return [labels](const JsonCell* cell) {
            return cell->path.size() <= 4 && labels.find(" " + cell->path + " ") != labels.npos;
        };
    };
    return std::all_of(cells.begin(), cells.end(), isAmong(" bn bt bu bv bs bver n u v vs vb vd s t ut ")) &&
           std::any_of(cells.begin(), cells.end(), isAmong(" bn bt v vs vb vd s "));
}

} // namespace

bool SenmlPack::add(const std::vector<const JsonCell*>& cells, std::size_t line, const FormatDecoder::Visit& visit) {
    if (!isSenml(cells))
        return false;
    std::map<std::string, std::string, std::less<>> own;
    for (const JsonCell* cell : cells)
        (cell->path.starts_with('b') ? m_base : own)[cell->path] = cell->text;
    if (!own.contains("v"))
        return true;
    const auto sumOf = [&](const char* base, const char* label) {
        return parseNumber(m_base[base]).value_or(0) + parseNumber(own[label]).value_or(0);
    };
    constexpr double firstAbsolute = 1 << 28;
    const double seconds = sumOf("bt", "t");
    // Without a name of its own, or without a base, the last part of the whole name is the quantity.
    const std::string name = m_base["bn"] + own["n"];
    const std::size_t split =
        m_base["bn"].empty() || own["n"].empty() ? name.find_last_of(":/") + 1 : m_base["bn"].size();
    const bool isOneName = split == 0 || (own["n"].empty() && (own.contains("u") || !m_base["bu"].empty()));
    const std::string sensor = isOneName ? name : name.substr(0, split);
    Entry entry{sensor.substr(0, sensor.find_last_not_of(":/._-") + 1),
                isOneName ? "" : name.substr(split),
                own.contains("u") ? own["u"] : m_base["bu"],
                parseNumber(own["v"]) && !m_base["bv"].empty() ? formatNumber(sumOf("bv", "v")) : own["v"],
                seconds >= firstAbsolute && seconds < 1e11 ? std::optional{seconds} : std::nullopt,
                line};
    if (entry.unit == "lon" || entry.unit == "lat") {
        if (m_tracks.size() == mostSensors)
            m_tracks.clear();
        m_tracks[entry.sensor][entry.unit == "lat"][entry.seconds.value_or(0)] = entry.value;
    } else {
        m_entries.push_back(std::move(entry));
    }
    if (m_entries.size() == mostWaiting)
        flush(visit);
    return true;
}

void SenmlPack::close(const FormatDecoder::Visit& visit) {
    flush(visit);
    m_base.clear();
}

void SenmlPack::flush(const FormatDecoder::Visit& visit) {
    const std::vector<Entry> entries = std::exchange(m_entries, {});
    for (const Entry& entry : entries) {
        std::vector<std::string_view> names{"id", "quantity", "unit", "value"},
            fields{entry.sensor, entry.quantity, entry.unit, entry.value};
        const std::string time =
            entry.seconds ? formatTime(Time{std::chrono::milliseconds{std::llround(*entry.seconds * 1000)}}) : "";
        if (entry.seconds) {
            names.emplace_back("time");
            fields.emplace_back(time);
        }
        const auto tracks = m_tracks.find(entry.sensor);
        for (std::size_t axis = 0; tracks != m_tracks.end() && axis < 2; ++axis)
            if (const Track& track = tracks->second[axis]; !track.empty()) {
                const auto later = track.upper_bound(entry.seconds.value_or(0));
                names.emplace_back(axis == 0 ? "lon" : "lat");
                fields.emplace_back((later == track.begin() ? later : std::prev(later))->second);
            }
        visit(
            {.fields = fields, .text = join({fields.begin(), fields.end()}, " "), .line = entry.line, .names = names});
    }
    for (const Entry& entry : entries) // later packs need only the last position
        if (const auto tracks = m_tracks.find(entry.sensor); tracks != m_tracks.end())
            for (Track& track : tracks->second)
                track.erase(track.begin(), track.empty() ? track.end() : std::prev(track.end()));
}

} // namespace isofield
