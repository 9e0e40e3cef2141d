#include "base/job_queue.h"

#include <texel/error.h>

namespace texelview {

void JobContext::deliver(std::function<void()> action) const {
    deliverAnyway([token = stop, action = std::move(action)] {
        if (!token.stop_requested())
            action();
    });
}

void JobContext::deliverAnyway(std::function<void()> action) const {
    worker_->reply(std::move(action));
}

JobQueue::~JobQueue() {
    finish();
}

void JobQueue::finish() {
    cancel();
    if (worker_)
        worker_->finish();
}

void JobQueue::abandon() {
    cancel();
    Worker::abandon(std::move(worker_));
}

void JobQueue::add(Work work) {
    waiting_.push_back(std::move(work));
    if (!isRunning())
        runNext();
}

void JobQueue::cancel() {
    stop_.request_stop();
    waiting_.clear();
}

void JobQueue::runNext() {
    if (waiting_.empty())
        return setWaiting(false);
    stop_ = {};
    const JobContext context(stop_.get_token(), *worker_);
    const auto end = [this, context](const std::exception_ptr& failure) {
        if (failure)
            context.deliver([this, failure] { emit failed(failure); });
        context.deliverAnyway([this] { runNext(); });
    };
    Work work = std::move(waiting_.front());
    waiting_.pop_front();
    try {
        worker_->run([context, end, work = std::move(work)] {
            try {
                work(context);
            } catch (...) {
                return end(std::current_exception());
            }
            end(nullptr);
        });
    } catch (const std::system_error&) {
        end(std::make_exception_ptr(texel::OutOfMemory("not enough memory to start a thread")));
    }
    setWaiting(true);
}

} // namespace texelview
