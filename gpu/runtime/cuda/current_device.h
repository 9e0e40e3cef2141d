#pragma once

#include "runtime/cuda/check.h"

namespace texel::cuda {

/// Before this thread launches anything. A launch is checked through the runtime's last error, which the rest
/// of the program may have left there.
inline void enterDevice(int device) {
    check(cudaSetDevice(device));
    // One that spoils the context comes back with the next call.
    cudaGetLastError();
}

} // namespace texel::cuda
