#include "engine/pipeline/engine.h"

#include "engine/exec/playhead.h"
#include "engine/model/project.h"
#include "engine/query/assembly.h"
#include "engine/sources/imagery/image_set.h"

namespace isofield {

struct Pipeline::State {
    explicit State(unsigned threads) : pool{threads} {}

    ThreadPool pool;
    NoticeSink notice;
    Assembly assembly;
    FittedPlan planned;
    std::optional<Playhead> head;
};

PipelineSpec PipelineSpec::ofProject(const std::filesystem::path& path) {
    const Project project = Project::load(path);
    if (project.spec.focus)
        throw UsageError{path.string(), "it has a [focus], which a PipelineSpec cannot hold",
                         "write it as RESTRICT in its queries"};
    return {project.spec.streams, project.spec.queries, project.spec.parameters, project.options};
}

Pipeline::Pipeline(const PipelineSpec& spec, NoticeSink notice, const std::stop_token& stop)
    : m_state{std::make_unique<State>(std::min(spec.threads, ThreadPool::mostThreads))} {
    State& state = *m_state;
    state.notice = notice ? std::move(notice) : [](const Notice&) {};
    const Workers workers{state.pool, stop};
    Assembly& assembly = state.assembly;
    assembly.open({spec.streams, spec.queries, spec.parameters}, spec.options, workers, {state.notice});
    if (!assembly.live().empty())
        assembly.record(spec.options, {}, workers, state.notice);
    if (const auto duration = assembly.listeningTime(); duration && !assembly.live().empty())
        assembly.live()[0]->listenFor(*duration, stop);
    state.planned = assembly.plan(spec.options, {.everyCell = true, .outlines = true}, workers);
    assembly.record(spec.options, state.planned.fitted, workers, state.notice);
    for (const Notice& each : state.planned.notices)
        state.notice(each);
    state.head.emplace(assembly.feeds(), std::vector{state.planned.plan}, state.pool);
}

Pipeline::~Pipeline() = default;

const std::map<std::string, std::string>& Pipeline::fitted() const {
    return m_state->planned.fitted;
}

const std::string& Pipeline::explanation() const {
    return m_state->planned.explanation;
}

Frames Pipeline::next(const std::stop_token& stop) {
    Playhead& head = *m_state->head;
    Frames frames;
    while (frames.empty()) {
        if (!head.owesFrame()) { // after a cancel, it may
            if (!head.hasLookedAhead())
                head.lookAhead(stop);
            if (head.atEnd())
                break;
            head.advance();
        }
        frames = head.evaluate(stop);
        head.forgiveFrame();
        for (const Notice& notice : head.takeNotices())
            m_state->notice(notice);
    }
    return frames;
}

void Pipeline::finish() {
    for (const auto& feed : m_state->assembly.live())
        feed->finish();
    for (const auto& folder : m_state->assembly.watched())
        folder->finish();
}

RowCounts Pipeline::rows() const {
    RowCounts all;
    for (const auto& [name, feed] : m_state->assembly.feeds())
        all += feed->rows(m_state->head->now().value_or(dawnOfTime));
    return all;
}

} // namespace isofield
