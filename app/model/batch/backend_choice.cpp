#include "model/batch/backend_choice.h"

#include <texel/error.h>

namespace texelview {

using namespace texel;

Engine demandCuda(int device) {
    try {
        return Engine::cuda(device);
    } catch (const DeviceError& error) {
        throw Error(std::string("--backend cuda: ") + error.what());
    }
}

CommandEngine::CommandEngine(BackendChoice choice, double cpuSeconds, double bytesMoved)
    : mayFallBack_(choice.kind != BackendKind::Cuda) {
    constexpr double startAndExitSeconds = 0.6;
    constexpr double bytesPerSecond = 6e9;
    const bool repays = cpuSeconds > startAndExitSeconds + bytesMoved / bytesPerSecond;
    if (choice.kind == BackendKind::Cuda)
        cuda_ = std::async(std::launch::async, demandCuda, choice.device);
    else if (choice.kind == BackendKind::Auto && repays && Engine::cudaMayWork())
        cuda_ = std::async(std::launch::async, Engine::cuda, choice.device);
}

CommandEngine::CommandEngine(const Engine& engine) : mayFallBack_(true) {
    std::promise<Engine> started;
    started.set_value(engine);
    if (engine.isCuda())
        cuda_ = started.get_future();
}

void CommandEngine::require() const {
    if (!mayFallBack_)
        cuda_.get();
}

QString CommandEngine::use(std::initializer_list<Size> sizes,
                           const std::function<void(const Engine&)>& work) const {
    QString remark;
    std::optional<Engine> gpu;
    try {
        if (cuda_.valid()) {
            work(gpu.emplace(std::shared_future(cuda_).get()));
            const bool isTiled = std::ranges::any_of(sizes, [&](Size size) { return gpu->needsTiles(size); });
            return isTiled ? "The GPU worked in tiles, as the image is larger than its arrays." : QString();
        }
    } catch (const DeviceError& error) {
        if (!mayFallBack_)
            throw;
        if (gpu)
            remark = QString("The CPU took over from the GPU: %1.").arg(error.what());
    }
    work(Engine::cpu());
    return remark;
}

} // namespace texelview
