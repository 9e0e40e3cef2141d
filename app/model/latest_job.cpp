#include "model/latest_job.h"

#include <utility>

namespace texelview {

void LatestJob::Context::deliver(std::function<void()> action) const {
    deliverAnyway([token = stop, action = std::move(action)] {
        if (!token.stop_requested())
            action();
    });
}

void LatestJob::Context::deliverAnyway(std::function<void()> action) const {
    job_->worker_.reply(std::move(action));
}

LatestJob::~LatestJob() {
    finish();
}

void LatestJob::finish() {
    cancel();
    worker_.finish();
}

void LatestJob::start(Work work) {
    stop_.request_stop();
    waiting_ = std::move(work);
    if (!running_)
        runWaiting();
}

void LatestJob::cancel() {
    stop_.request_stop();
    waiting_ = nullptr;
}

void LatestJob::runWaiting() {
    running_ = waiting_ != nullptr;
    if (!running_) {
        emit becameIdle();
        return;
    }
    stop_ = {};
    Context context;
    context.stop = stop_.get_token();
    context.job_ = this;
    worker_.run([this, context, work = std::exchange(waiting_, nullptr)] {
        try {
            work(context);
        } catch (...) {
            context.deliver([this, failure = std::current_exception()] { emit failed(failure); });
        }
        context.deliverAnyway([this] { runWaiting(); });
    });
}

} // namespace texelview
