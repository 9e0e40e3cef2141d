// The kinds of pixels that erosion sweeps over. Each has a Value to compare, and a smaller form that is Kept.
#pragma once

#include "steps/rank/bytes.cuh"

namespace texel::cuda {

/// One axis. The sweeps find the least value, and turn the values over for the most.
struct Sweep {
    KernelInput source;
    KernelOutput target;
    Edge edge;
    int radius;
    bool turnsOver;
    /// The least of each chunk of each line, from `radius` before its start.
    void* summaries;

    __device__ __forceinline__ unsigned turned(unsigned bits) const { return bits ^ (turnsOver ? ~0U : 0); }
    __device__ __forceinline__ uint2 turned(uint2 bits) const { return {turned(bits.x), turned(bits.y)}; }
};

/// Opaque 8-bit pixels as they are stored, on two lines at once, as a gather brings 2 x 2 for the price of
/// one.
template <detail::Axis Along>
struct StoredBytes {
    static constexpr detail::Axis along = Along;
    static constexpr int lines = 2;
    static constexpr int longestChunk = 32;
    struct Value {
        Bytes first, second;
    };
    using Kept = uint2;

    __device__ __forceinline__ explicit StoredBytes(const Sweep& itsSweep) : sweep(itsSweep) {}

    static __device__ __forceinline__ Value least(Value a, Value b) {
        return {lesser(a.first, b.first), lesser(a.second, b.second)};
    }
    static __device__ __forceinline__ uint2 keep(Value value) {
        return {value.first.pixel(), value.second.pixel()};
    }
    static __device__ __forceinline__ Value restore(uint2 kept) {
        return {Bytes::of(kept.x), Bytes::of(kept.y)};
    }

    __device__ __forceinline__ uint2 fetch(float x, float y) const {
        const auto at = [&](float u, float v) { return tex2D<unsigned>(sweep.source.texture, u, v); };
        return {at(x, y), Along == detail::Axis::X ? at(x, y + 1) : at(x + 1, y)};
    }
    /// That place and the next along the lines.
    __device__ __forceinline__ void gather(float x, float y, uint2* two) const {
        const auto [lowerLeft, lowerRight, upperRight, upperLeft] =
            tex2Dgather<uint4>(sweep.source.texture, x + 0.5F, y + 0.5F, 0);
        two[0] = {upperLeft, Along == detail::Axis::X ? lowerLeft : upperRight};
        two[1] = {Along == detail::Axis::X ? upperRight : lowerLeft, lowerRight};
    }
    __device__ __forceinline__ uint2 decode(uint2 fetched) const { return sweep.turned(fetched); }

    /// Four places across, or one down.
    __device__ __forceinline__ void put(int x, int y, const uint2* p) const {
        const auto out = [&](int i) { return sweep.turned(p[i]); };
        if constexpr (Along == detail::Axis::Y) {
            store(sweep.target.surface, x / 2, y, out(0));
        } else {
            store(sweep.target.surface, x / 4, y, uint4{out(0).x, out(1).x, out(2).x, out(3).x});
            if (y + 1 < sweep.target.size.height)
                store(sweep.target.surface, x / 4, y + 1, uint4{out(0).y, out(1).y, out(2).y, out(3).y});
        }
    }

    const Sweep& sweep;
};

/// From 8 bits with alpha to 8 bits. Between the sweeps, each working value is 16 bits: a float with five of
/// exponent and eleven of fraction. Rounding keeps their order, and moves the result by 0.03 of a level at
/// most.
template <detail::Axis Along>
struct ShortFloats {
    static constexpr detail::Axis along = Along;
    static constexpr int lines = 1;
    static constexpr int longestChunk = 32;
    using Value = uint2;
    using Kept = uint2;

    /// The whole block makes one.
    __device__ __forceinline__ explicit ShortFloats(const Sweep& itsSweep)
        : sweep(itsSweep),
          reader(sweep.source, threadIdx.y * blockDim.x + threadIdx.x, blockDim.x * blockDim.y) {
        __syncthreads();
    }

    static __device__ __forceinline__ uint2 least(uint2 a, uint2 b) {
        return {__vminu2(a.x, b.x), __vminu2(a.y, b.y)};
    }
    static __device__ __forceinline__ uint2 keep(uint2 value) { return value; }
    static __device__ __forceinline__ uint2 restore(uint2 kept) { return kept; }

    __device__ __forceinline__ auto fetch(float x, float y) const {
        return tex2D<Texel<Along == detail::Axis::X ? Depth::U8 : Depth::U16>>(sweep.source.texture, x, y);
    }
    __device__ __forceinline__ uint2 decode(unsigned texel) const {
        const Rgba p = reader.weighted(texel, leastExponents);
        const auto atTop = [](float value) { return __float_as_uint(value) * 16 + 0x8000; };
        return sweep.turned(
            uint2{__byte_perm(atTop(p.r), atTop(p.g), 0x7632), __byte_perm(atTop(p.b), atTop(p.a), 0x7632)});
    }
    __device__ __forceinline__ uint2 decode(uint2 fetched) const { return sweep.turned(fetched); }

    __device__ __forceinline__ void put(int x, int y, const uint2* p) const {
        const auto out = [&](int i) { return sweep.turned(p[i]); };
        if constexpr (Along == detail::Axis::X) {
            store(sweep.target.surface, x / 2, y, uint4{out(0).x, out(0).y, out(1).x, out(1).y});
            store(sweep.target.surface, x / 2 + 1, y, uint4{out(2).x, out(2).y, out(3).x, out(3).y});
        } else {
            const auto value = [](unsigned bits) {
                return __uint_as_float(bits << 12) * (1 / leastExponents);
            };
            const auto [first, second] = out(0);
            store(sweep.target.surface, x, y,
                  encode<Depth::U8>(sweep.target, {value(first & 0xffff), value(first >> 16),
                                                   value(second & 0xffff), value(second >> 16)}));
        }
    }

    /// Takes 1 to the last exponent that five bits hold.
    static constexpr float leastExponents = 0x1p-96F;
    const Sweep& sweep;
    Reader<Depth::U8> reader;
};

template <detail::Axis Along>
struct WorkingFloats {
    static constexpr detail::Axis along = Along;
    static constexpr int lines = 1;
    static constexpr int longestChunk = 16;
    using Value = Rgba;
    using Kept = Rgba;

    __device__ __forceinline__ explicit WorkingFloats(const Sweep& itsSweep) : sweep(itsSweep) {}

    static __device__ __forceinline__ Rgba least(Rgba p, Rgba q) {
        return {fminf(p.r, q.r), fminf(p.g, q.g), fminf(p.b, q.b), fminf(p.a, q.a)};
    }
    static __device__ __forceinline__ Rgba keep(Rgba value) { return value; }
    static __device__ __forceinline__ Rgba restore(Rgba kept) { return kept; }

    __device__ __forceinline__ float4 fetch(float x, float y) const {
        return tex2D<float4>(sweep.source.texture, x, y);
    }
    __device__ __forceinline__ Rgba decode(float4 fetched) const {
        return decodeFloats(sweep.source, fetched) * sign(sweep);
    }

    __device__ __forceinline__ void put(int x, int y, const Rgba* p) const {
#pragma unroll
        for (int i = 0; i < (Along == detail::Axis::X ? groupWidth : 1); ++i)
            putOne(sweep, x + i, y, p[i]);
    }

    const Sweep& sweep;

private:
    static __device__ __forceinline__ float sign(const Sweep& of) {
        return of.turnsOver ? -1.0F : 1.0F;
    }
    static __device__ __noinline__ void putOne(const Sweep& to, int x, int y, Rgba p) {
        write(to.target, x, y, p * sign(to));
    }
};

} // namespace texel::cuda
