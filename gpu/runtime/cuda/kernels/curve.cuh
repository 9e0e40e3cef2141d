#pragma once

#include "runtime/cuda/kernels/pixels.cuh"

// Any transfer curve, tables included, for the kernels that can afford the branches.
namespace texel::cuda {

// Out of line, as any layout is the rare case, and kernels unroll many fetches. A formula's compiled kernel
// knows the layout: it passes a KernelInput or KernelOutput whose fields are hidden by constants, hence
// `auto`.
#ifdef __CUDACC_RTC__
#define TEXEL_ANY_LAYOUT __device__ __forceinline__
#else
#define TEXEL_ANY_LAYOUT inline __device__ __noinline__
#endif

__device__ __forceinline__ float formulaToLinear(const Curve& curve, float encoded) {
    const float e = fabsf(encoded);
    return copysignf(e < curve.knee ? e * curve.slope : __powf(curve.scale * e + curve.offset, curve.gamma),
                     encoded);
}

__device__ inline float toLinear(const Curve& curve, int channel, float encoded) {
    if (const float* table = curve.tables[channel]) {
        const float position = __saturatef(encoded) * float(curve.tableSizes[channel] - 1);
        const int below = min(int(position), curve.tableSizes[channel] - 2);
        return table[below] + (table[below + 1] - table[below]) * (position - float(below));
    }
    return formulaToLinear(curve, encoded);
}

/// Clipped to 0..1.
__device__ inline float toEncoded(const Curve& curve, int channel, float linear) {
    const float light = __saturatef(linear);
    const float* table = curve.tables[channel];
    if (!table)
        return __saturatef(light < curve.knee * curve.slope
                               ? light / curve.slope
                               : (__powf(light, 1 / curve.gamma) - curve.offset) / curve.scale);
    const int last = curve.tableSizes[channel] - 1;
    if (light <= table[0] || light >= table[last])
        return light <= table[0] ? 0 : 1;
    int below = 0;
    for (int above = last; above - below > 1;) {
        const int middle = (below + above) / 2;
        if (table[middle] < light)
            below = middle;
        else
            above = middle;
    }
    return (float(below) + (light - table[below]) / (table[below + 1] - table[below])) / float(last);
}

template <Depth D>
__device__ inline Texel<D> encodeStraight(const Curve& curve, Rgba p) {
    constexpr float white = D == Depth::U8 ? 255 : 65535;
    const Rgba encoded{toEncoded(curve, 0, p.r), toEncoded(curve, 1, p.g), toEncoded(curve, 2, p.b),
                       __saturatef(p.a)};
    return packLevels<D>(encoded * white + Rgba{levelBias<D>, levelBias<D>, levelBias<D>, levelBias<D>});
}

TEXEL_ANY_LAYOUT Rgba fetchLoose(const auto& source, int x, int y) {
    const float v = float(y) + 0.5F;
    float values[4]{};
#pragma unroll
    for (int c = 0; c < 4; ++c) {
        if (c >= source.channels)
            break;
        const float u = float(x * source.channels + c) + 0.5F;
        const auto words = tex2D<uint2>(source.texture, u, v);
        const std::uint64_t bits = words.x | (source.sampleBytes == 8 ? std::uint64_t(words.y) << 32 : 0);
        values[c] = math::valueOfSample(source.depth, bits) * source.perUnit;
    }
    return math::lanesOf(values, source.channels, source.isData);
}

/// A pixel's numbers as stored, in its unit, with any NaN and infinity.
__device__ inline Rgba fetchRaw(const auto& source, int x, int y) {
    const float u = float(x) + 0.5F;
    const float v = float(y) + 0.5F;
    if (source.depth == Depth::U8 && source.isPacked) {
        const auto p = tex2D<unsigned>(source.texture, u, v);
        return Rgba{float(p & 255), float(p >> 8 & 255), float(p >> 16 & 255), float(p >> 24)} *
               source.perUnit;
    }
    if (source.depth == Depth::U16 && source.isPacked) {
        const auto p = tex2D<uint2>(source.texture, u, v);
        return Rgba{float(p.x & 65535), float(p.x >> 16), float(p.y & 65535), float(p.y >> 16)} *
               source.perUnit;
    }
    if (source.depth != Depth::F32 || (!source.isPacked && source.channels > 1))
        return fetchLoose(source, x, y);
    return lanesOfFloats(source, tex2D<float4>(source.texture, u, v));
}

__device__ inline Rgba fetchStored(const KernelInput& source, int x, int y) {
    const Rgba p = fetchRaw(source, x, y);
    return source.isFloat ? math::finitePart(p) : p;
}

__device__ inline Rgba workingOf(const KernelInput& source, Rgba p) {
    p = {toLinear(source.curve, 0, p.r), toLinear(source.curve, 1, p.g), toLinear(source.curve, 2, p.b), p.a};
    return source.straight ? math::premultiply(p) : p;
}

/// Continues above 1, and is mirrored below 0.
__device__ inline float toEncodedUnclipped(const Curve& curve, int channel, float linear) {
    if (curve.tables[channel])
        return toEncoded(curve, channel, linear);
    const float light = fabsf(linear);
    return copysignf(light < curve.knee * curve.slope
                         ? light / curve.slope
                         : (__powf(light, 1 / curve.gamma) - curve.offset) / curve.scale,
                     linear);
}

/// `sample(c)` gives a channel's bits.
template <typename Sample>
__device__ __forceinline__ void storeSamples(const auto& target, int x, int y, Sample sample) {
    if (target.isPacked) {
        const uint4 s{unsigned(sample(0)), unsigned(sample(1)), unsigned(sample(2)),
                      target.channels == 4 ? unsigned(sample(3)) : __float_as_uint(1)};
        if (target.sampleBytes == 1)
            store(target.surface, x, y, s.x | s.y << 8 | s.z << 16 | s.w << 24);
        else if (target.sampleBytes == 2)
            store(target.surface, x, y, uint2{s.x | s.y << 16, s.z | s.w << 16});
        else
            store(target.surface, x, y, s);
        return;
    }
    for (int c = 0; c < target.channels; ++c) {
        const int index = x * target.channels + c;
        const std::uint64_t bits = sample(c);
        if (target.sampleBytes == 1)
            store(target.surface, index, y, std::uint8_t(bits));
        else if (target.sampleBytes == 2)
            store(target.surface, index, y, std::uint16_t(bits));
        else if (target.sampleBytes == 4)
            store(target.surface, index, y, unsigned(bits));
        else
            store(target.surface, index, y, uint2{unsigned(bits), unsigned(bits >> 32)});
    }
}

TEXEL_ANY_LAYOUT void storeAnyLayout(const auto& target, int x, int y, Rgba p) {
    const Curve& curve = target.curve;
    p = {toEncodedUnclipped(curve, 0, p.r), toEncodedUnclipped(curve, 1, p.g),
         toEncodedUnclipped(curve, 2, p.b), p.a};
    storeSamples(target, x, y, [&](int c) {
        return math::sampleOfValue(target.depth, target.sampleBytes,
                                   math::channelOfLanes(p, c, target.channels, target.isData) * target.unit);
    });
}

/// A working pixel, with any NaN and infinity.
__device__ inline void writeAnyEncoding(const auto& target, int x, int y, Rgba p) {
    if (target.settlesAlpha)
        p = math::settleAlpha(p);
    if (target.straight)
        p = math::unpremultiply(p);
    if (!target.hasOwnKernels)
        storeAnyLayout(target, x, y, p);
    else if (target.channels == 1)
        store(target.surface, x, y, p.r);
    else if (target.depth == Depth::U8)
        store(target.surface, x, y, encodeStraight<Depth::U8>(target.curve, p));
    else if (target.depth == Depth::U16)
        store(target.surface, x, y, encodeStraight<Depth::U16>(target.curve, p));
    else
        store(target.surface, x, y, float4{p.r, p.g, p.b, p.a});
}

} // namespace texel::cuda
