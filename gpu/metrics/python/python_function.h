#pragma once

#include "base/child_process.h"
#include "metrics/surveyor.h"
#include "texel/python_metrics.h"

#include <atomic>

namespace texel::detail {

/// A metric's helper, and what has become of it. Any thread may call it, and they take turns.
class PythonFunction {
public:
    /// `description` needs no key.
    PythonFunction(std::string key, MetricInfo description, bool isLearned);

    const MetricInfo& info() const { return info_; }
    void allow() { isAllowed_ = true; }
    double measure(Surveyor& pair, const MetricPython& python);
    void endHelper();

private:
    using Clock = ChildProcess::Clock;

    void prepare(const MetricPython& python, const std::stop_token& stop);
    void ask(Surveyor& pair);
    void expectAnswer(double seconds);
    /// Its first word, and the rest.
    std::pair<std::string, std::string> answer(const std::stop_token& stop);
    [[noreturn]] void giveUpForNow(const std::string& cause);
    void reset();

    const std::string key_;
    MetricInfo info_;
    const bool isLearned_;
    std::atomic<bool> isAllowed_;
    std::timed_mutex turn_;
    std::optional<ChildProcess> helper_;
    bool isReady_ = false;
    /// A cancelled call leaves its answer to the next, and its pixels in use until then.
    bool owesAnswer_ = false;
    std::shared_ptr<void> lentPixels_;
    Clock::time_point askedAt_;
    Clock::time_point deadline_;
    std::string lastingFailure_;
    Clock::time_point retryAt_;
};

} // namespace texel::detail
