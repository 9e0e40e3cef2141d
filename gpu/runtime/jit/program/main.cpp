// The engine's helper: run DEVICE PYTHON, or compile CAPABILITY PYTHON. protocol.h says what it is asked.

#include "helper_texts.h"
#include "runtime/jit/program/assembler.h"
#include "runtime/jit/program/compiler.h"
#include "runtime/jit/program/launcher.h"

#include <cstdio>
#include <fcntl.h>
#include <future>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

using namespace texel;
using namespace texel::jit;

namespace {

void answer(const std::vector<std::string_view>& fields) {
    writeMessage(fields, [](std::span<const std::byte> bytes) {
        while (!bytes.empty()) {
            const auto sent = send(STDIN_FILENO, bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (sent < 0 && errno != EINTR)
                _exit(0);
            bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
        }
    });
}

Message nextRequest() {
    return readMessage([](std::span<std::byte> bytes) {
        while (!bytes.empty()) {
            const auto count = recv(STDIN_FILENO, bytes.data(), bytes.size(), MSG_WAITALL);
            if (count == 0 || (count < 0 && errno != EINTR))
                _exit(0);
            bytes = bytes.subspan(std::max<ssize_t>(count, 0));
        }
    });
}

/// Even in the middle of a kernel that never ends.
void endWithTheEngine() {
    std::thread([] {
        for (pollfd watch{STDIN_FILENO, POLLRDHUP}; poll(&watch, 1, -1) <= 0;) {
        }
        _exit(0);
    }).detach();
}

/// The driver prints for a kernel, on this program's own streams.
void keepOutput() {
    const int file = memfd_create("printed", 0);
    fcntl(file, F_SETFL, O_APPEND);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
}

std::string takeOutput() {
    std::fflush(nullptr);
    std::string text(64 << 10, '\0');
    text.resize(std::max<ssize_t>(pread(STDOUT_FILENO, text.data(), text.size(), 0), 0));
    if (lseek(STDOUT_FILENO, 0, SEEK_END) > std::ssize(text))
        text += "\n[The rest is left out, past 64 KB.]\n";
    return ftruncate(STDOUT_FILENO, 0) == 0 ? text : std::string();
}

int capabilityOf(int device) {
    int driver = 0;
    int count = 0;
    cudaDriverGetVersion(&driver);
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess || device >= count)
        throw Error(std::string("it needs an NVIDIA GPU, and ") +
                    (driver == 0             ? "no NVIDIA driver is installed"
                     : status == cudaSuccess ? "there is none of that number"
                                             : cudaGetErrorString(status)));
    int major = 0;
    int minor = 0;
    cuda::check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    cuda::check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device));
    return 10 * major + minor;
}

void run(Launcher& launcher, Message& request) {
    Outcome outcome{};
    std::string failure;
    std::string printed;
    try {
        // Loaded anew, so that their variables keep nothing from an earlier run.
        const Module checked(request.at(1));
        const Module plain(request.at(2));
        outcome.run = launcher.run(checked, plain, valueOf<Launch>(request.at(3)), request.at(4), [&] {
            printed = takeOutput();
            answer({});
        });
        // The second run has only printed the same again.
        takeOutput();
        if (const auto [calls, most] = checked.read<std::array<unsigned, 2>>("texelPrints"); calls > most)
            printed += "\n[The rest is left out, after " + std::to_string(most) + " calls of printf.]\n";
    } catch (const Launcher::Failure& failed) {
        outcome = {failed.kind, failed.finding};
        failure = failed.cause;
    } catch (const Error& error) {
        outcome.kind = Outcome::Kind::Faulted;
        failure = std::string("it could not be launched: ") + error.what();
    }
    const bool isDone = outcome.kind == Outcome::Kind::Done;
    answer({fieldOf(outcome), failure, printed + takeOutput(), isDone ? std::string_view(request[4]) : ""});
}

[[noreturn]] void serve(bool runs, int number, const std::string& python) {
    const int capability = runs ? capabilityOf(number) : number;
    // The context and the compiler each take a while to start.
    std::future<cudaError_t> context =
        std::async(std::launch::async, [=] { return runs ? cudaSetDevice(number) : cudaSuccess; });
    const Compiler compiler(capability, python);
    // NVRTC would take headers from the current folder, and nobody would watch those.
    std::filesystem::current_path("/");
    std::optional<Launcher> launcher;
    if (runs) {
        const Message own =
            compiler.compile({"compile", "around.cuh", helperTexts().at("runtime/jit/program/around.cuh"),
                              "1", "--std=c++20"});
        if (own[2].empty())
            throw Error("NVRTC does not work: " + own[0].substr(0, own[0].find('\n')));
        cuda::check(context.get());
        cuda::check(cudaSetDevice(number));
        launcher.emplace(own[2]);
    }
    takeOutput();
    answer({""});
    for (;;) {
        if (Message request = nextRequest(); request.at(0) == "run" && launcher) {
            run(*launcher, request);
        } else {
            const Message compiled = request[0] == "assemble"
                                         ? assemble(request.at(1), std::stoi(request.at(2)))
                                         : compiler.compile(request);
            answer({compiled.begin(), compiled.end()});
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 4)
        return 2;
    try {
        prctl(PR_SET_NAME, "texel-kernels");
        // Every save is new, so the cache on disk would only cost time.
        setenv("CUDA_CACHE_DISABLE", "1", 1);
        keepOutput();
        endWithTheEngine();
        serve(std::string_view(argv[1]) == "run", std::stoi(argv[2]), argv[3]);
    } catch (const Error& error) {
        answer({error.what()});
    } catch (const std::exception&) {
        _exit(2);
    }
    _exit(1);
}
