#include "tests/support/workload.h"

#include "engine/base/text.h"
#include "engine/io/sim/seeded_rng.h"

#include <algorithm>

namespace isofield {
namespace {

using namespace std::chrono_literals;

constexpr Time firstStart{1'300'147'200s};
constexpr double west = 200'000, south = 3'900'000, cellMetres = 1000;

/// The sum of the plumes at a point, which is given in shares of the grid's side.
double plumesAt(Point at) {
    struct Plume {
        Point centre;
        double heading, length, width, strength;
    };
    double total = 0.02;
    for (const Plume& p : {Plume{{0.45, 0.50}, 0.6, 0.22, 0.08, 100},
                           {{0.25, 0.30}, 1.2, 0.10, 0.05, 55},
                           {{0.75, 0.72}, -0.3, 0.12, 0.06, 45},
                           {{0.70, 0.20}, 0.2, 0.05, 0.04, 30}}) {
        const double dx = at.x - p.centre.x, dy = at.y - p.centre.y, c = std::cos(p.heading), s = std::sin(p.heading);
        const double along = dx * c + dy * s, across = dy * c - dx * s + 0.025 * std::sin(14 * along);
        total += p.strength * std::exp(-(std::pow(along / p.length, 2) + std::pow(across / p.width, 2)) / 2);
    }
    return total;
}

/// A random road network: 60 roads for each 512 x 512 cells, of 5 to 15 links of 20 cells, with log-normal traffic.
class RoadMap {
public:
    RoadMap(int side, SeededRng rng) {
        const Box inside{1, 1, side - 1.0, side - 1.0};
        const double link = std::min(20.0, side / 3.0);
        for (long road = std::max(4L, std::lround(60 * std::pow(side / 512.0, 2))); road > 0; --road) {
            Point here{rng.uniform(1, side - 1), rng.uniform(1, side - 1)};
            double heading = rng.uniform(0, 2 * std::numbers::pi);
            const double traffic = std::exp(rng.normal());
            for (int turn = int(rng.uniform(5, 16)); turn > 0; --turn) {
                heading += 0.35 * rng.normal();
                const Point there{here.x + link * std::cos(heading), here.y + link * std::sin(heading)};
                if (!inside.contains(there)) {
                    heading += std::numbers::pi / 2;
                    continue;
                }
                m_links.emplace_back(here, there);
                m_shares.push_back((m_shares.empty() ? 0 : m_shares.back()) + traffic);
                here = there;
            }
        }
    }

    Point pick(SeededRng& rng) const {
        const auto link = std::lower_bound(m_shares.begin(), m_shares.end(), rng.uniform(0, m_shares.back()));
        const auto [a, b] = m_links[std::size_t(link - m_shares.begin())];
        const double along = rng.uniform();
        return {std::lerp(a.x, b.x, along) + 0.1 * rng.normal(), std::lerp(a.y, b.y, along) + 0.1 * rng.normal()};
    }

private:
    std::vector<std::pair<Point, Point>> m_links;
    std::vector<double> m_shares;
};

} // namespace

Grid Workload::grid() const {
    static const Crs utm = Crs::parse("EPSG:32654").value();
    return {utm, west, south + side * cellMetres, cellMetres, side, side};
}

IdwMethod Workload::method() {
    return {.radiusMetres = 16 * cellMetres, .metresPerSecond = 4 * cellMetres / 3600};
}

Window Workload::window(int number) const {
    const RoadMap roads{side, SeededRng{seed}};
    SeededRng rng = SeededRng{seed}.keyed(std::uint64_t(number) + 1);
    const Time start = firstStart + number * 1h;
    ReadingBatch batch;
    for (int i = 0; i < readings; ++i) {
        auto id = std::uint32_t(rng.uniform(0, readings));
        Duration age = 1ms * std::int64_t(rng.uniform(1, 3'600'001));
        Point place{rng.uniform(0, side), rng.uniform(0, side)};
        if (layout == SensorLayout::Sparse) {
            place = roads.pick(rng);
        } else if (layout == SensorLayout::Stations) {
            id %= std::uint32_t(std::max(2, readings / 10));
            SeededRng mast = SeededRng{seed}.keyed(~std::uint64_t{id / 2});
            place = {mast.uniform(0, side), mast.uniform(0, side)};
            age = std::chrono::ceil<std::chrono::minutes>(age);
        } else if (layout == SensorLayout::Lattice) {
            place = {std::round(place.x / 1.5) * 1.5, std::round(place.y / 1.5) * 1.5};
            age = ceilTo(Time{age}, 15min).time_since_epoch();
        } else if (layout == SensorLayout::Ring) {
            const double angle = rng.uniform(0, 2 * std::numbers::pi), distance = side * rng.uniform(0.71, 1.2);
            place = {side / 2.0 + distance * std::cos(angle), side / 2.0 + distance * std::sin(angle)};
        }
        const double drift = 0.01 * (number + toSeconds(age) / 3600);
        const double value = plumesAt({place.x / side - drift, place.y / side}) * std::exp(noise * rng.normal());
        batch.add({SensorId{id},
                   start + age,
                   {roundToDecimals(west + place.x * cellMetres, 1), roundToDecimals(south + place.y * cellMetres, 1)},
                   float(roundToDigits(value, 5))});
    }
    return windowOf(std::move(batch), start, start + 1h);
}

Window windowOf(ReadingBatch readings, Time start, Time end) {
    readings.sortByTime();
    const std::size_t size = readings.size();
    return {start, end, {{std::make_shared<const ReadingBatch>(std::move(readings)), 0, size}}};
}

std::vector<Reading> readingsOf(const Window& window) {
    std::vector<Reading> readings;
    for (const PaneSlice& slice : window.slices)
        for (std::size_t i = slice.begin; i < slice.end; ++i)
            readings.push_back((*slice.pane)[i]);
    return readings;
}

Plan planOf(const Grid& grid, const IdwMethod& method, const ApplyPredicate& predicate, FrameNeeds needs) {
    Plan plan;
    NodeId node = plan.add(ReadSensors{});
    node = plan.add(CutWindows{TimeWindow{1h, 1h}}, {node});
    node = plan.add(Interpolate{grid, method}, {node});
    if (predicate.condition.isSet())
        plan.add(predicate, {node});
    plan.needs = needs;
    return plan;
}

std::string asCsv(const std::vector<Reading>& readings, bool withHeader) {
    std::string text = withHeader ? "id,time,x,y,value\n" : "";
    for (const Reading& r : readings)
        text += join({std::to_string(std::uint32_t(r.id)), formatNumber(toSeconds(r.time.time_since_epoch())),
                      formatNumber(r.position.x), formatNumber(r.position.y), formatNumber(r.value)},
                     ",") +
                "\n";
    return text;
}

} // namespace isofield
