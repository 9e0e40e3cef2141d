#include "base/worker.h"

#include <QCoreApplication>

#include <utility>

#include <thread>

namespace texelview {

namespace {

Worker::Task takeFirst(std::deque<Worker::Task>& queue) {
    Worker::Task task = std::move(queue.front());
    queue.pop_front();
    return task;
}

/// It grows when all its threads are taken, so that no job waits behind a slow one, and shrinks when they
/// idle. QThreadPool would hide its locks from ThreadSanitizer, and a thread that cannot start from the
/// caller.
class SharedThreads {
public:
    static void start(Worker::Task task) {
        // Never destroyed, as its threads outlive main().
        static SharedThreads& pool = *new SharedThreads;
        const std::scoped_lock lock(pool.mutex_);
        if (pool.idle_ <= pool.tasks_.size()) {
            std::thread(&SharedThreads::serve, &pool).detach();
            ++pool.idle_;
        }
        pool.tasks_.push_back(std::move(task));
        pool.wake_.notify_one();
    }

private:
    void serve() {
        std::unique_lock lock(mutex_);
        while (wake_.wait_for(lock, std::chrono::seconds(10), [this] { return !tasks_.empty(); })) {
            const Worker::Task task = takeFirst(tasks_);
            --idle_;
            lock.unlock();
            task();
            lock.lock();
            ++idle_;
        }
        --idle_;
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    std::deque<Worker::Task> tasks_;
    std::size_t idle_ = 0;
};

} // namespace

void Worker::run(Task task) {
    const std::scoped_lock lock(mutex_);
    if (!isServed_)
        SharedThreads::start([this] { serve(); });
    isServed_ = true;
    tasks_.push_back(std::move(task));
}

void Worker::reply(Task task) {
    const std::scoped_lock lock(mutex_);
    replies_.push_back(std::move(task));
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
}

void Worker::finish() {
    std::unique_lock lock(mutex_);
    drained_.wait(lock, [this] { return !isServed_; });
}

void Worker::abandon(std::unique_ptr<Worker> worker) {
    Worker* orphan = worker.release();
    orphan->setParent(QCoreApplication::instance());
    orphan->isAbandoned_ = true;
    const std::scoped_lock lock(orphan->mutex_);
    if (orphan->isServed_)
        orphan->tasks_.emplace_back([orphan] { orphan->deleteLater(); });
    else
        orphan->deleteLater();
}

void Worker::customEvent(QEvent*) {
    std::unique_lock lock(mutex_);
    const Task task = takeFirst(replies_);
    lock.unlock();
    if (!isAbandoned_)
        task();
}

void Worker::serve() {
    std::unique_lock lock(mutex_);
    while (!tasks_.empty()) {
        Task task = takeFirst(tasks_);
        lock.unlock();
        std::exchange(task, nullptr)();
        lock.lock();
    }
    isServed_ = false;
    drained_.notify_all();
}

} // namespace texelview
