#include "ui/map/support_source.h"

#include "engine/operators/field/support.h"
#include "ui/models/wording.h"

namespace isofield {
namespace {

struct Unit {
    const char* name;
    double size;
};

/// Wraps cells in a frame, in the first of `units` of which `most` is two or more, or else in the last.
FramePtr gaugeOf(const char* name, Raster cells, double most, std::initializer_list<Unit> units) {
    const Unit unit =
        *std::find_if(units.begin(), units.end() - 1, [&](const Unit& each) { return most >= 2 * each.size; });
    for (float& cell : cells.cells())
        cell /= float(unit.size);
    const auto gauge = std::make_shared<Frame>();
    gauge->name = name;
    gauge->unit = unit.name;
    gauge->range = {0, std::max(most / unit.size, 1e-3)};
    gauge->field = std::move(cells);
    return gauge;
}

} // namespace

void SupportSource::ask(FramePtr frame) {
    if (frame == m_wanted)
        return;
    m_wanted = std::move(frame);
    if (!m_wanted || (m_distances && m_distances->field.grid() != m_wanted->field.grid()))
        m_distances = m_ages = nullptr;
    work();
}

void SupportSource::work() {
    if (m_working || !m_wanted)
        return;
    m_working = true;
    m_background.run([this, frame = m_wanted] {
        FramePtr distances, ages;
        QString failure;
        try {
            ThreadPool pool{1};
            Support support = supportOf(*frame, pool);
            const Provenance& provenance = *frame->provenance;
            distances = gaugeOf("Distance to a reading", std::move(support.metres), provenance.method.radiusMetres,
                                {{"km", 1000}, {"m", 1}});
            ages =
                gaugeOf("Age of the nearest reading", std::move(support.seconds),
                        toSeconds(frame->end - provenance.start), {{"d", 86'400}, {"h", 3600}, {"min", 60}, {"s", 1}});
        } catch (const std::exception&) {
            failure = showFailure(std::current_exception());
        }
        m_background.deliver([this, frame, distances, ages, failure] {
            m_working = false;
            if (m_wanted && m_wanted->field.grid() == frame->field.grid()) {
                m_distances = distances;
                m_ages = ages;
            }
            if (frame != m_wanted)
                work();
            if (!failure.isEmpty())
                Q_EMIT failed(failure);
            Q_EMIT changed();
        });
    });
}

} // namespace isofield
