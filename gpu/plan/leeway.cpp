#include "plan/leeway.h"

#include <algorithm>
#include <variant>

namespace texel::detail {

Leeway leewayUnder(const TransferCurve& curve) {
    // A pure power has far darker levels than a curve with a straight foot, such as sRGB's.
    return !curve.tables() && curve.toLinear(1 / 255.0) >= 1 / (255.0 * 16) ? Leeway::Slight : Leeway::None;
}

void grantLeeway(std::span<Pass> passes) {
    if (passes.empty() || passes.back().out.depth != Depth::U8 || passes.back().out.isData)
        return;
    const Leeway slight = leewayUnder(passes.back().out.curve);
    bool isBlurredInHalves = false;
    for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass) {
        auto* resample = std::get_if<Resample>(&pass->operation);
        if ((!resample && !std::holds_alternative<Rotate>(pass->operation)) || pass->sharpening ||
            pass->limitsRinging)
            return;
        pass->mayStoreHalves =
            isBlurredInHalves && slight == Leeway::Slight && pass->out == workingEncoding(false);
        if (resample)
            resample->leeway = std::max(resample->leeway, slight);
        isBlurredInHalves |= resample && resample->leeway == Leeway::Halves;
    }
}

} // namespace texel::detail
