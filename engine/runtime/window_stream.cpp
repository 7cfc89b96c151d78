#include "engine/runtime/window_stream.h"

#include "engine/core/bounded_queue.h"
#include "engine/window/total_order.h"

namespace isofield {
namespace {

constexpr std::size_t panesAhead = 8;

/// A windower, and the time after which it wants readings.
struct Start {
    std::unique_ptr<Windower> windower;
    Time after;
};

Start startAt(const Feed& feed, TimeWindow shape, Time from) {
    const Time end = ceilTo(std::clamp(from, feed.info().first, feed.info().last), shape.slide);
    return {makeTimeWindower(shape, end), end - std::max(shape.size, shape.slide)};
}

Start startAt(const Feed& feed, CountWindow shape, Time from) {
    if (from <= feed.info().first)
        return {makeCountWindower(shape), dawnOfTime};
    from = std::min(from, feed.info().last);
    const auto countUpTo = [&](Time time) { return std::int64_t(feed.countUpTo(time)); };
    const std::int64_t end = (countUpTo(from - Duration{1}) / shape.slide + 1) * shape.slide;
    // The latest time up to which no reading is needed.
    Time after = feed.info().first - Duration{1};
    for (Time tooLate = from; tooLate - after > Duration{1};) {
        const Time middle = after + (tooLate - after) / 2;
        (countUpTo(middle) <= end - shape.size ? after : tooLate) = middle;
    }
    return {makeCountWindower(shape, CountStart{countUpTo(after), end}), after};
}

} // namespace

WindowStream::WindowStream(const Feed& feed, const WindowShape& shape, const Crs& plane, Time from)
    : m_queue{std::make_unique<BoundedQueue<const ReadingBatch>>(panesAhead)} {
    Start start = std::visit([&](auto kind) { return startAt(feed, kind, from); }, shape);
    m_windower = std::move(start.windower);
    const bool counted = std::holds_alternative<CountWindow>(shape);
    m_reader = std::jthread{[this, &feed, after = start.after, counted, plane](const std::stop_token& stop) {
        try {
            readAhead(feed, after, counted, plane, stop);
            m_queue->close();
        } catch (...) {
            m_queue->close(std::current_exception());
        }
    }};
}

WindowStream::~WindowStream() = default;

void WindowStream::readAhead(const Feed& feed, Time after, bool inTotalOrder, const Crs& plane,
                             const std::stop_token& stop) {
    const Projection toPlane{feed.info().crs, plane};
    TotalOrder order{feed.names()};
    const auto cursor = feed.read(after);
    for (bool more = true; more && !stop.stop_requested();) {
        std::unique_lock working{m_reading};
        auto next = cursor->next();
        more = next.has_value();
        ReadingBatch batch = !more ? order.flush() : inTotalOrder ? order.add(*next) : std::move(*next);
        toPlane.apply(batch.x, batch.y);
        working.unlock();
        if (!batch.empty())
            m_queue->push(std::make_shared<const ReadingBatch>(std::move(batch)), stop);
    }
}

std::optional<Window> WindowStream::next(const std::stop_token& stop) {
    for (;;) {
        if (auto window = m_windower->next(); window || m_drained)
            return window;
        if (Pane pane = m_queue->pop(stop)) {
            m_windower->add(std::move(pane));
        } else {
            m_windower->finish();
            m_drained = true;
        }
    }
}

} // namespace isofield
