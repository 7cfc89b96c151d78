#include "engine/geo/gdal_thread.h"

#include "engine/base/errors.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/geo/gdal_support.h"

#include <gdal_priv.h>

#include <array>
#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

namespace isofield {
namespace {

thread_local bool isGdalThread = false;

class GdalThread {
public:
    GdalThread() {
        std::thread{[this] { serve(); }}.detach();
    }

    void run(const std::function<void()>& work) {
        std::exception_ptr failure; // destroyed on the caller's thread, which reads it
        std::packaged_task<void()> task{[&] {
            try {
                work();
            } catch (...) {
                failure = std::current_exception();
            }
        }};
        std::future<void> done = task.get_future();
        {
            const std::lock_guard lock{m_mutex};
            m_tasks.push_back(std::move(task));
        }
        m_wake.notify_one();
        done.get();
        if (failure)
            std::rethrow_exception(failure);
    }

private:
    [[noreturn]] void serve() {
        isGdalThread = true;
        initGdalFormats();
        // Without this option, a truncated JPEG reads as a whole image with a grey bottom.
        CPLSetThreadLocalConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
        // An image's .aux.xml may have its scale, its CRS and its value for no data.
        CPLSetThreadLocalConfigOption("GDAL_PAM_ENABLED", "YES");
        silenceHdf5();
        if (!CPLGetConfigOption("GDAL_CACHEMAX", nullptr))
            GDALSetCacheMax64(std::int64_t{256} << 20);
        for (;;) {
            std::unique_lock lock{m_mutex};
            m_wake.wait(lock, [&] { return !m_tasks.empty(); });
            std::packaged_task<void()> task = std::move(m_tasks.front());
            m_tasks.pop_front();
            lock.unlock();
            CPLErrorReset();
            task();
        }
    }

    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<std::packaged_task<void()>> m_tasks;
};

} // namespace

void onGdalThread(const std::function<void()>& work) {
    // The thread is never destroyed, so that it outlasts everything that may hold a dataset.
    static auto* const thread = new GdalThread;
    isGdalThread ? work() : thread->run(work);
}

Dataset owned(GDALDataset* dataset) {
    return dataset ? Dataset{dataset, [](GDALDataset* each) { onGdalThread([each] { each->ReleaseRef(); }); }}
                   : nullptr;
}

Dataset openRaster(const std::string& name, const std::string& file, const std::string& option) {
    CPLErrorReset();
    CPLSetThreadLocalConfigOption("GRIB_NORMALIZE_UNITS", "NO"); // GDAL would subtract 273.15 from what it misnames too
    const std::array<const char*, 2> options{option.empty() ? nullptr : option.c_str()};
    Dataset dataset =
        owned(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr, options.data()));
    if (!dataset)
        failToRead(file);
    return dataset;
}

void failToRead(const std::string& file) {
    std::string reason = printable(gdalReason());
    while (reason.ends_with('.') || reason.ends_with(' '))
        reason.pop_back();
    throw IoError{file, "cannot be decoded as an image: " + reason,
                  "fetch the file again if it is cut short, or convert it to GeoTIFF"};
}

} // namespace isofield
