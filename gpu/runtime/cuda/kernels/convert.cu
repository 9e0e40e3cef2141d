#include "runtime/cuda/kernels/curve.cuh"

namespace texel::cuda {
namespace {

constexpr int blockWidth = 32;
constexpr int blockHeight = 8;
constexpr int colorizedRows = 16;

/// Continues above 1, and is mirrored below 0.
__device__ float toEncodedUnclipped(const Curve& curve, int channel, float linear) {
    if (curve.tables[channel])
        return toEncoded(curve, channel, linear);
    const float light = fabsf(linear);
    return copysignf(light < curve.knee * curve.slope
                         ? light / curve.slope
                         : (__powf(light, 1 / curve.gamma) - curve.offset) / curve.scale,
                     linear);
}

__device__ __noinline__ void storeAnyLayout(const KernelOutput& target, int x, int y, Rgba p) {
    const Curve& curve = target.curve;
    p = {toEncodedUnclipped(curve, 0, p.r), toEncodedUnclipped(curve, 1, p.g),
         toEncodedUnclipped(curve, 2, p.b), p.a};
    const auto sample = [&](int c) {
        return math::sampleOfValue(target.depth, target.sampleBytes,
                                   math::channelOfLanes(p, c, target.channels, target.isData) * target.unit);
    };
    if (target.isPacked) {
        const uint4 s{unsigned(sample(0)), unsigned(sample(1)), unsigned(sample(2)), unsigned(sample(3))};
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

__global__ void colorize(cudaTextureObject_t map, cudaSurfaceObject_t target, Size size,
                         const __grid_constant__ math::MapColors colors) {
    // Constant memory serves a warp one address at a time.
    __shared__ math::MapColors shared;
    const int thread = threadIdx.y * blockWidth + threadIdx.x;
    shared.colors[thread] = colors.colors[thread];
    if (thread == 0) {
        shared.gain = colors.gain;
        shared.isSigned = colors.isSigned;
    }
    __syncthreads();
    const int x = blockIdx.x * blockWidth + threadIdx.x;
#pragma unroll
    for (int i = 0; i < colorizedRows; ++i)
        if (const int y = (blockIdx.y * colorizedRows + i) * blockHeight + threadIdx.y;
            x < size.width && y < size.height)
            store(target, x, y, shared(tex2D<float>(map, float(x) + 0.5F, float(y) + 0.5F)));
}

__global__ void convert(const __grid_constant__ KernelInput source,
                        const __grid_constant__ KernelOutput target) {
    const int x = blockIdx.x * blockWidth + threadIdx.x;
    const int y = blockIdx.y * blockHeight + threadIdx.y;
    if (x >= target.size.width || y >= target.size.height)
        return;
    Rgba p = fetchStored(source, x, y);
    p = {toLinear(source.curve, 0, p.r), toLinear(source.curve, 1, p.g), toLinear(source.curve, 2, p.b), p.a};
    if (source.straight)
        p = math::premultiply(p);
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

} // namespace

void launchConvert(const KernelInput& source, const KernelOutput& target, cudaStream_t stream) {
    convert<<<gridFor(target.size, blockWidth, blockHeight), dim3(blockWidth, blockHeight), 0, stream>>>(
        source, target);
    check(cudaGetLastError());
}

void launchColorize(const KernelInput& source, const KernelOutput& target, const math::MapColors& colors,
                    cudaStream_t stream) {
    colorize<<<gridFor(target.size, blockWidth, blockHeight * colorizedRows), dim3(blockWidth, blockHeight),
               0, stream>>>(source.texture, target.surface, target.size, colors);
    check(cudaGetLastError());
}

} // namespace texel::cuda
