#pragma once

#include "texel/geometry.h"
#include <cuda_runtime_api.h>

namespace texel::cuda {

/// cuFFT is large and optional, so it is loaded when it is first asked for.
bool hasFft();
/// The DFT of rows of doubles, as rows of width / 2 + 1 complex numbers. Waits for it.
void realFft(double* values, Size size, double2* result, cudaStream_t stream);

} // namespace texel::cuda
