#pragma once

#include <texel/metrics.h>

// One figure of a pair, each from a Measurer of its own.
namespace texel {

inline PixelErrors errorsOf(const Engine& engine, const Surface& a, const Surface& b,
                            const MeasureOptions& options = {}) {
    return Measurer(engine, a, b, options).errors();
}

inline std::optional<double> ssimOf(const Engine& engine, const Surface& a, const Surface& b,
                                    const MeasureOptions& options = {}) {
    return Measurer(engine, a, b, options).value("ssim");
}

inline double flipOf(const Engine& engine, const Surface& a, const Surface& b,
                     const MeasureOptions& options = {}) {
    return Measurer(engine, a, b, options).value("flip").value();
}

inline Surface coloredMapOf(const Engine& engine, const Surface& a, const Surface& b, MapKind kind,
                            double gain, const MeasureOptions& options = {}) {
    return colored(engine, Measurer(engine, a, b, options).map(kind), kind, gain);
}

} // namespace texel
