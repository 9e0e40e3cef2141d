#pragma once

// Pixel maths that the host and the device share. Always inlined: the host's kernels are compiled once
// for each instruction set, and the linker must never pick one set's copy of a function for another.
#ifdef __CUDACC__
#define TEXEL_SHARED __host__ __device__ __forceinline__
#define TEXEL_UNROLL _Pragma("unroll")
#define TEXEL_NO_UNROLL _Pragma("unroll 1")
#else
#define TEXEL_SHARED inline __attribute__((always_inline))
#define TEXEL_UNROLL _Pragma("GCC unroll 16")
#define TEXEL_NO_UNROLL _Pragma("GCC unroll 1")
#endif

namespace texel::math {

/// A working pixel: colour multiplied by alpha, in the light that the steps work in.
struct alignas(16) Rgba {
    float r, g, b, a;
};

TEXEL_SHARED Rgba operator+(Rgba p, Rgba q) {
    return {p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a};
}

TEXEL_SHARED Rgba operator-(Rgba p, Rgba q) {
    return {p.r - q.r, p.g - q.g, p.b - q.b, p.a - q.a};
}

TEXEL_SHARED Rgba operator*(Rgba p, float factor) {
    return {p.r * factor, p.g * factor, p.b * factor, p.a * factor};
}

TEXEL_SHARED Rgba operator*(Rgba p, Rgba q) {
    return {p.r * q.r, p.g * q.g, p.b * q.b, p.a * q.a};
}

TEXEL_SHARED Rgba scaleColor(Rgba p, float factor) {
    return {p.r * factor, p.g * factor, p.b * factor, p.a};
}

TEXEL_SHARED Rgba premultiply(Rgba straight) {
    return scaleColor(straight, straight.a);
}

TEXEL_SHARED Rgba unpremultiply(Rgba p) {
#ifdef __CUDA_ARCH__
    return scaleColor(p, p.a > 0 ? __fdividef(1, p.a) : 0);
#else
    return scaleColor(p, p.a > 0 ? 1 / p.a : 0);
#endif
}

/// Weights sum to 1 only within rounding, which must not make an opaque image count as transparent. This
/// margin is half of a 16-bit level.
TEXEL_SHARED Rgba settleAlpha(Rgba p) {
    return {p.r, p.g, p.b, p.a > 1 - 0x1p-17F && p.a < 1 + 0x1p-17F ? 1 : p.a};
}

/// What divides a premultiplied colour, in which light under an alpha of 0 is real, as a flame's is.
TEXEL_SHARED float lightAlpha(Rgba p) {
    return p.a > 0 ? p.a : 1;
}

/// To 0..1; NaN gives 0.
TEXEL_SHARED float saturate(float value) {
#ifdef __CUDA_ARCH__
    return __saturatef(value);
#else
    const float positive = value > 0 ? value : 0;
    return positive < 1 ? positive : 1;
#endif
}

/// A row-major 3x3 matrix for colour; alpha passes through.
struct ColorMatrix {
    float m[9];

    TEXEL_SHARED Rgba operator()(Rgba p) const {
        return {m[0] * p.r + m[1] * p.g + m[2] * p.b, m[3] * p.r + m[4] * p.g + m[5] * p.b,
                m[6] * p.r + m[7] * p.g + m[8] * p.b, p.a};
    }
};

} // namespace texel::math
