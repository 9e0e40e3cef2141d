#pragma once

#include "metrics/ssimulacra2/ssimulacra2_maths.h"
#include "plan/survey.h"

namespace texel::detail {

constexpr int sumsPerScale = 3 * math::ssimulacraSums;

constexpr int mostSsimulacraScales = 6;

inline Size halfRoundedUp(Size size) {
    return {(size.width + 1) / 2, (size.height + 1) / 2};
}

struct SsimulacraScale {
    Size size;
    /// By channel, of each sum's norm.
    float weights[3][math::ssimulacraSums];

    /// Of an error that is the same everywhere, so that both its norms equal it.
    TEXEL_SHARED float weightOfEven(int channel, int error) const {
        return weights[channel][error] + weights[channel][3 + error];
    }
};

std::vector<SsimulacraScale> ssimulacraScalesOf(Size size, std::size_t count);

/// For each pixel of each scale, its errors times their weightOfEven().
struct SsimulacraLosses {
    float* values[mostSsimulacraScales];
    Size sizes[mostSsimulacraScales];
    int scales;

    /// The share of 100 points that the image would lose if it were everywhere as it is here.
    TEXEL_SHARED float mapAt(int x, int y) const {
        float loss = 0;
        for (int scale = 0; scale < scales; ++scale) {
            const int width = sizes[scale].width;
            const int height = sizes[scale].height;
            const auto place = [&](int index, int length) {
                return math::within((float(index) + 0.5F) / float(1 << scale) - 0.5F, 0, float(length - 1));
            };
            const float u = place(x, width);
            const float v = place(y, height);
            const auto along = [&](int row) {
                const float* left = values[scale] + std::size_t(row) * width + int(u);
                return *left + (left[int(u) + 1 < width] - *left) * (u - float(int(u)));
            };
            const float upper = along(int(v));
            loss += upper + (along(int(v) + (int(v) + 1 < height)) - upper) * (v - float(int(v)));
        }
        return math::ssimulacraPointsLost(loss > 0 ? loss : 0) / 100;
    }
};

/// By scale, then by channel; a sum without weight may be left 0. `background` is the encoded grey behind
/// transparency.
Totals ssimulacraSumsOnCuda(cuda::SurveyJob& job, int count, float background);

} // namespace texel::detail
