#pragma once

#include "runtime/cuda/check.h"
#include "runtime/cuda/kernels.h"

#include <type_traits>

namespace texel::cuda {

/// Calls `launch` with the depth as a type, and checks the launch.
template <typename Launch>
void launchFor(Depth depth, Launch launch) {
    if (depth == Depth::U8)
        launch(std::integral_constant<Depth, Depth::U8>{});
    else if (depth == Depth::U16)
        launch(std::integral_constant<Depth, Depth::U16>{});
    else
        launch(std::integral_constant<Depth, Depth::F32>{});
    check(cudaGetLastError());
}

inline dim3 gridFor(Size size, int blockWidth, int blockHeight) {
    return dim3((size.width + blockWidth - 1) / blockWidth, (size.height + blockHeight - 1) / blockHeight);
}

} // namespace texel::cuda
