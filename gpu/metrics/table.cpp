#include "base/table.h"
#include "metrics/definition.h"

namespace texel::detail {

// In the order in which they are shown. A map's place is its MapKind, so a new metric goes at the end.
// clang-format off
using MetricTable = TableOf<MetricDefinition
    , class Psnr
    , class Ssim
    , class Flip
    , class LargestError
    , class DifferingPixels
    , class Mse
    , class Mae
    , class MaxAbs
    , class RelMse
    , class PsnrY
    , class SsimY
    , class MsSsim
    , class DeltaE
    , class Ssimulacra2
    , class HdrFlip
    , class Bias
    , class Epe
    , class Miou
    , class Vmaf
    , class VmafNeg
>;
// clang-format on

std::span<const MetricDefinition* const> metricDefinitions() {
    return MetricTable::entries();
}

} // namespace texel::detail
