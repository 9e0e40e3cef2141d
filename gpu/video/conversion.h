#pragma once

#include "math/rgba.h"

#include <cstdint>

namespace texel::math {

/// VideoCoding as plain numbers, for kernels.
struct Conversion {
    /// From stored numbers to the signals of red, green and blue. The last column is added.
    float rows[3][4];
    float alphaScale;
    int planes;
    int stepAcross;
    int stepDown;
    float originAcross;
    float originDown;
    int chromaWidth;
    int chromaHeight;
    const float* light;
    int lightSteps;
    /// 0 unless it is HLG.
    float displayPeak;
    float luminance[3];

    TEXEL_SHARED bool hasChroma() const { return planes >= 3; }
    TEXEL_SHARED bool hasAlpha() const { return planes % 2 == 0; }

    TEXEL_SHARED float signal(int channel, float first, float second, float third) const {
        const float* row = rows[channel];
        const float value = row[0] * first + row[1] * second + row[2] * third + row[3];
        return value < 0 ? 0 : value > 1 ? 1 : value;
    }

    TEXEL_SHARED float lightOf(float signal) const {
        const float place = signal * float(lightSteps);
        const int below = int(place) < lightSteps ? int(place) : lightSteps - 1;
        return light[below] + (light[below + 1] - light[below]) * (place - float(below));
    }

    TEXEL_SHARED float luminanceOf(float red, float green, float blue) const {
        return luminance[0] * red + luminance[1] * green + luminance[2] * blue;
    }
};

/// What ITU-R BT.2100 adds to the power of the scene's luminance on its reference display.
constexpr float hlgExtraGamma = 0.2F;

/// The two samples of chroma around a pixel, and the second one's weight.
struct Between {
    int first;
    int second;
    float weight;

    TEXEL_SHARED Between(int pixel, int step, float origin, int length) {
        const float place = (float(pixel) - origin) / float(step) + 1;
        const int above = int(place);
        first = above < 1 ? 0 : above > length ? length - 1 : above - 1;
        second = above < length ? above : length - 1;
        weight = place - float(above);
    }

    TEXEL_SHARED float of(float atFirst, float atSecond) const {
        return atFirst + (atSecond - atFirst) * weight;
    }
};

} // namespace texel::math
