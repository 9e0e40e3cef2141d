#pragma once

#include <condition_variable>
#include <deque>
#include <texel/engine.h>

namespace texelview {

/// Engines that threads take turns at. Each has streams and pinned memory of its own, so with several on a
/// GPU one file's transfers overlap another's kernels.
class EnginePool {
public:
    explicit EnginePool(const std::vector<texel::Engine>& engines)
        : size_(int(engines.size())), idle_(engines.begin(), engines.end()) {}

    /// On that GPU, or with none on all that work, for so many jobs on images of that many pixels. Throws the
    /// first GPU's DeviceError.
    static std::shared_ptr<EnginePool> start(std::optional<int> device, int jobs, std::int64_t pixels);

    int size() const { return size_; }
    /// Waits for one that is free.
    void use(const std::function<void(const texel::Engine&)>& work);

private:
    const int size_;
    std::mutex mutex_;
    std::condition_variable freed_;
    std::deque<texel::Engine> idle_;
};

} // namespace texelview
