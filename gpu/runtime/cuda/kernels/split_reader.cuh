// Stored pixels as working pixels for tensor cores, with two halves for each channel. One would be wrong by a
// level of 8 bits where negative weights take a bright neighbourhood to black, and by ten of 16 bits
// anywhere.
#pragma once

#include "runtime/cuda/kernels/pixels.cuh"
#include "runtime/cuda/kernels/tensor.cuh"

namespace texel::cuda::tensor {

/// The whole block makes one, and passes a barrier before it decodes. Channel c is gain(c) times too large.
template <Depth D>
class SplitReader;

/// Right to 0.01%. Alpha is its level, twice.
template <>
class SplitReader<Depth::U8> {
public:
    __device__ __forceinline__ SplitReader(const KernelInput& image, int thread, int threads)
        : source(image) {
#pragma unroll 1
        for (int level = thread; level < 256; level += threads) {
            // With three significant bits, its product with an alpha of eight is exact.
            const float light = __ldg(source.light8 + level) * 256;
            const float leading = __uint_as_float((__float_as_uint(light) + 0x100000) & 0xffe00000);
            table()[level] = twin(leading, light - leading);
        }
    }

    static __device__ __forceinline__ float gain(int channel) {
        return channel < 3 ? 256 * 255 : 255;
    }

    static __device__ __forceinline__ void decode(unsigned texel, Twin (&channels)[4]) {
        constexpr Twin bias = 0x64006400;
        const __half2 alpha =
            __hsub2(math::sameBits<__half2>(__byte_perm(texel, bias, 0x5353)), math::sameBits<__half2>(bias));
        const auto address = unsigned(__cvta_generic_to_shared(table()));
#pragma unroll
        for (int c = 0; c < 3; ++c)
            channels[c] = math::sameBits<Twin>(__hmul2(
                alpha,
                *static_cast<const __half2*>(__cvta_shared_to_generic(__dp4a(texel, 4U << 8 * c, address)))));
        channels[3] = math::sameBits<Twin>(alpha);
    }

    const KernelInput& source;

private:
    static __device__ __forceinline__ Twin* table() {
        __shared__ Twin light[256];
        return light;
    }
};

template <>
class SplitReader<Depth::U16> {
public:
    __device__ __forceinline__ SplitReader(const KernelInput& image, int, int)
        : source(image), reader_(image, 0, 0) {}

    static __device__ __forceinline__ float gain(int) { return halfGain; }

    __device__ __forceinline__ void decode(uint2 texel, Twin (&channels)[4]) const {
        const Rgba p = reader_.weighted(texel, halfGain);
        channels[0] = split(p.r);
        channels[1] = split(p.g);
        channels[2] = split(p.b);
        channels[3] = split(p.a);
    }

    const KernelInput& source;

private:
    Reader<Depth::U16> reader_;
};

/// Only for floats that are kept as halves, whose second is then 0.
template <>
class SplitReader<Depth::F32> {
public:
    __device__ __forceinline__ SplitReader(const KernelInput& image, int, int) : source(image) {}

    static __device__ __forceinline__ float gain(int) { return 1; }

    static __device__ __forceinline__ void decode(uint2 halves, Twin (&channels)[4]) {
        channels[0] = halves.x & 0xffff;
        channels[1] = halves.x >> 16;
        channels[2] = halves.y & 0xffff;
        channels[3] = halves.y >> 16;
    }

    const KernelInput& source;
};

} // namespace texel::cuda::tensor
