#include "engine/sources/files/window_stream.h"

#include "engine/base/bounded_queue.h"
#include "engine/operators/window/total_order.h"

#include <utility>

namespace isofield {
namespace {

constexpr std::size_t panesAhead = 8;

} // namespace

WindowStream::Part WindowStream::startAt(const Feed& feed, TimeWindow shape, Time from) {
    if (from <= feed.info().first)
        return {makeTimeWindower(shape), dawnOfTime};
    const Time end = ceilTo(std::clamp(from, feed.info().first, feed.info().last), shape.slide);
    return {makeTimeWindower(shape, end), end - std::max(shape.size, shape.slide)};
}

WindowStream::Part WindowStream::startAt(const Feed& feed, CountWindow shape, Time from) {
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

WindowStream::WindowStream(const Feed& feed, const std::vector<WindowShape>& shapes, const Crs& plane, Time from)
    : m_queue{std::make_unique<BoundedQueue<const ReadingBatch>>(panesAhead)} {
    Time after = Time::max();
    bool counted = false;
    for (const WindowShape& shape : shapes) {
        after = std::min(
            after, m_parts.emplace_back(std::visit([&](auto kind) { return startAt(feed, kind, from); }, shape)).after);
        counted = counted || std::holds_alternative<CountWindow>(shape);
    }
    m_reader = std::jthread{[this, &feed, after, counted, plane](const std::stop_token& stop) {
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

void WindowStream::share(const Pane& pane) {
    for (const Part& part : m_parts) {
        if (!pane) {
            part.windower->finish();
        } else if (const std::size_t first = pane->countUpTo(part.after); first == 0) {
            part.windower->add(pane);
        } else if (first < pane->size()) {
            const auto rest = std::make_shared<ReadingBatch>();
            rest->append(*pane, first, pane->size());
            part.windower->add(rest);
        }
    }
    m_drained = !pane;
}

std::optional<Window> WindowStream::next(const std::stop_token& stop) {
    for (Part& part : m_parts)
        while (!part.head && !(part.head = part.windower->next()) && !m_drained)
            share(m_queue->pop(stop));
    const auto endOf = [](const Part& part) { return part.head ? part.head->end : Time::max(); };
    const auto first = std::min_element(m_parts.begin(), m_parts.end(),
                                        [&](const Part& a, const Part& b) { return endOf(a) < endOf(b); });
    std::optional<Window> window = std::exchange(first->head, {});
    if (window) {
        window->cut = std::size_t(first - m_parts.begin());
        window->moreInBatch =
            std::any_of(first, m_parts.end(), [&](const Part& part) { return endOf(part) == window->end; });
    }
    return window;
}

} // namespace isofield
