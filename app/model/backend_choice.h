#pragma once

#include <texel/engine.h>

#include <future>

namespace texelview {

enum class BackendKind { Auto, Cuda, Cpu };
constexpr std::array<std::string_view, 3> backendNames{"auto", "cuda", "cpu"};

struct BackendChoice {
    BackendKind kind = BackendKind::Auto;
    int device = 0;
};

/// A rough figure for choosing between ways of doing work, never for showing.
double estimatedCpuSeconds(texel::Size source, std::span<const texel::Step> steps);

/// The engine for a command. CUDA takes a while to start, so it starts in the background, beside the
/// decoding, and under `auto` only for work that is long enough to repay it. Thread-safe.
class CommandEngine {
public:
    /// `cpuSeconds` and `bytesMoved` describe the whole command.
    CommandEngine(BackendChoice choice, double cpuSeconds, double bytesMoved);

    /// Under `auto`, work that the GPU fails at runs again on the CPU.
    void use(const std::function<void(const texel::Engine&)>& work);

    /// Throws now if CUDA was demanded and cannot start.
    void require() const;

    /// Why the CPU took over work that CUDA had started; empty if it did not.
    std::string fallbackReason() const;

private:
    bool mayFallBack_;
    std::shared_future<texel::Engine> cuda_;
    mutable std::mutex mutex_;
    std::string fallbackReason_;
};

/// Engine::cuda, with a failure that names the option.
texel::Engine demandCuda(int device);

} // namespace texelview
