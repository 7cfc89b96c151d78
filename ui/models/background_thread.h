#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace isofield {

/// One thread that does jobs in order, so that the GUI thread need not. Destroying it waits for the remaining jobs.
class BackgroundThread {
public:
    BackgroundThread() {
        m_thread.setMaxThreadCount(1);
        m_thread.setExpiryTimeout(-1);
    }

    void run(std::function<void()> job) { m_thread.start(std::move(job)); }
    void wait() { m_thread.waitForDone(); }

    /// From any thread: calls `result` on the GUI thread, unless this object is gone or `stop` is triggered by then.
    void deliver(std::function<void()> result, std::stop_token stop = {}) {
        auto call = [result = std::move(result), stop = std::move(stop)] {
            if (!stop.stop_requested())
                result();
        };
        QMetaObject::invokeMethod(&m_receiver, std::move(call), Qt::QueuedConnection);
    }

private:
    QObject m_receiver;
    QThreadPool m_thread;
};

} // namespace isofield
