#include "runtime/cuda/mailbox.h"

#include <algorithm>

namespace texel::cuda {
namespace {

constexpr int postThreads = 256;

__global__ void postWords(const unsigned* source, unsigned* target, std::size_t count) {
    if (const std::size_t i = std::size_t(blockIdx.x) * postThreads + threadIdx.x; i < count)
        target[i] = source[i];
}

} // namespace

void* Mailbox::reserve(std::size_t bytes) {
    if (bytes > bytes_) {
        const std::size_t roomy = std::max<std::size_t>(2 * bytes, 256 << 10);
        Handle<void*, cudaFreeHost> larger;
        check(cudaHostAlloc(larger.out(), roomy, cudaHostAllocMapped));
        memory_ = std::move(larger);
        bytes_ = roomy;
    }
    return memory_;
}

void Mailbox::post(const void* words, std::size_t count) {
    postWords<<<count / postThreads + 1, postThreads, 0, stream_>>>(
        static_cast<const unsigned*>(words), static_cast<unsigned*>(static_cast<void*>(memory_)), count);
}

void Mailbox::wait() const {
    check(cudaGetLastError());
    check(cudaStreamSynchronize(stream_));
}

} // namespace texel::cuda
