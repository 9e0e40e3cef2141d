#pragma once

#include "plan/pass.h"
#include "texel/shared_buffer.h"

#include <stop_token>

namespace texel::detail {

/// Working pixels, row after row, that hold a kernel's source and then its result: on a GPU, or else here.
struct KernelPixels {
    const SharedBuffer* onDevice = nullptr;
    std::string onHost;
};

/// Throws a KernelError; or for pixels on a GPU, DeviceOutOfMemory. Kernels take turns at each GPU's helper.
KernelReport runUserKernel(const WholeImage& whole, Size size, KernelPixels& pixels,
                           const std::stop_token& stop);

void userKernelOnCuda(const WholeImage& whole, cuda::FilterJob& job);

} // namespace texel::detail
