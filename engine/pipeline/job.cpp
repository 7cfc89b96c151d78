#include "engine/pipeline/job.h"

#include "engine/io/formats/imagery/image_source.h"
#include "engine/model/plan/explain.h"
#include "engine/sources/sources.h"

namespace isofield {

void checkSourcesOf(const Project& job) {
    const ReadOptions reading = parseSettings(job.options).read;
    for (auto [stream, sources] : job.spec.streams) {
        std::erase_if(sources, [&](const std::string& source) { return isImageSource(source, reading); });
        if (!sources.empty())
            checkSources(sources, reading);
    }
}

bool hasLiveSources(const Project& job) {
    return anyIsLive(job.spec.sources(), parseSettings(job.options).read);
}

std::string titleOf(const Project& job) {
    return titleOf(job.spec.sources());
}

std::string explainFrames(const Plan& plan) {
    return explain(plan, Evaluator{plan}.remarks());
}

} // namespace isofield
