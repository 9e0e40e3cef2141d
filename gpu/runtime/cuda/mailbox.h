#pragma once

#include "runtime/cuda/handles.h"

#include <span>

namespace texel::cuda {

/// Host memory that kernels write a few results to, which is quicker than copying them back. Each use ends
/// the one before.
class Mailbox {
public:
    explicit Mailbox(cudaStream_t stream) : stream_(stream) {}

    /// For a kernel to fill.
    template <typename Value>
    std::span<Value> slots(std::size_t count) {
        return {static_cast<Value*>(reserve(count * sizeof(Value))), count};
    }

    /// Checks the launches so far, and waits for them.
    void wait() const;

    /// Device memory as those launches leave it.
    template <typename Value>
    std::span<const Value> read(const Value* values, std::size_t count) {
        static_assert(sizeof(Value) % sizeof(unsigned) == 0);
        const std::span<Value> copy = slots<Value>(count);
        post(values, copy.size_bytes() / sizeof(unsigned));
        wait();
        return copy;
    }

private:
    void* reserve(std::size_t bytes);
    void post(const void* words, std::size_t count);

    cudaStream_t stream_;
    Handle<void*, cudaFreeHost> memory_;
    std::size_t bytes_ = 0;
};

} // namespace texel::cuda
