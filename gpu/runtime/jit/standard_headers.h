#pragma once

#include "kernel_texts.h"
#include "runtime/jit/helper.h"

namespace texel::jit {

/// With stand-ins for the usual headers, which NVRTC lacks. All that they would give is in standard.cuh.
inline Compilation withStandardHeaders(Compilation work) {
    for (const char* name : {"algorithm",
                             "assert.h",
                             "cassert",
                             "cfloat",
                             "climits",
                             "cmath",
                             "cstddef",
                             "cstdint",
                             "cstdio",
                             "cstdlib",
                             "cstring",
                             "cuda.h",
                             "cuda_runtime.h",
                             "cuda_runtime_api.h",
                             "device_launch_parameters.h",
                             "float.h",
                             "limits.h",
                             "math.h",
                             "stddef.h",
                             "stdint.h",
                             "stdio.h",
                             "stdlib.h",
                             "string.h"})
        work.headers.try_emplace(name);
    work.headers["texel/standard.cuh"] = kernelTexts().at("runtime/jit/standard.cuh");
    // 47 is for a macro that is defined again, as the Toolkit's headers do with some of those.
    work.options.insert(work.options.begin(),
                        {"--std=c++20", "--diag-suppress=47", "--device-as-default-execution-space",
                         "--pre-include=texel/standard.cuh"});
    return work;
}

} // namespace texel::jit
