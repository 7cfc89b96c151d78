#pragma once

#include "engine/pipeline/alerting/rule_runner.h"
#include "engine/pipeline/executor_pool.h"
#include "engine/pipeline/job.h"
#include "engine/pipeline/map_growth.h"
#include "engine/pipeline/place_files.h"
#include "engine/pipeline/refit_schedule.h"

namespace isofield {

/// What the parts of a Pipeline share: pipeline.cpp opens and closes a job, planning.cpp plans it, and playing.cpp runs
/// the plans.
struct Pipeline::State {
    using Use = PipelineSetup::Use;

    State(Pipeline& pipeline, Project job, PipelineSetup given, ThreadPool* shared, unsigned threads);
    [[nodiscard]] LiveSources liveSources() const;
    [[nodiscard]] AlertOptions alertsOf(const Project& job) const;
    void openSources(const Project& job, const LoadListener& listener, const std::stop_token& stop);
    /// The pipeline that is being replaced, if that has this journal.
    [[nodiscard]] std::shared_ptr<Pipeline> holderOf(const std::string& journal) const;
    /// Without a rule, a journal is opened only to list the alerts of an earlier run.
    void openAlerts(const AlertOptions& alerts, const Options& options);
    [[nodiscard]] Options recordedOptions(const Options& options, const Options& fitted) const;

    /// A live feed records by itself, and only needs to be told the options. Files are recorded whole.
    void record(const PlannedJob& job, const std::stop_token& stop);
    void makeExecutors(const PlannedJob& job);
    void applyRules(const Frames& made);
    /// Tells the live feeds how far their frames have been used, and fits again once they have shown more of
    /// themselves.
    void followFeeds(const Frame& latest);
    /// Each of the job's own subscriptions goes on with its queries' part of the new plan.
    void adopt(const PlannedJob& job);
    /// Returns the executor.
    Executor& addOwn(const SubscriptionPtr& added, const BoundPlans& bound);
    [[nodiscard]] SubscriptionPtr subscriptionFor(const BoundPlans& bound, SubscriptionListener listener, bool isClient,
                                                  std::size_t firstFrame = 0);

    Pipeline& owner;
    Project project;
    PipelineSetup setup;
    std::unique_ptr<ThreadPool> ownPool;
    ThreadPool& pool;
    QueryPlanner planner;
    std::optional<Duration> listeningTime;
    std::recursive_mutex planning; // of the planner and the next three members, once frames come
    FrameNeeds needs;              // of the latest plan
    bool mayRefit = false;         // operators over time would forget their past
    RefitSchedule refits;
    std::atomic<Time> judgedThrough{dawnOfTime}; // the end of the latest whole frame of live readings
    std::shared_ptr<SharedScan::Counter> scanReads = std::make_shared<SharedScan::Counter>();

    struct OwnSubscription {
        std::weak_ptr<Subscription> subscription;
        BoundPlans bound;
        Executor* executor = nullptr;
    };

    mutable std::mutex mutex; // of `live` and `own`
    LiveSources live;
    std::vector<OwnSubscription> own; // of live readings, for growing their map
    MapGrowth growth;
    PlaceFiles placeFiles;
    PlaceSettings places; // of the latest plan
    RuleRunner rules;
    std::atomic<bool> rulesArePaused = false;
    std::atomic<Time> reached{dawnOfTime}; // the end of the job's latest frame

    std::unique_ptr<ThreadPool> clientsPool; // beside standing queries
    std::optional<ExecutorPool> executors;
    SubscriptionPtr subscription; // of the job's own plans
    Executor* executor = nullptr; // of that subscription

    // For `next`.
    FittedPlan planned;
    Frames frames;
};

} // namespace isofield
