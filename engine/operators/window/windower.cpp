#include "engine/operators/window/windower.h"

namespace isofield {

void appendPane(std::deque<Pane>& panes, ReadingBatch batch) {
    if (!panes.empty() && panes.back()->size() + batch.size() <= smallPaneReadings) {
        ReadingBatch merged = *panes.back();
        panes.pop_back();
        merged.append(batch, 0, batch.size());
        batch = std::move(merged);
    }
    batch.sortByTime();
    panes.push_back(std::make_shared<const ReadingBatch>(std::move(batch)));
}

} // namespace isofield
