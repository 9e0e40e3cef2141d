#pragma once

#include "base/activity.h"
#include "base/worker.h"

#include <stop_token>

namespace texelview {

/// What work gets, on its own thread.
class JobContext {
public:
    JobContext(std::stop_token token, Worker& worker) : stop(std::move(token)), worker_(&worker) {}

    std::stop_token stop;

    /// Runs `action` on the UI thread, unless the work has been cancelled by then.
    void deliver(std::function<void()> action) const;
    /// Runs it even so: while a slider moves, a result that is a little old is better than none.
    void deliverAnyway(std::function<void()> action) const;

private:
    Worker* worker_;
};

/// Runs commands off the UI thread, in order. Only cancel() drops one.
class JobQueue : public Activity {
    Q_OBJECT

public:
    using Work = std::function<void(const JobContext&)>;

    /// Waits for the work that runs, which it asks to stop.
    ~JobQueue() override;

    void add(Work work);
    /// Drops what waits, and asks what runs to stop.
    void cancel();
    /// Cancels, and waits until nothing runs.
    void finish();

signals:
    /// Not for work that was cancelled.
    void failed(const std::exception_ptr& failure);

protected:
    /// Cancels, and leaves what runs to end by itself.
    void abandon();

private:
    void runNext();

    std::stop_source stop_;
    std::deque<Work> waiting_;
    std::unique_ptr<Worker> worker_ = std::make_unique<Worker>();
};

/// For requests, such as a slider's, of which only the newest matters.
class LatestJob : public JobQueue {
public:
    void start(Work work) {
        cancel();
        add(std::move(work));
    }

private:
    using JobQueue::add;
};

/// Its owner can go without waiting for it, so its work must use the owner only in what it delivers.
class DisposableJob : public LatestJob {
public:
    ~DisposableJob() override { abandon(); }
};

} // namespace texelview
