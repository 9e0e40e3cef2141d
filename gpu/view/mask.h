#pragma once

#include "plan/backend.h"

namespace texel::detail {

/// Which pixels have no usable value.
struct MaskRule {
    /// NaN, to find those with a NaN or an infinity in any channel instead.
    double noData;
    /// A pixel is missing if this many channels, from the first, all are.
    int channels;

    TEXEL_SHARED float operator()(const math::NumberRule& numbers, const math::Samples& samples) const {
        bool isWhole = true;
        bool isMissing = true;
        for (int c = 0; c < numbers.channels; ++c) {
            const double number = numbers(samples.bits[c]);
            isWhole &= math::isFinite(number);
            isMissing &= c >= channels || number == noData;
        }
        return (math::isFinite(noData) ? isMissing : !isWhole) ? 1 : 0;
    }
};

/// One float for each pixel: 1 where it is of that kind, and otherwise 0.
Surface maskOf(const Engine& engine, const Surface& image, Reduction kind);

void maskOnCuda(cuda::SurveyJob& job, MaskRule rule);

} // namespace texel::detail
