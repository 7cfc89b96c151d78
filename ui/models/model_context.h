#pragma once

#include "engine/base/clock.h"
#include "engine/base/thread_pool.h"
#include "ui/models/background_thread.h"

namespace isofield {

/// What the models of one window share.
struct ModelContext {
    ThreadPool pool;
    std::shared_ptr<Clock> clock;
    /// Opens, plans and closes pipelines, one call at a time.
    BackgroundThread background;
};

} // namespace isofield
