#pragma once

#include "texel/error.h"
#include "texel/python_metrics.h"

#include <chrono>
#include <sys/types.h>

namespace texel::detail {

/// One run of helper.py, which says what passes between the two. It throws a MetricError once the process has
/// ended.
class HelperProcess {
public:
    using Clock = std::chrono::steady_clock;
    struct TimedOut {};

    HelperProcess(const MetricPython& python, const std::string& key);
    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;
    ~HelperProcess();

    /// False in a fork of the process that started it.
    bool isOurs() const;
    /// These throw TimedOut at the deadline.
    void send(std::span<const std::byte> bytes, Clock::time_point deadline);
    std::string readLine(Clock::time_point deadline, const std::stop_token& stop);

private:
    void await(short event, Clock::time_point deadline, const std::stop_token& stop) const;
    [[noreturn]] void explainEnd();

    pid_t parent_;
    pid_t process_ = -1;
    int socket_ = -1;
    std::string received_;
};

} // namespace texel::detail
