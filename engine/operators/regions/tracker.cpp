#include "engine/operators/regions/tracker.h"

#include "engine/geo/ground.h"

#include <unordered_set>
#include <utility>

namespace isofield {
namespace {

constexpr std::size_t none = SIZE_MAX;

/// The cells of `to` that they touch.
std::vector<CellRun> movedOnto(const Grid& to, const Grid& from, const std::vector<CellRun>& runs) {
    std::vector<CellRun> moved;
    for (const CellRun& run : to.crs == from.crs ? std::span{runs} : std::span<const CellRun>{}) {
        const Point first = to.placeOf(from.pointAt(run.left + 0.01, run.row + 0.01)),
                    last = to.placeOf(from.pointAt(run.right - 0.01, run.row + 0.99));
        const auto cell = [](double place) { return int(std::floor(std::clamp(place, -1.0, 1e9))); };
        const CellBox box = to.cells().within({cell(first.x), cell(first.y), cell(last.x) + 1, cell(last.y) + 1});
        for (int row = box.top; row < box.bottom; ++row)
            moved.push_back({row, box.left, box.right, run.region});
    }
    std::sort(moved.begin(), moved.end(), isBefore);
    return moved;
}

void setMotion(Region& region, const Region& before, Duration elapsed) {
    const Point from = before.centroidLonLat, to = region.centroidLonLat;
    const double seconds = toSeconds(elapsed), metres = chordMetres(from, to);
    region.metresPerSecond = metres < 1e-3 ? 0 : metres / seconds;
    if (region.metresPerSecond > 0)
        region.headingDegrees = bearingDegrees(from, to);
}

} // namespace

/// From one frame to the next.
class Tracker::Step {
public:
    Step(const State& before, Frame& frame, const Labelling& labelling, const Sight& sight)
        : m_before{before}, m_frame{frame}, m_sight{sight},
          m_after{frame.field.grid(), {}, labelling.runs, before.lastId},
          m_oldRuns{before.grid == m_after.grid ? before.runs : movedOnto(m_after.grid, before.grid, before.runs)},
          m_children(before.tracks.size()), m_parents(frame.regions.size()) {}

    State take(double minAreaKm2) && {
        link();

        for (std::size_t i = 0; i < m_frame.regions.size(); ++i)
            inherit(i, minAreaKm2);
        for (const auto& [id, region] : m_sight.sensors)
            m_after.tracks[region].sensors.push_back(id);
        tellOfChanges();
        seeToTheRest();
        return std::move(m_after);
    }

private:
    void link() {
        std::vector<std::pair<std::size_t, std::size_t>> pairs;
        for (const CellRun& old : m_oldRuns)
            for (auto run = firstRunFrom(m_after.runs, {old.left, old.row});
                 run != m_after.runs.end() && run->row == old.row && run->left < old.right; ++run)
                pairs.emplace_back(old.region, run->region);
        std::sort(pairs.begin(), pairs.end());
        pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
        for (const auto& [old, young] : pairs) {
            m_children[old].push_back(young);
            m_parents[young].push_back(old);
        }
        // The largest first, and of equal ones the first.
        for (std::vector<std::size_t>& parts : m_children)
            std::stable_sort(parts.begin(), parts.end(), [&](std::size_t a, std::size_t b) {
                return m_frame.regions[a].cells > m_frame.regions[b].cells;
            });
        for (std::vector<std::size_t>& parts : m_parents)
            std::stable_sort(parts.begin(), parts.end(), [&](std::size_t a, std::size_t b) {
                return m_before.tracks[a].region.cells > m_before.tracks[b].region.cells;
            });
    }

    [[nodiscard]] std::size_t forebearOf(std::size_t young) const {
        const auto found = std::find_if(m_parents[young].begin(), m_parents[young].end(),
                                        [&](std::size_t old) { return m_children[old][0] == young; });
        return found == m_parents[young].end() ? none : *found;
    }

    void inherit(std::size_t young, double minAreaKm2) {
        Region& region = m_frame.regions[young];
        const std::size_t forebear = forebearOf(young);
        const Track* old = forebear == none ? nullptr : &m_before.tracks[forebear];
        region.id = old ? old->region.id : ++m_after.lastId;
        region.age = old ? m_frame.end - old->born : Duration{};
        const auto isLarge = [&](const Region& each) { return each.areaKm2 >= minAreaKm2; };
        if (const Duration elapsed = old && !old->unobserved ? m_frame.end - old->seen : Duration{};
            elapsed > Duration{} && !m_frame.preview) { // part of a window does not compare with a whole one
            region.growthKm2PerHour = (region.areaKm2 - old->region.areaKm2) / toSeconds(elapsed) * 3600;
            // A centroid that jumps because a sizeable part came or went has not moved.
            const auto sizeable = [](const Region& part, const Region& whole) {
                return part.cells * 20 >= whole.cells;
            };
            const auto& children = m_children[forebear];
            const bool split = children.size() > 1 && sizeable(m_frame.regions[children[1]], region);
            if (!split && std::none_of(m_parents[young].begin(), m_parents[young].end(), [&](std::size_t other) {
                    return other != forebear && sizeable(m_before.tracks[other].region, old->region);
                }))
                setMotion(region, old->region, elapsed);
        }
        std::vector<Ring> outline = std::exchange(region.outline, {});
        m_after.tracks.push_back(
            {region, m_frame.end - region.age, m_frame.end, region.peakCell, isLarge(region) || (old && old->counts)});
        region.outline = std::move(outline);
    }

    void tellOfChanges() {
        const auto idsOf = [](const std::vector<std::size_t>& parts, const std::vector<Track>& tracks, int except) {
            std::vector<int> ids;
            for (const std::size_t part : parts)
                if (tracks[part].counts && tracks[part].region.id != except)
                    ids.push_back(tracks[part].region.id);
            return ids;
        };
        for (std::size_t old = 0; old < m_children.size(); ++old)
            if (const Track& track = m_before.tracks[old]; track.counts && m_children[old].size() > 1)
                if (std::vector<int> others =
                        idsOf({m_children[old].begin() + 1, m_children[old].end()}, m_after.tracks, track.region.id);
                    !others.empty())
                    m_frame.events.push_back({RegionEvent::Kind::Split, track.region.id, std::move(others)});
        for (std::size_t young = 0; young < m_parents.size(); ++young) {
            const Track& track = m_after.tracks[young];
            std::vector<std::size_t> ended = m_parents[young];
            std::erase_if(ended, [&](std::size_t old) { return m_children[old][0] != young; });
            if (track.counts && idsOf(m_parents[young], m_before.tracks, 0).empty())
                m_frame.events.push_back({RegionEvent::Kind::Appear, track.region.id});
            if (std::vector<int> others = idsOf(ended, m_before.tracks, track.region.id); !others.empty())
                m_frame.events.push_back({RegionEvent::Kind::Merge, track.region.id, std::move(others)});
        }
    }

    /// The sensors of these earlier tracks that have no reading in the window.
    [[nodiscard]] std::unordered_set<SensorId> silentSensorsOf(const std::vector<std::size_t>& tracks) const {
        std::unordered_set<SensorId> sensors;
        for (const std::size_t track : tracks)
            sensors.insert(m_before.tracks[track].sensors.begin(), m_before.tracks[track].sensors.end());
        return silentAmong(std::move(sensors), m_sight.readings);
    }

    /// Deals with the earlier tracks that no region overlaps.
    void seeToTheRest() {
        std::vector<std::size_t> orphans, places(m_before.tracks.size(), none);
        for (std::size_t old = 0; old < m_children.size(); ++old)
            if (m_children[old].empty())
                orphans.push_back(old);
        std::stable_sort(orphans.begin(), orphans.end(), [&](std::size_t a, std::size_t b) {
            return m_before.tracks[a].region.cells > m_before.tracks[b].region.cells;
        });
        const std::size_t seen = m_after.tracks.size();
        const std::unordered_set<SensorId> silent = silentSensorsOf(orphans);
        for (const std::size_t old : orphans) {
            Track track = m_before.tracks[old];
            const auto peak = m_before.grid.crs == m_after.grid.crs
                                  ? m_after.grid.cellAt(m_before.grid.centreOf(track.peak))
                                  : std::nullopt;
            const bool isSilent =
                !track.sensors.empty() && std::all_of(track.sensors.begin(), track.sensors.end(),
                                                      [&](SensorId id) { return silent.contains(id); });
            if (peak && m_sight.hasData(*peak) && !isSilent) {
                if (track.counts)
                    m_frame.events.push_back({RegionEvent::Kind::Vanish, track.region.id});
            } else if (m_after.tracks.size() - seen < mostUnobserved) {
                track.unobserved = true;
                track.region.age = m_frame.end - track.born;
                track.region.growthKm2PerHour = track.region.metresPerSecond = track.region.headingDegrees =
                    std::nullopt;
                if (track.counts)
                    m_frame.unobserved.push_back(track.region);
                track.peak = peak.value_or(Cell{});
                places[old] = m_after.tracks.size();
                if (peak) // one that has left the grid is told of once
                    m_after.tracks.push_back(std::move(track));
                else
                    places[old] = none;
            }
        }
        const std::size_t own = m_after.runs.size();
        for (CellRun run : m_oldRuns)
            if (run.region = places[run.region]; run.region != none)
                m_after.runs.push_back(run);
        std::inplace_merge(m_after.runs.begin(), m_after.runs.begin() + std::ptrdiff_t(own), m_after.runs.end(),
                           isBefore);
    }

    const State& m_before;
    Frame& m_frame;
    const Sight& m_sight;
    State m_after;
    std::vector<CellRun> m_oldRuns;
    std::vector<std::vector<std::size_t>> m_children; // of each old track, the new regions that overlap it
    std::vector<std::vector<std::size_t>> m_parents;
};

void Tracker::adopt(const Tracker& other) {
    const bool hasFollowedAFrame = m_after != nullptr;
    m_before = hasFollowedAFrame || !other.m_after ? other.m_before : other.m_after;
    m_after = hasFollowedAFrame ? other.m_after : nullptr;
}

void Tracker::follow(Frame& frame, const Labelling& labelling, const Sight& sight, double minAreaKm2) {
    if (m_after && frame.number != m_number)
        m_before = std::exchange(m_after, {});
    State after = Step{*m_before, frame, labelling, sight}.take(minAreaKm2);
    m_after = frame.preview ? nullptr : std::make_shared<const State>(std::move(after));
    m_number = frame.number;
}

} // namespace isofield
