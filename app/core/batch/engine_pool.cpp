#include "core/batch/engine_pool.h"
#include <QScopeGuard>
#include <texel/error.h>

namespace texelview {

using namespace texel;

namespace {

/// They share what one engine would have for its caches, and there are only as many as that has room for.
std::vector<Engine> enginesOn(int device, int most, std::int64_t pixels) {
    constexpr std::int64_t bytesPerPixelInUse = 64;
    std::vector engines{Engine::cuda(device)};
    const auto budget = std::int64_t(engines[0].budget().limit());
    const auto count = std::clamp<std::int64_t>(budget / (bytesPerPixelInUse * pixels + 1), 1, most);
    while (std::ssize(engines) < count)
        engines.push_back(Engine::cuda(device));
    for (const Engine& engine : engines)
        engine.budget().setLimit(budget / count);
    return engines;
}

} // namespace

std::shared_ptr<EnginePool> EnginePool::start(std::optional<int> device, int jobs, std::int64_t pixels) {
    // A job spends most of its time on its files, so more would only stand idle.
    constexpr int jobsPerEngine = 2;
    const int wanted = (std::min(jobs, usableCores()) + jobsPerEngine - 1) / jobsPerEngine;
    const int devices = device ? 1 : std::clamp(Engine::cudaDeviceCount(), 1, std::max(wanted, 1));
    const int each = std::max((wanted + devices - 1) / devices, 1);
    std::vector<Engine> engines = enginesOn(device.value_or(0), each, pixels);
    for (int other = 1; other < devices; ++other) {
        try {
            std::ranges::copy(enginesOn(other, each, pixels), std::back_inserter(engines));
        } catch (const DeviceError&) {
            // An old or a full one is left out.
        }
    }
    return std::make_shared<EnginePool>(engines);
}

void EnginePool::use(const std::function<void(const Engine&)>& work) {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [this] { return !idle_.empty(); });
    const Engine engine = idle_.front();
    idle_.pop_front();
    lock.unlock();
    const QScopeGuard giveBack([&] {
        lock.lock();
        idle_.push_back(engine);
        freed_.notify_one();
    });
    work(engine);
}

} // namespace texelview
