// Between a tensor of any type and an array, another tensor, or planes of floats.
#include "runtime/cuda/kernels/metrics.cuh"
#include "tensor/kernels.h"

namespace texel::cuda {
namespace {

constexpr int stridedWidth = 64;
constexpr int stridedHeight = 4;

template <typename Word>
__device__ __forceinline__ Word& sampleAt(const Strided& tensor, int frame, int x, int y, int channel) {
    const Tensor::Strides& s = tensor.strides;
    return *reinterpret_cast<Word*>(tensor.data + frame * s.frame + y * s.row + x * s.column +
                                    channel * s.channel);
}

template <typename Word>
__device__ __forceinline__ math::Samples loadPixel(const Strided& tensor, int frame, int x, int y) {
    math::Samples samples{};
#pragma unroll
    for (int c = 0; c < 4; ++c)
        if (c < tensor.channels)
            samples.bits[c] = std::uint64_t(sampleAt<Word>(tensor, frame, x, y, c))
                              << (sizeof(Word) == 2 && tensor.isBfloat ? 16 : 0);
    return samples;
}

template <typename Word>
__device__ __forceinline__ void storePixel(const Strided& tensor, int frame, int x, int y,
                                           const math::Samples& samples) {
#pragma unroll
    for (int c = 0; c < 4; ++c)
        if (c < tensor.channels)
            sampleAt<Word>(tensor, frame, x, y, c) =
                Word(sizeof(Word) == 2 && tensor.isBfloat ? math::toBfloat(unsigned(samples.bits[c]))
                                                          : samples.bits[c]);
}

template <typename Work>
__global__ void __launch_bounds__(stridedWidth* stridedHeight)
    eachPixel(Size size, const __grid_constant__ Work work) {
    const int x = blockIdx.x * stridedWidth + threadIdx.x;
    const int y = blockIdx.y * stridedHeight + threadIdx.y;
    if (x < size.width && y < size.height)
        work(int(blockIdx.z), x, y);
}

/// Work is given the word that the tensor's samples fill.
template <template <typename> typename Work, typename... Members>
void launchOver(const Strided& tensor, Size size, cudaStream_t stream, const Members&... members) {
    dim3 grid = gridFor(size, stridedWidth, stridedHeight);
    grid.z = tensor.frames;
    const auto launch = [&](auto word) {
        eachPixel<<<grid, dim3(stridedWidth, stridedHeight), 0, stream>>>(
            size, Work<decltype(word)>{tensor, members...});
    };
    const int bytes = tensor.sampleBytes;
    bytes == 1   ? launch(std::uint8_t{})
    : bytes == 2 ? launch(std::uint16_t{})
    : bytes == 4 ? launch(unsigned{})
                 : launch(std::uint64_t{});
    check(cudaGetLastError());
}

template <typename Word>
struct Gather {
    Strided source;
    KernelOutput target;
    detail::Sheet sheet;

    __device__ __forceinline__ void operator()(int frame, int x, int y) const {
        const int height = source.size.height;
        const math::Samples samples =
            loadPixel<Word>(source, frame, x, math::edgeIndex(y - sheet.margin, height, sheet.edge));
        storeSamples(target, x, frame * (height + 2 * sheet.margin) + y, [&](int c) {
            return c == 0   ? samples.bits[0]
                   : c == 1 ? samples.bits[1]
                   : c == 2 ? samples.bits[2]
                            : samples.bits[3];
        });
    }
};

template <typename Word>
struct Scatter {
    Strided target;
    KernelInput source;
    int margin;

    __device__ __forceinline__ void operator()(int frame, int x, int y) const {
        storePixel<Word>(target, frame, x, y,
                         fetchSamples(source, x, frame * (target.size.height + 2 * margin) + margin + y));
    }
};

template <typename Word>
struct Copy {
    Strided source;
    Strided target;

    __device__ __forceinline__ void operator()(int frame, int x, int y) const {
        storePixel<Word>(target, frame, x, y, loadPixel<Word>(source, frame, x, y));
    }
};

template <typename Word>
struct Decode {
    Strided source;
    float perUnit;
    Curve curve;
    Planes target;

    __device__ __forceinline__ void operator()(int frame, int x, int y) const {
        const math::Samples samples = loadPixel<Word>(source, frame, x, y);
#pragma unroll
        for (int c = 0; c < 4; ++c)
            if (c < source.channels)
                target.plane(frame, c)[target.offset(x, y)] =
                    formulaToLinear(curve, math::valueOfSample(source.depth, samples.bits[c]) * perUnit);
    }
};

template <typename Word>
struct Encode {
    Strided target;
    float unit;
    Curve curve;
    Planes source;

    __device__ __forceinline__ void operator()(int frame, int x, int y) const {
        math::Samples samples{};
#pragma unroll
        for (int c = 0; c < 4; ++c)
            if (c < target.channels)
                samples.bits[c] = math::sampleOfValue(
                    target.depth, sizeof(Word),
                    toEncodedUnclipped(curve, 0, source.plane(frame, c)[source.offset(x, y)]) * unit);
        storePixel<Word>(target, frame, x, y, samples);
    }
};

/// Its samples fill a block of memory that starts with the first, in some order.
bool isDense(const Strided& tensor) {
    const auto [frame, row, column, channel] = tensor.strides;
    std::array<std::pair<std::ptrdiff_t, int>, 4> axes{{{frame, tensor.frames},
                                                        {row, tensor.size.height},
                                                        {column, tensor.size.width},
                                                        {channel, tensor.channels}}};
    std::ranges::sort(axes);
    std::ptrdiff_t filled = tensor.sampleBytes;
    for (const auto& [stride, length] : axes) {
        if (length > 1 && stride != filled)
            return false;
        filled *= length;
    }
    return true;
}

bool areLaidAlike(const Strided& a, const Strided& b) {
    return a.strides.row == b.strides.row && a.strides.column == b.strides.column &&
           (a.channels == 1 || a.strides.channel == b.strides.channel) &&
           (a.frames == 1 || a.strides.frame == b.strides.frame);
}

} // namespace

void launchGather(const Strided& source, const KernelOutput& target, detail::Sheet sheet,
                  cudaStream_t stream) {
    launchOver<Gather>(source, {source.size.width, sheet.rowsPerFrame(source.size)}, stream, target, sheet);
}

void launchScatter(const KernelInput& source, const Strided& target, detail::Sheet sheet,
                   cudaStream_t stream) {
    launchOver<Scatter>(target, target.size, stream, source, sheet.margin);
}

void launchStridedCopy(const Strided& source, const Strided& target, cudaStream_t stream) {
    const std::size_t bytes = source.size.pixels() * source.frames * source.channels * source.sampleBytes;
    if (areLaidAlike(source, target) && isDense(target))
        check(cudaMemcpyAsync(target.data, source.data, bytes, cudaMemcpyDeviceToDevice, stream));
    else
        launchOver<Copy>(source, source.size, stream, target);
}

void launchDecode(const Strided& source, float unit, const Curve& curve, const Planes& target,
                  cudaStream_t stream) {
    launchOver<Decode>(source, source.size, stream, 1 / unit, curve, target);
}

void launchEncode(const Planes& source, float unit, const Curve& curve, const Strided& target,
                  cudaStream_t stream) {
    launchOver<Encode>(target, target.size, stream, unit, curve, source);
}

} // namespace texel::cuda
