#include "runtime/jit/helper.h"

#include "base/users_python.h"

#include <cerrno>
#include <mutex>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace texel::jit {

/// The bytes of the program; none in a build without CUDA.
std::span<const char> helperProgram();

namespace {

using detail::ChildProcess;
using namespace std::chrono_literals;

/// A file in memory, so that a program that links the engine need install nothing beside it.
const std::string& programFile() {
    static const std::string path = [] {
        const std::span<const char> program = helperProgram();
        if (program.empty())
            throw Error("it needs CUDA, and this copy was built without");
        const int file = memfd_create("texel-kernels", MFD_CLOEXEC);
        if (file < 0 || write(file, program.data(), program.size()) != std::ssize(program))
            throw std::system_error(errno, std::generic_category());
        return "/proc/self/fd/" + std::to_string(file);
    }();
    return path;
}

std::vector<std::string> commandFor(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), programFile());
    arguments.push_back(detail::programOf({kernelSettings().python}));
    return arguments;
}

ChildProcess::Clock::time_point secondsFromNow(double seconds) {
    return ChildProcess::Clock::now() + std::chrono::milliseconds(std::int64_t(1000 * seconds));
}

constexpr double secondsToStart = 120;
constexpr int secondsToCompile = 60;

std::mutex settingsMutex;
KernelSettings currentSettings;

} // namespace

std::unique_ptr<Helper> Helper::onDevice(int device) {
    return std::make_unique<Helper>(std::vector<std::string>{"run", std::to_string(device)});
}

std::unique_ptr<Helper> Helper::forCapability(int capability) {
    return std::make_unique<Helper>(std::vector<std::string>{"compile", std::to_string(capability)});
}

Helper::Helper(const std::vector<std::string>& arguments) try : process_(commandFor(arguments)) {
} catch (const std::system_error& error) {
    throw Error("the helper that runs kernels cannot be started: " + error.code().message());
}

bool Helper::isReady() {
    if (!isReady_ && process_.answersIn({}))
        awaitGreeting({});
    return isReady_;
}

void Helper::awaitGreeting(const std::stop_token& stop) {
    // Whoever comes next would only start another.
    process_.answersIn(5s);
    const std::optional<Message> greeting = receive(secondsToStart, stop);
    if (!greeting)
        throw Error("the helper that runs kernels did not start");
    if (!greeting->at(0).empty())
        throw Error(greeting->at(0));
    isReady_ = true;
}

void Helper::send(const std::vector<std::string_view>& fields, const std::stop_token& stop) {
    if (!isReady_)
        awaitGreeting(stop);
    try {
        writeMessage(fields, [&](auto bytes) { process_.send(bytes, secondsFromNow(secondsToStart)); });
    } catch (const ChildProcess::TimedOut&) {
        throw Error("the helper that runs kernels does not listen");
    } catch (const ChildProcess::Ended& end) {
        throw Error("the helper that runs kernels " + end.how);
    }
}

std::optional<Message> Helper::receive(double seconds, const std::stop_token& stop) {
    auto deadline = secondsFromNow(seconds);
    std::stop_token heeded = process_.answersIn(700ms) ? std::stop_token() : stop;
    try {
        return readMessage([&](auto bytes) {
            process_.receive(bytes, deadline, heeded);
            // The rest only has to travel.
            deadline = secondsFromNow(secondsToStart);
            heeded = {};
        });
    } catch (const ChildProcess::TimedOut&) {
        return {};
    } catch (const ChildProcess::Ended& end) {
        throw Error("the helper that runs kernels " + end.how);
    }
}

void Helper::startCompiling(const Compilation& work, const std::stop_token& stop) {
    const std::string count = std::to_string(work.options.size());
    std::vector<std::string_view> fields{"compile", work.name, work.text, count};
    fields.insert(fields.end(), work.options.begin(), work.options.end());
    for (const auto& [name, text] : work.headers)
        fields.insert(fields.end(), {name, text});
    send(fields, stop);
}

Compiled Helper::compiled(const std::stop_token& stop) {
    const std::optional<Message> answer = receive(secondsToCompile, stop);
    if (!answer)
        throw Error("the compiler did not finish in " + std::to_string(secondsToCompile) + " s");
    return {answer->at(0), answer->at(1), answer->at(2)};
}

} // namespace texel::jit

namespace texel {

KernelSettings kernelSettings() {
    const std::scoped_lock lock(jit::settingsMutex);
    return jit::currentSettings;
}

void setKernelSettings(const KernelSettings& settings) {
    const std::scoped_lock lock(jit::settingsMutex);
    jit::currentSettings = settings;
}

} // namespace texel
