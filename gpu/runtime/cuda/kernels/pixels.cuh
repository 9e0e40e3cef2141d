#pragma once

#include "math/edge.h"
#include "math/samples.h"
#include "runtime/cuda/views.h"
#ifndef __CUDACC_RTC__
#include "runtime/cuda/kernels/launch.cuh"
#endif

#include <type_traits>

// Between stored pixels and working pixels, on the device.
namespace texel::cuda {

using math::Rgba;

template <Depth D>
using Texel =
    std::conditional_t<D == Depth::U8, unsigned, std::conditional_t<D == Depth::U16, uint2, float4>>;

/// The texture coordinate of a pixel under an edge rule. A transparent one lands on the zero border.
__device__ __forceinline__ float coordinate(int index, int length, Edge edge) {
    return float(math::edgeIndex(index, length, edge)) + 0.5F;
}

/// From one, three or four channels of floats.
__device__ __forceinline__ Rgba lanesOfFloats(const auto& source, float4 texel) {
    const bool isOne = source.channels == 1;
    return {texel.x, isOne ? texel.x : texel.y, isOne ? texel.x : texel.z,
            source.channels == 4 ? texel.w : 1};
}

__device__ __forceinline__ Rgba decodeFloats(const KernelInput& source, float4 texel) {
    const Rgba pixel = math::finitePart(lanesOfFloats(source, texel));
    return math::scaleColor(pixel, source.straight ? pixel.a : 1);
}

/// Reads working pixels through a texture. Fetching and decoding are apart, so that a kernel can have
/// many fetches under way before it needs the first.
template <Depth D>
class Reader {
public:
    /// The whole block makes one, and passes a barrier before it decodes.
    __device__ __forceinline__ Reader(const KernelInput& source, int thread, int threads) : source_(source) {
        if constexpr (D == Depth::U8) {
#pragma unroll 1
            for (int i = thread; i < 64; i += threads)
                light8()[i] = __ldg(reinterpret_cast<const float4*>(source.light8) + i);
        }
    }

    __device__ __forceinline__ Texel<D> fetch(float x, float y) const {
        return tex2D<Texel<D>>(source_.texture, x, y);
    }

    __device__ __forceinline__ Rgba decode(Texel<D> texel) const {
        if constexpr (D == Depth::F32)
            return decodeFloats(source_, texel);
        else
            return math::premultiply(straight(texel));
    }

    /// decode() times a weight, which rides on the multiplication by alpha.
    __device__ __forceinline__ Rgba weighted(Texel<D> texel, float weight) const {
        if constexpr (D == Depth::F32)
            return decode(texel) * weight;
        else
            return math::premultiply(straight(texel, weight));
    }

private:
    __device__ __forceinline__ Rgba straight(Texel<D> texel, float opacity = 1) const {
        if constexpr (D == Depth::U8) {
            // One dot product picks a byte, scales it to a float's size and adds the table's address.
            const auto table = unsigned(__cvta_generic_to_shared(light8()));
            const auto light = [&](int byte) {
                return *static_cast<const float*>(
                    __cvta_shared_to_generic(__dp4a(texel, 4U << 8 * byte, table)));
            };
            return {light(0), light(1), light(2), float(texel >> 24) * (opacity * (1.0F / 255))};
        } else {
            return {light16(texel.x & 0xffff), light16(texel.x >> 16), light16(texel.y & 0xffff),
                    float(texel.y >> 16) * (opacity * (1.0F / 65535))};
        }
    }

    static __device__ __forceinline__ float4* light8() {
        __shared__ float4 table[64];
        return table;
    }

    __device__ __forceinline__ float light16(unsigned level) const {
        const float curved = __powf(perLevel_.scale * float(level) + perLevel_.offset, perLevel_.exponent);
        return float(level) < perLevel_.knee ? float(level) * perLevel_.slope : curved;
    }

    const KernelInput& source_;
    /// The curve from levels of 16 bits. As a copy it stays in registers, where the source's would be loaded
    /// for each value.
    LevelFormula perLevel_{source_.curve.knee * 65535, source_.curve.slope*(1.0F / 65535),
                           source_.curve.scale*(1.0F / 65535), source_.curve.gamma, source_.curve.offset};
};

/// Adding this leaves a float's nearest whole number in its low bits, without a conversion.
constexpr float roundingBias = 12582912.0F;

/// Adding this leaves a rounded level in whole bytes of a float. That for 8 bits keeps a byte of fraction, so
/// a curve's offset can be added with it.
template <Depth D>
constexpr float levelBias = D == Depth::U8 ? 32768.5F : roundingBias;

template <Depth D>
__device__ __forceinline__ Texel<D> packLevels(Rgba biased) {
    const auto join = [](float low, float high, unsigned bytes) {
        return __byte_perm(__float_as_uint(low), __float_as_uint(high), bytes);
    };
    if constexpr (D == Depth::U8)
        return __byte_perm(join(biased.r, biased.g, 0x0051), join(biased.b, biased.a, 0x0051), 0x5410);
    else
        return {join(biased.r, biased.g, 0x5410), join(biased.b, biased.a, 0x5410)};
}

template <Depth D>
__device__ __forceinline__ Texel<D> levelsOf(const LevelFormula& formula, Rgba straight) {
    constexpr float early = D == Depth::U8 ? levelBias<D> : 0;
    const auto level = [&](float value) {
        const float light = __saturatef(value);
        const float curved = formula.scale * __powf(light, formula.exponent) + (formula.offset + early);
        const float sum = light < formula.knee ? light * formula.slope + early : curved;
        return D == Depth::U8 ? sum : sum + levelBias<D>;
    };
    constexpr float white = D == Depth::U8 ? 255 : 65535;
    return packLevels<D>({level(straight.r), level(straight.g), level(straight.b),
                          __saturatef(straight.a) * white + levelBias<D>});
}

template <Depth D>
__device__ __forceinline__ Texel<D> encode(const auto& target, Rgba pixel) {
    if constexpr (D == Depth::F32) {
        if (target.settlesAlpha)
            pixel = math::settleAlpha(pixel);
        const Rgba p = target.straight ? math::unpremultiply(pixel) : pixel;
        return {p.r, p.g, p.b, target.channels == 4 ? p.a : 1};
    } else {
        return levelsOf<D>(target.levels, math::unpremultiply(pixel));
    }
}

template <typename Value>
__device__ __forceinline__ void store(cudaSurfaceObject_t surface, int index, int y, Value value) {
    surf2Dwrite(value, surface, index * int(sizeof(Value)), y);
}

/// In assembly, as NVRTC has no header for halves.
__device__ __forceinline__ uint2 halvesOf(Rgba p) {
    const auto two = [](float first, float second) {
        unsigned both = 0;
#if __CUDA_ARCH__ >= 800
        asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(both) : "f"(first), "f"(second));
#else
        asm("{.reg .b16 a, b; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; mov.b32 %0, {a, b};}"
            : "=r"(both)
            : "f"(first), "f"(second));
#endif
        return both;
    };
    return {two(p.r, p.g), two(p.b, p.a)};
}

__device__ __forceinline__ void write(const KernelOutput& target, int x, int y, Rgba pixel) {
    if (target.depth == Depth::U8)
        store(target.surface, x, y, encode<Depth::U8>(target, pixel));
    else if (target.depth == Depth::U16)
        store(target.surface, x, y, encode<Depth::U16>(target, pixel));
    else if (target.channels == 1)
        store(target.surface, x, y, pixel.r);
    else if (target.holdsHalves)
        store(target.surface, x, y, halvesOf(pixel));
    else
        store(target.surface, x, y, encode<Depth::F32>(target, pixel));
}

/// Four pixels side by side, starting at 4 * group, in stores of 16 bytes.
__device__ __forceinline__ void writeGroup(const auto& target, int group, int y, const Rgba* pixels) {
    if (target.depth == Depth::U8) {
        const auto at = [&](int i) { return encode<Depth::U8>(target, pixels[i]); };
        store(target.surface, group, y, uint4{at(0), at(1), at(2), at(3)});
    } else if (target.depth == Depth::U16) {
#pragma unroll
        for (int pair = 0; pair < 2; ++pair) {
            const uint2 left = encode<Depth::U16>(target, pixels[2 * pair]);
            const uint2 right = encode<Depth::U16>(target, pixels[2 * pair + 1]);
            store(target.surface, 2 * group + pair, y, uint4{left.x, left.y, right.x, right.y});
        }
    } else if (target.channels == 1) {
        store(target.surface, group, y, float4{pixels[0].r, pixels[1].r, pixels[2].r, pixels[3].r});
    } else if (target.holdsHalves) {
#pragma unroll
        for (int pair = 0; pair < 2; ++pair) {
            const uint2 left = halvesOf(pixels[2 * pair]);
            const uint2 right = halvesOf(pixels[2 * pair + 1]);
            store(target.surface, 2 * group + pair, y, uint4{left.x, left.y, right.x, right.y});
        }
    } else {
#pragma unroll
        for (int i = 0; i < 4; ++i)
            store(target.surface, 4 * group + i, y, encode<Depth::F32>(target, pixels[i]));
    }
}

} // namespace texel::cuda
