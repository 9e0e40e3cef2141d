#pragma once

#include "math/metrics.h"
#include "math/tone_map.h"

namespace texel::math {

/// Turns a pane's working pixels into opaque linear light for the display.
struct Shading {
    /// As colour; or as numbers, in three channels, through the colours, or with a colour for each.
    enum class Mode { Color, Channels, Mapped, Labels };

    /// The change of primaries; for colour, also the exposure and the choice of channel.
    ColorMatrix toDisplay;
    bool showsAlpha;
    int checkerShift;
    ToneMap toneMap;

    Mode mode;
    bool isData;
    /// What each lane counts for in the number that is mapped; with Channels, whether it is shown.
    Rgba weights;
    /// A number's level is (number - low) * scale.
    float low, scale;
    /// Of each 8-bit sRGB level.
    float light[256];
    unsigned colors[256];

    TEXEL_SHARED Rgba operator()(Rgba pixel, int x, int y) const {
        if (mode != Mode::Color)
            pixel = colorOfNumbers(pixel);
        const float alpha = saturate(pixel.a);
        if (showsAlpha) {
            // Alpha is read as a level of grey, so give it sRGB's spacing, nearly.
            const float grey = alpha * (alpha * (alpha * 0.305306F + 0.682171F) + 0.012523F);
            return {grey, grey, grey, 1};
        }
        const float square = (((x ^ y) >> checkerShift) & 1) != 0 ? 0.1329F : 0.2462F;
        const float behind = square * (1 - alpha);
        const Rgba shown =
            toneMap == ToneMap::None ? toDisplay(pixel) : toneMapped(toneMap, toDisplay(pixel));
        return {shown.r + behind, shown.g + behind, shown.b + behind, 1};
    }

private:
    TEXEL_SHARED int levelOf(float number) const {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
        return int(saturate((number - low) * scale) * 255 + 0.5F);
    }

    TEXEL_SHARED Rgba colorOfNumbers(Rgba pixel) const {
        const Rgba p = isData ? pixel : scaleColor(pixel, 1 / lightAlpha(pixel));
        const float alpha = isData ? 1 : saturate(pixel.a);
        if (mode == Mode::Channels)
            return premultiply(Rgba{light[levelOf(p.r)], light[levelOf(p.g)], light[levelOf(p.b)], alpha} *
                               weights);
        const Rgba weighted = p * weights;
        const float number = weighted.r + weighted.g + weighted.b + weighted.a;
        // A label's colour comes round again after a prime, so that round numbers do not share one.
        const float label = mode == Mode::Labels ? rintf(number * scale) : 0;
        const int index = mode == Mode::Mapped                       ? levelOf(number)
                          : label == 0 || !(fabsf(label) < INFINITY) ? 0
                                                                     : 1 + int(fmodf(label, 251) + 251) % 251;
        const unsigned color = colors[index];
        return premultiply({light[color & 255], light[color >> 8 & 255], light[color >> 16 & 255], alpha});
    }
};

} // namespace texel::math
