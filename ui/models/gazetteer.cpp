#include "ui/models/gazetteer.h"

#include "engine/geo/basemap.h"
#include "engine/geo/transforms.h"
#include "ui/models/session.h"

namespace isofield {

std::vector<Town> Gazetteer::places() {
    constexpr double marginDegrees = 1; // a town beside a small map still helps to locate it
    if (!m_session.document.isOpen())
        return {};
    if (const Grid& grid = m_session.document.plan().grid(); std::exchange(m_grid, grid) != grid)
        m_background.run([this, grid] {
            try {
                m_background.deliver(
                    [this, towns = basemapWithin(footprintOf(grid, Crs{}).grownBy(marginDegrees)).towns] {
                        m_towns = towns;
                        Q_EMIT changed();
                    });
            } catch (const Error&) { // the map reports this, since its backdrop fails too
            }
        });
    std::vector<Town> all = m_session.document.runningJob().places;
    all.insert(all.end(), m_towns.begin(), m_towns.end());
    return all;
}

} // namespace isofield
