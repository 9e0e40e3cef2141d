#pragma once

#include "runtime/host/vectors.h"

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

    /// For a positive base and a result of at most 1; within 0.02%, which is 0.04 of an 8-bit level.
    static TEXEL_SHARED Floats roughPow(Floats base, Floats exponent) {
        const auto bits = reinterpret_cast<Ints>(base);
        const auto m = reinterpret_cast<Floats>((bits & 0x007fffff) | 0x3f800000);
        const Floats whole = __builtin_convertvector(bits >> 23, Floats) - (127 + 2.49835315F);
        const Floats log2 =
            whole + m * (4.02921139F + m * (-2.07833517F + m * (0.62603218F - m * 0.07844068F)));
        const Floats power = clamp(log2 * exponent + 127.0F, 1, 128);
        const Ints octave = __builtin_convertvector(power, Ints);
        const Floats f = power - __builtin_convertvector(octave, Floats);
        return (0.99990029F + f * (0.69632477F + f * (0.22469316F + f * 0.07896726F))) *
               reinterpret_cast<Floats>(octave << 23);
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
