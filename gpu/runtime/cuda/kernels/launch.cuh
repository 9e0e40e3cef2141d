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

/// For blocks that walk down strips, `step` rows at a time, and of which a multiprocessor holds `resident`.
/// Starting a strip costs rows, so a small image fills the GPU once, and a large one just under three times.
inline int stripHeightFor(Size size, int stripWidth, int step, int resident) {
    const dim3 steps = gridFor(size, stripWidth, step);
    const unsigned atOnce = resident * multiprocessorCount();
    const unsigned waves = std::clamp(steps.x * size.height / (atOnce * 256), 1U, 3U);
    const unsigned strips = std::max(waves * atOnce / steps.x, 1U);
    return int((steps.y + strips - 1) / strips) * step;
}

} // namespace texel::cuda
