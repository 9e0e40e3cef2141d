#pragma once

#include "plan/pass.h"

namespace texel::detail {

/// A Gaussian blur as one Resample, or for a large sigma as two; or none when sigma is too small to
/// matter. The approximations are sized to stay unseen in pixels stored as `result`, even
/// when bright highlights or later steps magnify them `headroom` times.
std::vector<Resample> gaussianResamples(Size size, double sigma, Edge edge, const Encoding& result,
                                        double headroom, int widestDirect);

} // namespace texel::detail
