#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>

namespace isofield {

/// One thread that does jobs in order, so that the GUI thread need not. Destroying it waits for those that are left.
class Background {
public:
    Background() {
        m_thread.setMaxThreadCount(1);
        m_thread.setExpiryTimeout(-1);
    }

    void run(std::function<void()> job) { m_thread.start(std::move(job)); }
    /// From any thread: calls `result` on the GUI thread, unless this object is gone by then.
    void deliver(std::function<void()> result) {
        QMetaObject::invokeMethod(&m_receiver, std::move(result), Qt::QueuedConnection);
    }

private:
    QObject m_receiver;
    QThreadPool m_thread;
};

} // namespace isofield
