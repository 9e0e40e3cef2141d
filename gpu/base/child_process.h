#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <stop_token>
#include <string>
#include <sys/types.h>
#include <vector>

namespace texel::detail {

/// A helper that talks through a socket, which is its standard input. It ends with this object.
class ChildProcess {
public:
    using Clock = std::chrono::steady_clock;
    struct TimedOut {};
    struct Ended {
        /// "crashed: ..." or "ended with status ...".
        std::string how;
    };

    /// Throws a std::system_error.
    explicit ChildProcess(std::vector<std::string> words);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// False in a fork of the process that started it.
    bool isOurs() const;
    /// Whether there is something to read, or the end to learn of, within that time.
    bool answersIn(std::chrono::milliseconds time) const;

    void signal(int number) const;

    /// These throw TimedOut at the deadline, and Ended.
    void send(std::span<const std::byte> bytes, Clock::time_point deadline);
    void receive(std::span<std::byte> bytes, Clock::time_point deadline, const std::stop_token& stop);
    std::string readLine(Clock::time_point deadline, const std::stop_token& stop);

private:
    void await(short event, Clock::time_point deadline, const std::stop_token& stop) const;
    std::size_t receiveSome(std::span<std::byte> room, Clock::time_point deadline,
                            const std::stop_token& stop);
    [[noreturn]] void explainEnd();

    pid_t parent_;
    pid_t process_ = -1;
    int socket_ = -1;
    std::string received_;
};

} // namespace texel::detail
