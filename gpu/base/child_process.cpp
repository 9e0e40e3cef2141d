#include "base/child_process.h"
#include "texel/error.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace texel::detail {

ChildProcess::ChildProcess(std::vector<std::string> words) : parent_(getpid()) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category());
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    // What it prints must not end up in a command's JSON.
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    // In a session of its own, it does not hear Ctrl+C, and can be ended with whatever it starts.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int failure =
        posix_spawnp(&process_, arguments[0], &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (failure != 0) {
        close(ends[0]);
        throw std::system_error(failure, std::generic_category());
    }
    socket_ = ends[0];
}

ChildProcess::~ChildProcess() {
    close(socket_);
    if (isOurs() && process_ > 0 && kill(-process_, SIGKILL) == 0)
        waitpid(process_, nullptr, 0);
}

bool ChildProcess::isOurs() const {
    return getpid() == parent_;
}

void ChildProcess::signal(int number) const {
    if (process_ > 0)
        kill(process_, number);
}

bool ChildProcess::answersIn(std::chrono::milliseconds time) const {
    pollfd watch{socket_, POLLIN};
    return poll(&watch, 1, int(time.count())) > 0;
}

void ChildProcess::await(short event, Clock::time_point deadline, const std::stop_token& stop) const {
    for (pollfd watch{socket_, event}; poll(&watch, 1, 50) <= 0;) {
        if (stop.stop_requested())
            throw Cancelled();
        if (Clock::now() > deadline)
            throw TimedOut();
    }
}

void ChildProcess::send(std::span<const std::byte> bytes, Clock::time_point deadline) {
    while (!bytes.empty()) {
        await(POLLOUT, deadline, {});
        const auto sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN)
            explainEnd();
        bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
    }
}

std::size_t ChildProcess::receiveSome(std::span<std::byte> room, Clock::time_point deadline,
                                      const std::stop_token& stop) {
    await(POLLIN, deadline, stop);
    const auto count = recv(socket_, room.data(), room.size(), 0);
    if (count <= 0)
        explainEnd();
    return count;
}

void ChildProcess::receive(std::span<std::byte> bytes, Clock::time_point deadline,
                           const std::stop_token& stop) {
    while (!bytes.empty())
        bytes = bytes.subspan(receiveSome(bytes, deadline, stop));
}

std::string ChildProcess::readLine(Clock::time_point deadline, const std::stop_token& stop) {
    while (!received_.ends_with('\n')) {
        std::array<char, 1024> part{};
        received_.append(part.data(), receiveSome(std::as_writable_bytes(std::span(part)), deadline, stop));
    }
    received_.pop_back();
    return std::exchange(received_, {});
}

void ChildProcess::explainEnd() {
    int status = 0;
    // One that is already ending keeps its own status.
    kill(-process_, SIGKILL);
    waitpid(std::exchange(process_, -1), &status, 0);
    throw Ended{WIFSIGNALED(status) ? std::string("crashed: ") + strsignal(WTERMSIG(status))
                                    : "ended with status " + std::to_string(WEXITSTATUS(status))};
}

} // namespace texel::detail
