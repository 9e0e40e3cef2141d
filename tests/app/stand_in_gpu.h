#pragma once

#include "plan/backend.h"

#include <texel/error.h>

#include <atomic>

/// An engine of its own that computes on the CPU, and that a test can break as a GPU breaks.
class StandInGpu : public texel::detail::Backend {
public:
    std::atomic<bool> isLost = false;

    bool isCuda() const override { return true; }
    texel::Capabilities capabilities() const override { return {true, false, 1000}; }
    std::string deviceName() const override { return "Stand-in"; }
    std::size_t deviceBytes() const override { return 0; }
    texel::MemoryBudget& budget() override { return budget_; }
    std::unique_ptr<texel::detail::Queue> begin(std::stop_token stop, texel::detail::Lane lane) override {
        if (isLost)
            throw texel::DeviceError("the GPU is lost");
        return host_->begin(stop, lane);
    }

private:
    std::shared_ptr<Backend> host_ = texel::detail::makeHostBackend();
    texel::MemoryBudget budget_{1 << 30};
};
