#pragma once

#include "base/child_process.h"
#include "runtime/jit/protocol.h"
#include <csignal>

#include <map>
#include <optional>

namespace texel::jit {

struct Compilation {
    std::string name;
    std::string text;
    std::map<std::string, std::string> headers;
    std::vector<std::string> options;
};

struct Compiled {
    std::string log;
    std::string ptx;
    /// Empty after an error.
    std::string code;
};

/// One run of the program in runtime/jit/program, which the engine carries inside it. Whatever goes wrong is
/// an Error, after which the helper is of no use.
class Helper {
public:
    /// One that runs kernels on that GPU, and compiles for it.
    static std::unique_ptr<Helper> onDevice(int device);
    /// One that only compiles, for a compute capability such as 86. It needs no GPU.
    static std::unique_ptr<Helper> forCapability(int capability);

    /// It does not wait for the program to be ready.
    explicit Helper(const std::vector<std::string>& arguments);

    bool isOurs() const { return process_.isOurs(); }
    bool hasAnswer() { return isReady() && process_.answersIn({}); }
    /// Whether send() would not have to wait for it to start.
    bool isReady();

    void send(const std::vector<std::string_view>& fields, const std::stop_token& stop = {});
    /// Empty if it takes longer. As a new helper takes long to start, an answer that is nearly there is
    /// awaited even after `stop`.
    std::optional<Message> receive(double seconds, const std::stop_token& stop = {});

    /// Ends a kernel that runs with checks.
    void stopKernel() const { process_.signal(SIGUSR1); }

    void startCompiling(const Compilation& work, const std::stop_token& stop = {});
    Compiled compiled(const std::stop_token& stop = {});

private:
    void awaitGreeting(const std::stop_token& stop);

    detail::ChildProcess process_;
    bool isReady_ = false;
};

} // namespace texel::jit
