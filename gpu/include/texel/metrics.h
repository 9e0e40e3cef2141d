#pragma once

#include "texel/engine.h"

#include <cstdint>

// How two images differ. Everything is taken on encoded sRGB, white being 1, with colour multiplied by
// alpha. Images of different sizes are an Error that names both.
namespace texel {

struct MeasureOptions {
    /// Measures this part as if it were the whole image.
    std::optional<Rect> region;
    /// The viewing distance that FLIP assumes.
    double pixelsPerDegree = 67;
    std::stop_token stop;
};

constexpr Interval pixelsPerDegreeRange{5, 400};

struct PixelErrors {
    /// Infinite for identical images.
    double psnr = 0;
    double maxError = 0;
    std::int64_t differingPixels = 0;
    /// Pixels with a NaN or an infinity in only one of the images. The other figures count those as 0.
    std::int64_t nonFinitePixels = 0;
    /// Some pixel is not opaque, which makes alpha a fourth channel.
    bool hasTransparency = false;
    /// Some value lies outside 0 to 1, where SSIM and FLIP clip it.
    bool outOfRange = false;
};

PixelErrors measureErrors(const Engine& engine, const Surface& a, const Surface& b,
                          const MeasureOptions& options = {});
/// Empty below 11 pixels a side.
std::optional<double> measureSsim(const Engine& engine, const Surface& a, const Surface& b,
                                  const MeasureOptions& options = {});
double measureFlip(const Engine& engine, const Surface& a, const Surface& b,
                   const MeasureOptions& options = {});

struct Difference {
    Point position;
    /// Infinite where only one image is finite.
    double error = 0;
};

/// The worst pixel of every 64 x 64 block that differs, worst first.
std::vector<Difference> findDifferences(const Engine& engine, const Surface& a, const Surface& b,
                                        const MeasureOptions& options = {});

/// Absolute and Signed show the channel that differs most, as B - A. Ssim shows 1 - SSIM.
enum class MapKind { Absolute, Signed, Ssim, Flip };
constexpr std::array<std::string_view, 4> mapKindNames{"absolute", "signed", "ssim", "flip"};

/// Red, green, blue and alpha, from an error of 0 (for Signed, -1) to 1, in even steps of lightness.
using ColorScale = std::array<std::array<std::uint8_t, 4>, 256>;
const ColorScale& colorScale(MapKind kind);

/// An opaque 8-bit picture of each pixel's error times `gain`, in the colours of colorScale().
Surface errorMap(const Engine& engine, const Surface& a, const Surface& b, MapKind kind, double gain = 1,
                 const MeasureOptions& options = {});

/// Of red, green and blue, clipped to 0 to 1 and not multiplied by alpha. Invisible pixels are left out.
using Histogram = std::array<std::array<std::uint32_t, 256>, 3>;
Histogram histogram(const Engine& engine, const Surface& image, const MeasureOptions& options = {});

} // namespace texel
