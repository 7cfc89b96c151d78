#include "tests/support/query_job.h"

#include "engine/exec/playhead.h"
#include <bit>

namespace isofield {

QueryJob::QueryJob(const QuerySpec& spec, const Options& options, FrameNeeds needs, unsigned threads) : pool{threads} {
    LoadListener listener;
    listener.notice = [this](const Notice& notice) {
        if (notice.level == Notice::Level::Warning)
            warnings.push_back(notice.text);
    };
    assembly.open(spec, options, pool, listener);
    fitted = assembly.plan(options, needs, pool);
    Playhead head{assembly.feeds(), {fitted.plan}, pool};
    for (head.lookAhead({}); !head.atEnd(); head.lookAhead({})) {
        head.advance();
        const Frames more = head.evaluate({});
        frames.insert(frames.end(), more.begin(), more.end());
        for (const Notice& notice : head.takeNotices())
            listener.notice(notice);
    }
    for (const auto& [name, feed] : assembly.feeds())
        rows += feed->rows(head.now().value_or(dawnOfTime));
}

bool haveTheSameCells(const Frame& a, const Frame& b) {
    const Grid& grid = a.field.grid();
    bool same = a.end == b.end && grid == b.field.grid() && a.passingCells == b.passingCells && a.classes == b.classes;
    for (int row = 0; same && row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column)
            same = same && a.passing.at({column, row}) == b.passing.at({column, row}) &&
                   std::bit_cast<std::uint32_t>(a.field.at({column, row})) ==
                       std::bit_cast<std::uint32_t>(b.field.at({column, row}));
    return same;
}

bool haveTheSameCells(const Frames& a, const Frames& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const FramePtr& x, const FramePtr& y) { return haveTheSameCells(*x, *y); });
}

} // namespace isofield
