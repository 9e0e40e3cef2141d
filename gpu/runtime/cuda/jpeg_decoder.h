#pragma once

#include "runtime/cuda/check.h"
#include "texel/geometry.h"
#include <cstddef>
#include <span>
#include <vector>

namespace texel::cuda {

/// nvJPEG. For one thread at a time.
class JpegDecoder {
public:
    JpegDecoder();
    JpegDecoder(const JpegDecoder&) = delete;
    JpegDecoder& operator=(const JpegDecoder&) = delete;
    ~JpegDecoder() { close(); }

    /// Into rows of RGB without gaps, in the stream's order. False if it cannot.
    bool decode(std::span<const std::byte> file, Size size, std::byte* pixels, cudaStream_t stream) const;

private:
    bool open();
    void close();

    void* library_ = nullptr;
    void* decoder_ = nullptr;
    void* state_ = nullptr;
    void* file_ = nullptr;
    void* options_ = nullptr;
    /// Each object, and the function that destroys it.
    std::vector<std::pair<void*, const char*>> owned_;
};

} // namespace texel::cuda
