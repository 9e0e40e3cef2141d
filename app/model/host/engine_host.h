#pragma once

#include "base/job_queue.h"
#include "core/batch/backend_choice.h"

namespace texelview {

/// Where CUDA comes from; tests put one here that fails.
struct CudaSource {
    bool mayWork = texel::Engine::cudaMayWork();
    std::function<texel::Engine(int device)> start = texel::Engine::cuda;
};

/// The window's engine. It is the CPU until CUDA has started, and again after CUDA fails.
class EngineHost : public Activity {
    Q_OBJECT

public:
    EngineHost(BackendChoice choice, const CudaSource& cuda);

    /// Empty while CUDA was demanded and has not started.
    const std::optional<texel::Engine>& engine() const { return engine_; }
    bool mayUseCuda() const { return mayUseCuda_; }
    bool isStarting() const { return starting_; }
    /// Why the CPU is in use, when that was not the user's choice.
    const QString& whyNotCuda() const { return whyNotCuda_; }

    /// True if the failure was the GPU's, and the CPU has taken over.
    bool recoverFrom(const std::exception_ptr& failure);
    /// Goes back to a GPU that was only left for an image too large for it.
    void retryCuda();

signals:
    void changed();
    void notice(const QString& message);
    /// CUDA was demanded and cannot start.
    void refused(const QString& message);

private:
    BackendChoice choice_;
    bool mayUseCuda_;
    bool starting_;
    std::optional<texel::Engine> engine_;
    std::optional<texel::Engine> healthyCuda_;
    QString whyNotCuda_;
    LatestJob job_;
};

} // namespace texelview
