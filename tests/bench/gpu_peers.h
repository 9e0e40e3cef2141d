#pragma once

#include "bench/suite.h"

// What the GPU kernels are measured against, on 8-bit RGBA in plain device memory.
namespace bench::peers {

Trial deviceCopy(const texel::Image& image);

/// NPP is loaded at run time, so that neither the build nor the product needs it.
bool hasNpp();
enum class NppFilter { Linear = 2, Cubic = 4, Box = 8, Lanczos = 16 };
/// Centre on centre. NPP writes only the pixels that the image covers.
Trial nppRotate(const texel::Image& image, double degrees, texel::Size canvas, NppFilter filter);
Trial nppResize(const texel::Image& image, texel::Size size, NppFilter filter);
/// Cut at 3 sigma.
Trial nppGaussian(const texel::Image& image, double sigma);
/// Over a square of this side.
Trial nppMedian(const texel::Image& image, int side);
Trial nppErode(const texel::Image& image, int side);
Trial nppConvolve(const texel::Image& image, int side);
/// On three channels, which is the most that it takes.
Trial nppBilateral(const texel::Image& image, int side);

} // namespace bench::peers
