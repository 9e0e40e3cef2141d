#pragma once

#include "math/metrics.h"
#include "math/tone_map.h"
#include <texel/view.h>

namespace texel::math {

/// The constants are DS9's and Astropy's.
TEXEL_SHARED float stretchedPlace(Stretch stretch, float place) {
    return stretch == Stretch::Linear ? place
           : stretch == Stretch::Log  ? log1pf(1000 * place) / 6.908755F
                                      : asinhf(10 * place) / 2.998223F;
}

/// A label's colour comes round again after a prime, so that round numbers do not share one.
constexpr int labelColors = 251;

/// Turns a pane's working pixels into opaque linear light for the display.
struct Shading {
    /// As colour; or as numbers, in three channels, through the colours, with a colour for each, or as
    /// vectors.
    enum class Mode { Color, Channels, Mapped, Labels, Flow };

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
    Stretch stretch;
    Blend blend;
    float opacity;
    int outline;
    /// The stored number of a working value of 1.
    float unit;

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
        const float behind = blend == Blend::Replace ? square * (1 - alpha) : 0;
        const Rgba shown =
            toneMap == ToneMap::None ? toDisplay(pixel) : toneMapped(toneMap, toDisplay(pixel));
        return {shown.r + behind, shown.g + behind, shown.b + behind, 1};
    }

    /// The frame's pixel once `shown` has met it. `near(dx, dy)` gives the pane's working pixels around
    /// there.
    template <typename Near>
    TEXEL_SHARED unsigned blended(unsigned shown, unsigned below, Near near) const {
        const Rgba pixel = near(0, 0);
        float cover = coverOf(pixel) * opacity;
        if (outline > 0 && cover > 0) {
            bool isEdge = false;
            for (int side = 0; side < 4; ++side) {
                const int way = side % 2 == 0 ? outline : -outline;
                const Rgba other = side < 2 ? near(way, 0) : near(0, way);
                isEdge |= blend == Blend::ByAmount ? coverOf(other) < 0.5F : sizeOf(other - pixel) > 0;
            }
            cover = isEdge && coverOf(pixel) >= 0.5F ? opacity : 0;
        }
        unsigned result = 0xff000000;
        for (int shift = 0; shift < 24; shift += 8) {
            const float under = float(below >> shift & 255) * (blend == Blend::Add ? 1 : 1 - cover);
            result |= unsigned(fminf(float(shown >> shift & 255) * cover + under + 0.5F, 255)) << shift;
        }
        return result;
    }

private:
    TEXEL_SHARED static float sizeOf(Rgba p) { return fmaxf(fabsf(p.r), fmaxf(fabsf(p.g), fabsf(p.b))); }

    TEXEL_SHARED float coverOf(Rgba pixel) const {
        const float amount = blend == Blend::WhereNonZero ? float(sizeOf(pixel) > 0)
                             : blend == Blend::ByAmount   ? saturate(sizeOf(pixel) * unit)
                                                          : 1;
        return isData ? amount : amount * saturate(pixel.a);
    }

    /// White at rest, and darker past the full length.
    TEXEL_SHARED Rgba colorOfVector(float across, float down) const {
        const float length = hypotf(across, down) * scale;
        const float hue = (atan2f(-down, -across) * 0.31830987F + 1) / 2;
        const unsigned color = colors[int(fmaf(saturate(hue), 255, 0.5F))];
        const auto lightOf = [&](int shift) {
            const auto full = float(color >> shift & 255);
            return light[int(rintf(length <= 1.001F
                                       ? 255 - stretchedPlace(stretch, saturate(length)) * (255 - full)
                                       : 0.75F * full))];
        };
        return {lightOf(0), lightOf(8), lightOf(16), 1};
    }

    TEXEL_SHARED int levelOf(float number) const {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative
        return int(stretchedPlace(stretch, saturate((number - low) * scale)) * 255 + 0.5F);
    }

    TEXEL_SHARED Rgba colorOfNumbers(Rgba pixel) const {
        const Rgba p = isData ? pixel : scaleColor(pixel, 1 / lightAlpha(pixel));
        const float alpha = isData ? 1 : saturate(pixel.a);
        if (mode == Mode::Flow)
            return colorOfVector(p.r, p.g);
        if (mode == Mode::Channels)
            return premultiply(Rgba{light[levelOf(p.r)], light[levelOf(p.g)], light[levelOf(p.b)], alpha} *
                               weights);
        const Rgba weighted = p * weights;
        const float number = weighted.r + weighted.g + weighted.b + weighted.a;
        const float label = mode == Mode::Labels ? rintf(number * scale) : 0;
        const int index = mode == Mode::Mapped ? levelOf(number)
                          : label == 0 || !(fabsf(label) < INFINITY)
                              ? 0
                              : 1 + int(fmodf(label, labelColors) + labelColors) % labelColors;
        const unsigned color = colors[index];
        return premultiply({light[color & 255], light[color >> 8 & 255], light[color >> 16 & 255], alpha});
    }
};

} // namespace texel::math
