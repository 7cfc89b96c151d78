#include "ui/models/session.h"

namespace isofield {

Session::Session(unsigned threads, std::shared_ptr<Clock> clock) : context{ThreadPool{threads}, std::move(clock), {}} {}

Session::~Session() {
    history.close();
    document.close();
    context.background.wait();
}

Project Session::project() const {
    Project job = document.project();
    playback.describe(job.view);
    job.view.layers = layerModel.layers().views();
    return job;
}

} // namespace isofield
