#include "core/batch/backend_choice.h"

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

bool Workload::repaysCuda() const {
    constexpr double startSeconds = 0.35;
    constexpr double exitSeconds = 0.12;
    constexpr double pixelsDecodedPerSecond = 1.2e8;
    constexpr double bytesPerSecond = 8e9;
    const double unhidden = std::max(startSeconds - double(pixels) / pixelsDecodedPerSecond, 0.0);
    return cpuSeconds > unhidden + exitSeconds + bytesMoved / bytesPerSecond / std::min(jobs, usableCores());
}

CommandEngine::CommandEngine(BackendChoice choice, const Workload& work)
    : mayFallBack_(choice.kind != BackendKind::Cuda) {
    if (choice.kind == BackendKind::Cpu || (mayFallBack_ && !(work.repaysCuda() && Engine::cudaMayWork())))
        return;
    cuda_ = std::async(std::launch::async, [choice, work] {
        try {
            const bool takesAll = !choice.isDeviceChosen && choice.device == 0;
            return EnginePool::start(takesAll ? std::nullopt : std::optional(choice.device), work.jobs,
                                     work.pixels);
        } catch (const DeviceError& error) {
            if (choice.kind == BackendKind::Cuda)
                throw Error(std::string("--backend cuda: ") + error.what());
            throw;
        }
    });
}

CommandEngine::CommandEngine(const Engine& engine) : mayFallBack_(true), steady_(engine) {
    std::promise<std::shared_ptr<EnginePool>> started;
    started.set_value(std::make_shared<EnginePool>(std::vector{engine}));
    if (engine.isCuda())
        cuda_ = started.get_future();
}

int CommandEngine::gpuCount() const {
    try {
        return cuda_.valid() ? std::shared_future(cuda_).get()->size() : 0;
    } catch (const DeviceError&) {
        return 0;
    }
}

void CommandEngine::lend(const std::function<void(const CommandEngine&)>& work) const {
    if (steady_.isCuda() || gpuCount() == 0)
        return work(*this);
    std::shared_future(cuda_).get()->use([&](const Engine& engine) {
        CommandEngine own(engine);
        own.mayFallBack_ = mayFallBack_;
        work(own);
    });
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
            std::shared_future(cuda_).get()->use([&](const Engine& engine) { work(gpu.emplace(engine)); });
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
