#pragma once

#include "plan/pass.h"

namespace texel::detail {

/// Laid over a pixel as they stand, with the divisor applied.
struct KernelWeights {
    Size size;
    /// Row by row.
    std::vector<float> values;
};

struct Correlation {
    KernelWeights weights;
    /// A row and then a column that together do the same; empty if there are none.
    std::vector<KernelWeights> factors;
    /// What scales the filtered alpha; empty where the pixel keeps its own.
    std::optional<float> alphaScale;
};

void correlateOnCuda(const Neighbourhood& filter, const Correlation& correlation, cuda::FilterJob& job);
void sobelOnCuda(const Neighbourhood& filter, cuda::FilterJob& job);

} // namespace texel::detail
