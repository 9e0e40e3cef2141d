#pragma once

#include <QString>

#include "core/batch/engine_pool.h"
#include <future>

namespace texelview {

enum class BackendKind { Auto, Cuda, Cpu };
constexpr std::array<std::string_view, 3> backendNames{"auto", "cuda", "cpu"};

struct BackendChoice {
    BackendKind kind = BackendKind::Auto;
    int device = 0;
    /// Otherwise a batch takes all GPUs.
    bool isDeviceChosen = false;
};

/// All that a command will ask of its engine.
struct Workload {
    /// What the CPU would take.
    double cpuSeconds = 0;
    double bytesMoved = 0;
    /// Of the first input, whose decoding hides some of CUDA's start.
    std::int64_t pixels = 0;
    /// Those that may run side by side.
    int jobs = 1;

    bool repaysCuda() const;
};

/// The engine for a command. CUDA takes a while to start, so it starts in the background, beside the
/// decoding, and under `auto` only for work that is long enough to repay it. Thread-safe.
class CommandEngine {
public:
    CommandEngine(BackendChoice choice, const Workload& work);
    /// One that has started already.
    explicit CommandEngine(const texel::Engine& engine);

    /// Under `auto`, work that the GPU fails at runs again on the CPU. `sizes` are those of its images.
    /// Gives a sentence for the user if the work took that slower way or ran in tiles, and else nothing.
    QString use(std::initializer_list<texel::Size> sizes,
                const std::function<void(const texel::Engine&)>& work) const;
    /// Work whose surfaces must outlast one use, such as a video's frames, gets an engine to itself.
    void lend(const std::function<void(const CommandEngine&)>& work) const;
    /// The one that all work starts on, if it was given or lent; otherwise the CPU.
    const texel::Engine& steady() const { return steady_; }
    /// Those that work side by side on a GPU; 0 on the CPU.
    int gpuCount() const;
    bool mayFallBack() const { return mayFallBack_; }

    /// Throws now if CUDA was demanded and cannot start.
    void require() const;
    /// Unless it fails.
    bool usesGpu() const { return cuda_.valid(); }

private:
    bool mayFallBack_;
    texel::Engine steady_ = texel::Engine::cpu();
    std::shared_future<std::shared_ptr<EnginePool>> cuda_;
};

/// Engine::cuda, with a failure that names the option.
texel::Engine demandCuda(int device);

} // namespace texelview
