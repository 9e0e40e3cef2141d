#pragma once

#include "model/worker.h"

#include <functional>
#include <stop_token>

namespace texelview {

/// Runs work off the UI thread, one piece at a time. The newest request wins: it replaces the one that
/// waits, and asks the one that runs to stop.
class LatestJob : public QObject {
    Q_OBJECT

public:
    /// What the work gets, on its own thread.
    class Context {
    public:
        std::stop_token stop;

        /// Runs `action` on the UI thread, unless a newer request has come by then.
        void deliver(std::function<void()> action) const;
        /// Runs it even so: while a slider moves, a result that is a little old is better than none.
        void deliverAnyway(std::function<void()> action) const;

    private:
        friend class LatestJob;
        LatestJob* job_ = nullptr;
    };
    using Work = std::function<void(const Context&)>;

    /// Waits for the work, which it asks to stop.
    ~LatestJob() override;

    void start(Work work);
    void cancel();
    /// Cancels, and waits until nothing runs.
    void finish();
    bool isBusy() const { return running_; }

signals:
    /// Only for the newest request.
    void failed(const std::exception_ptr& failure);
    void becameIdle();

private:
    void runWaiting();

    std::stop_source stop_;
    Work waiting_;
    bool running_ = false;
    Worker worker_;
};

} // namespace texelview
