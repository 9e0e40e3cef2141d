#pragma once

#include <texel/engine.h>

#include <shared_mutex>

namespace texelview::python {

/// One call, as a guest in another program's process. That program cannot fork meanwhile, as the child would
/// inherit locks that nobody opens, and it gets its CUDA context back.
class Visit {
public:
    Visit();
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

    /// The CPU's for a negative index. It keeps little memory once the visit ends.
    const texel::Engine& engineOf(int device);
    void releaseMemory();
    static std::size_t deviceBytes();

private:
    void keepContext();

    std::shared_lock<std::shared_mutex> noFork_;
    std::optional<void*> context_;
    std::optional<texel::Engine> engine_;
};

} // namespace texelview::python
