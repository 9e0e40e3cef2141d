#pragma once

#include <texel/engine.h>

#include <QString>

#include <future>

namespace texelview {

enum class BackendKind { Auto, Cuda, Cpu };
constexpr std::array<std::string_view, 3> backendNames{"auto", "cuda", "cpu"};

struct BackendChoice {
    BackendKind kind = BackendKind::Auto;
    int device = 0;
};

/// The engine for a command. CUDA takes a while to start, so it starts in the background, beside the
/// decoding, and under `auto` only for work that is long enough to repay it. Thread-safe.
class CommandEngine {
public:
    /// `cpuSeconds` and `bytesMoved` describe the whole command.
    CommandEngine(BackendChoice choice, double cpuSeconds, double bytesMoved);
    /// One that has started already.
    explicit CommandEngine(const texel::Engine& engine);

    /// Under `auto`, work that the GPU fails at runs again on the CPU. `sizes` are those of its images.
    /// Gives a sentence for the user if the work took that slower way or ran in tiles, and else nothing.
    QString use(std::initializer_list<texel::Size> sizes,
                const std::function<void(const texel::Engine&)>& work) const;
    /// Throws now if CUDA was demanded and cannot start.
    void require() const;

private:
    bool mayFallBack_;
    std::shared_future<texel::Engine> cuda_;
};

/// Engine::cuda, with a failure that names the option.
texel::Engine demandCuda(int device);

} // namespace texelview
