#pragma once

#include <QObject>

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace texelview {

/// Tasks for threads that all workers share, and the way back from them to the UI thread. Both directions go
/// through a std::mutex and not through Qt's queues, whose locks ThreadSanitizer cannot see.
class Worker : public QObject {
public:
    using Task = std::function<void()>;

    ~Worker() override { finish(); }

    /// Tasks run in order, and must not throw.
    void run(Task task);
    /// From any thread. Replies run in order on the UI thread, unless the worker is gone by then.
    void reply(Task task);
    /// Waits until every task has run.
    void finish();
    /// Drops its replies from now on, and deletes it once its tasks have run, or else with the application.
    static void abandon(std::unique_ptr<Worker> worker);

protected:
    void customEvent(QEvent* event) override;

private:
    void serve();

    std::mutex mutex_;
    std::condition_variable drained_;
    std::deque<Task> tasks_;
    std::deque<Task> replies_;
    bool isAbandoned_ = false;
    bool isServed_ = false;
};

} // namespace texelview
