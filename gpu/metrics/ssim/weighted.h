#pragma once

#include "metrics/ssim/ssim.h"

namespace texel::detail {

class Surveyor;

/// The quick kernels count every pixel, and lose a small variance beside a large mean.
bool needsWeightedSsim(Surveyor& pair);

/// SSIM over only the pixels that count, in each window too, for values of any size.
class WeightedSsim : public Survey {
public:
    /// With no lanes, it is that of luma. All scales but the last give the loss of contrast alone.
    WeightedSsim(int lanes, int scales) : lanes_(lanes), scales_(scales) {}

    /// Of the sum of losses. That of their weights follows it.
    static int placeOf(int scale, int lane) { return 2 * (4 * scale + lane); }

    int reach() const override { return math::ssimRadius * grain(); }
    int grain() const override { return 1 << (scales_ - 1); }
    Totals onHost(const host::SurveyJob& job) const override;
    Totals onCuda(cuda::SurveyJob& job) const override;

private:
    int lanes_;
    int scales_;
};

Totals weightedSsimOnCuda(cuda::SurveyJob& job, int lanes, int scales);

} // namespace texel::detail
