#pragma once

#include "engine/exec/executor.h"

#include <list>

namespace isofield {

/// The executors of a pipeline. Subscriptions that read the same windows of files and the same scanners share a replay,
/// and all that read live readings share one executor, since a live feed has one source of windows.
///
/// Any thread but an executor's may call it.
class ExecutorPool {
public:
    /// `options` are for all executors, but for their `always`, which is for that of live readings. `pace` is for those
    /// whose streams all end.
    ExecutorPool(ThreadPool& pool, Executor::Options options, Pace pace);

    /// Returns the subscription's executor, which may be new and is then paused. With `mostWays`, throws LimitError if
    /// there would be more replays than that, or more ways of windowing live readings.
    Executor& add(const SubscriptionPtr& subscription, const std::vector<FeedWindows>& windows,
                  std::optional<std::size_t> mostWays = {});
    /// A replay ends with its last subscription.
    void remove(const SubscriptionPtr& subscription);
    /// Gives each executor a thread, and plays.
    void playAll();

private:
    struct Member {
        SubscriptionPtr subscription;
        std::vector<FeedWindows> windows;
    };
    struct Group {
        /// The windows of the group's first member; none for the group of live readings.
        std::vector<FeedWindows> windows;
        std::unique_ptr<Executor> executor;
        std::vector<Member> members{};
    };

    [[nodiscard]] std::size_t waysOf(const Group& group, const std::vector<FeedWindows>& more) const;

    ThreadPool& m_pool;
    Executor::Options m_options;
    Pace m_pace;
    std::mutex m_mutex;
    std::list<Group> m_groups;
};

} // namespace isofield
