#pragma once

#include "host/vectors.h"

namespace texel::host {

/// What the shared pixel maths needs beyond arithmetic, for whole vectors.
struct VectorMaths {
    static TEXEL_SHARED Floats sqrt(Floats value) {
#ifdef __AVX2__
        return _mm256_sqrt_ps(value);
#else
        for (int lane = 0; lane < lanes; ++lane)
            value[lane] = __builtin_sqrtf(value[lane]);
        return value;
#endif
    }

    /// For a base of 0 or more, within a few parts in ten million.
    static TEXEL_SHARED Floats pow(Floats base, Floats exponent) {
        // base = m 2^e with m within a factor of sqrt(2) of 1, where log m = 2 atanh((m - 1) / (m + 1)).
        const auto bits = reinterpret_cast<Ints>(base) & 0x7fffffff;
        const Ints e = (bits - 0x3f3504f3) >> 23;
        const auto m = reinterpret_cast<Floats>(bits - e * (1 << 23));
        const Floats s = (m - 1.0F) / (m + 1.0F);
        const Floats q = s * s;
        const Floats log2 = s * (2.88539008F + q * (0.961796694F + q * (0.577078016F + q * 0.431717F)));
        const Floats power = clamp((log2 + __builtin_convertvector(e, Floats)) * exponent, -126, 127);

        const Ints whole = __builtin_convertvector(power + 127.5F, Ints);
        const Floats f = (power - __builtin_convertvector(whole - 127, Floats)) * 0.693147181F;
        const Floats exp =
            1.0F +
            f * (1.0F + f * (0.5F + f * (1 / 6.0F + f * (1 / 24.0F + f * (1 / 120.0F + f * (1 / 720.0F))))));
        return exp * reinterpret_cast<Floats>(whole << 23);
    }
};

} // namespace texel::host
