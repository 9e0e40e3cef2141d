#include "guest.h"
#include <texel/user_kernel.h>

#include <texel/error.h>
#include <texel/python_metrics.h>

#include <mutex>

#include <dlfcn.h>
#include <pthread.h>

namespace texelview::python {

using namespace texel;

namespace {

constexpr std::size_t keptBetweenCalls = std::size_t{256} << 20;

struct ProcessState {
    /// A fork holds this while it waits, so that new visits cannot keep it waiting.
    std::mutex door;
    std::shared_mutex visits;
    std::mutex enginesMutex;
    std::map<int, Engine> engines;
};

/// Never destroyed: at exit the driver may have gone, and in a child its objects are not ours.
ProcessState* state = [] {
    pthread_atfork(
        [] {
            state->door.lock();
            state->visits.lock();
        },
        [] {
            state->visits.unlock();
            state->door.unlock();
        },
        [] { state = new ProcessState; });
    return new ProcessState;
}();

struct Driver {
    void* library = dlopen("libcuda.so.1", RTLD_LAZY);
    int (*getContext)(void**) = library ? reinterpret_cast<int (*)(void**)>(dlsym(library, "cuCtxGetCurrent"))
                                        : nullptr;
    int (*setContext)(void*) = library ? reinterpret_cast<int (*)(void*)>(dlsym(library, "cuCtxSetCurrent"))
                                       : nullptr;
};

const Driver& driver() {
    static const Driver loaded;
    return loaded;
}

} // namespace

Visit::Visit() {
    const std::scoped_lock lock(state->door);
    noFork_ = std::shared_lock(state->visits);
}

Visit::~Visit() {
    try {
        if (engine_)
            engine_->releaseIdleMemory(keptBetweenCalls);
    } catch (const DeviceError&) { // The call itself has reported it.
    }
    engine_.reset();
    if (context_)
        driver().setContext(*context_);
}

void Visit::keepContext() {
    if (void* current = nullptr; driver().getContext && driver().getContext(&current) == 0)
        context_ = current;
}

const Engine& Visit::engineOf(int device) {
    if (device < 0)
        return engine_.emplace(Engine::cpu());
    keepContext();
    const std::scoped_lock lock(state->enginesMutex);
    if (!state->engines.contains(device))
        state->engines.emplace(device, Engine::cuda(device));
    return engine_.emplace(state->engines.at(device));
}

void Visit::releaseMemory() {
    Engine::cpu().releaseIdleMemory();
    std::unique_lock lock(state->enginesMutex);
    if (!state->engines.empty())
        keepContext();
    state->engines.clear();
    lock.unlock();
    endMetricHelpers();
    endKernelHelpers();
}

std::size_t Visit::deviceBytes() {
    const std::scoped_lock lock(state->enginesMutex);
    std::size_t bytes = 0;
    for (const auto& [device, engine] : state->engines)
        bytes += engine.deviceBytes();
    return bytes;
}

} // namespace texelview::python
