#include "base/worker.h"

#include <QCoreApplication>

#include <utility>

namespace texelview {

namespace {

Worker::Task takeFirst(std::deque<Worker::Task>& queue) {
    Worker::Task task = std::move(queue.front());
    queue.pop_front();
    return task;
}

} // namespace

void Worker::run(Task task) {
    if (!thread_.joinable())
        thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    wake_.notify_one();
}

void Worker::reply(Task task) {
    const std::scoped_lock lock(mutex_);
    replies_.push_back(std::move(task));
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
}

void Worker::finish() {
    thread_ = {};
}

void Worker::abandon(std::unique_ptr<Worker> worker) {
    if (!worker->thread_.joinable())
        return;
    Worker* orphan = worker.release();
    orphan->setParent(QCoreApplication::instance());
    orphan->isAbandoned_ = true;
    orphan->run([orphan] { orphan->deleteLater(); });
}

void Worker::customEvent(QEvent*) {
    std::unique_lock lock(mutex_);
    const Task task = takeFirst(replies_);
    lock.unlock();
    if (!isAbandoned_)
        task();
}

void Worker::serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
        Task task = takeFirst(tasks_);
        lock.unlock();
        std::exchange(task, nullptr)();
        lock.lock();
    }
}

} // namespace texelview
