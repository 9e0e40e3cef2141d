#pragma once

#include "runtime/host/metric_kernels.h"

namespace texel::host {

/// A pixel's lanes are X, Y and B.
struct SsimulacraKernels {
    /// From encoded pixels that are multiplied by alpha, in place.
    void (*toLight)(Rgba* pixels, int count, float background);
    void (*toXyb)(Rgba* pixels, int count);
    /// A row has planes that are `pitch` apart: A, B, and the moments that this blurs. There is room for
    /// metricBlock more pixels on both sides of each.
    void (*blurAcross)(Rgba* row, int pitch, int count);
    /// One step down, for a run of columns. `state` holds stateSize pixels for each of them, and `centre` is
    /// null above the image. `errors` is null, or takes three pixels for each column, `pitch` apart.
    void (*blurDown)(const Rgba* entering, const Rgba* leaving, const Rgba* centre, int pitch, int count,
                     Rgba* state, double* totals, Rgba* errors);
    static constexpr int stateSize = 30;

    static const SsimulacraKernels baseline, avx2;
};

} // namespace texel::host
