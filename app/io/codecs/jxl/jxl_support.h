#pragma once

#include "io/support/parallel.h"

#include <texel/error.h>

#include <jxl/parallel_runner.h>
#include <jxl/types.h>
#include <texel/memory.h>

namespace texelview::io {

/// Gives libjxl our threads, and stops it when the token says so.
inline JxlParallelRetCode runInParallel(void* stop, void* state, JxlParallelRunInit start,
                                        JxlParallelRunFunction run, std::uint32_t begin, std::uint32_t end) {
    if (const auto failure = start(state, threadCount()))
        return failure;
    try {
        parallelFor(int(end - begin), [&](int index, int worker) {
            if (static_cast<std::stop_token*>(stop)->stop_requested())
                throw texel::Cancelled();
            run(state, begin + index, worker);
        });
        return 0;
    } catch (const std::exception&) {
        return JXL_PARALLEL_RET_RUNNER_ERROR;
    }
}

/// libjxl aborts when memory runs out, so ask the system first for about as much as it will want.
inline void requireMemory(texel::Size size, int bytesPerPixel) {
    if (std::size_t(size.pixels() * bytesPerPixel) > texel::availableMemory())
        throw std::bad_alloc();
}

inline JxlPixelFormat pixelFormat(texel::Depth depth, std::uint32_t channels) {
    constexpr std::array types{JXL_TYPE_UINT8, JXL_TYPE_UINT16, JXL_TYPE_FLOAT};
    return {channels, types[std::size_t(depth)], JXL_NATIVE_ENDIAN, 0};
}

} // namespace texelview::io
