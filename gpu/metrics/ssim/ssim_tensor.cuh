// SSIM's sums on tensor cores. A variance is a small difference of large sums, so each value goes in as two
// halves, which together hold 22 bits.
#pragma once

#include "metrics/ssim/ssim_maths.h"
#include "runtime/cuda/kernels/pyramid.cuh"
#include "runtime/cuda/kernels/tensor.cuh"

namespace texel::cuda {

namespace ssim_tensor {

using namespace tensor;

constexpr int radius = math::ssimRadius;
constexpr int moments = 4;
/// A warp for each channel.
constexpr int threads = 128;
constexpr int blocksAcross = 2;
constexpr int columnsRead = (blocksAcross + 1) * side;
/// Rows that are taken at once, and how many such steps a window touches.
constexpr int stepRows = 8;
constexpr int stepsPerWindow = 3;
constexpr int blocksPerMultiprocessor = 3;
constexpr int pixelsPerThread = columnsRead * stepRows / threads;

struct HalfWindow {
    /// By distance; each is exactly a half.
    float at[radius + 1];
    /// Of all the weights of a window.
    float sum;
};

/// Tries the scales of an octave for that at which halves are nearest to the true weights.
inline HalfWindow halfWindow() {
    HalfWindow best{};
    double leastError = 1;
    for (double peak = 1; peak < 2; peak += 1.0 / 1024) {
        HalfWindow window{};
        double sum = 0;
        double error = 0;
        for (int i = 0; i <= radius; ++i) {
            const double weight = peak * std::exp(-i * i / (2 * math::ssimSigma * math::ssimSigma));
            window.at[i] = __half2float(__float2half(float(weight)));
            sum += (i == 0 ? 1.0 : 2.0) * window.at[i];
            error += std::abs(window.at[i] - weight) * (1 + i * i) / peak;
        }
        window.sum = float(sum * sum);
        if (error < leastError) {
            leastError = error;
            best = window;
        }
    }
    return best;
}

/// Two floats, each as a half and what that leaves out.
struct Parts {
    Twin high;
    Twin low;
};

__device__ __forceinline__ Parts partsOf(float first, float second) {
    const __half2 high = __floats2half2_rn(first, second);
    return {math::sameBits<Twin>(high), twin(first - __low2float(high), second - __high2float(high))};
}

/// The product of the high parts is exact, as its rounding error is a half too.
__device__ __forceinline__ Parts squared(Parts parts) {
    const auto high = math::sameBits<__half2>(parts.high);
    const auto low = math::sameBits<__half2>(parts.low);
    const __half2 product = __hmul2_rn(high, high);
    const __half2 rest =
        __hfma2(__hadd2(__hadd2(high, high), low), low, __hfma2(high, high, __hneg2(product)));
    return {math::sameBits<Twin>(product), math::sameBits<Twin>(rest)};
}

/// A thread's share of 16 columns by 8 rows.
struct Moments {
    SampleBlock high[moments];
    SampleBlock low[moments];
};

/// From the sums and differences of two pairs of pixels.
__device__ __forceinline__ Moments momentsOf(float4 first, float4 second) {
    Moments result;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const float4 values = i % 2 == 0 ? first : second;
        const Parts plain = i / 2 == 0 ? partsOf(values.x, values.z) : partsOf(values.y, values.w);
        const Parts square = squared(plain);
        result.high[i / 2].at[i % 2] = plain.high;
        result.low[i / 2].at[i % 2] = plain.low;
        result.high[2 + i / 2].at[i % 2] = square.high;
        result.low[2 + i / 2].at[i % 2] = square.low;
    }
    return result;
}

/// Half of math::ssimLoss() or contrastLoss(), and the shift. Dividing the sums by their `weight`, and by the
/// `white` that they would have, is left to the constants.
template <bool IsContrast>
__device__ __forceinline__ float2 halfLossAndShift(Rgba sums, float weight, float white) {
    const float shift = sums.g * sums.g;
    const float spread = weight * sums.a - shift;
    const float contrastScale =
        fmaf(weight, sums.b, fmaf(-sums.r, sums.r, 2 * math::ssimC2 * white * white)) + spread;
    if constexpr (IsContrast)
        return {__fdividef(spread, contrastScale), shift};
    const float lightScale = (sums.r + white) * (sums.r + white) + (shift + 2 * math::ssimC1 * white * white);
    return {__fdividef(shift * contrastScale + spread * (lightScale - 2 * shift), lightScale * contrastScale),
            shift};
}

/// A block walks down a strip of windows. All its threads decode a step's rows, and then each warp filters
/// one channel of them.
template <bool IsContrast, typename Source>
__global__ void __launch_bounds__(threads, blocksPerMultiprocessor)
    ssimOnTensorCores(const __grid_constant__ Source source, int channels, int stripRows,
                      const __grid_constant__ HalfWindow window, double* totals, double* meanShift) {
    // Two steps by turns, and each channel. The pitch puts neighbouring rows in different banks.
    constexpr int pitch = columnsRead + 8;
    __shared__ alignas(16) float2 decoded[2][4][stepRows * pitch];
    static_assert(sizeof decoded <= mostSharedBytes);
    const Place place;
    const int channel = threadIdx.x / 32;
    const Size size = source.size();
    const int left = blockIdx.x * blocksAcross * side;
    const int top = blockIdx.y * stripRows;
    const int columns = size.width - 2 * radius - left;
    const int rows = min(size.height - 2 * radius - top, stripRows);

    const auto weight = [&](int output, int tap) {
        const int distance = abs(tap - radius - output);
        return distance <= radius ? window.at[distance] : 0;
    };
    WeightBlock across[2];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        const int output = place.group + i % 2 * 8;
        const int tap = i / 4 * side + 2 * place.member + i / 2 % 2 * 8;
        across[i / 4].at[i % 4] = twin(weight(output, tap), weight(output, tap + 1));
    }
    // The high and the low parts of eight rows are the sixteen terms of one product.
    SampleBlock down[stepsPerWindow];
#pragma unroll
    for (int i = 0; i < stepsPerWindow; ++i) {
        const int tap = i * stepRows + 2 * place.member;
        down[i].at[0] = down[i].at[1] = twin(weight(place.group, tap), weight(place.group, tap + 1));
    }

    uint2 texels[pixelsPerThread];
    const auto eachPixel = [&](int y, auto use) {
#pragma unroll
        for (int i = 0; i < pixelsPerThread; ++i)
            use(i, min(left + int(threadIdx.x) % side + i * side, size.width - 1),
                min(top + y + int(threadIdx.x) / side, size.height - 1));
    };
    const auto fetch = [&](int i, int x, int y) { texels[i] = source.fetch(x, y); };
    eachPixel(0, fetch);

    // The sums so far of the rows that end with the next step, and with the one after it.
    float pending[stepsPerWindow - 1][blocksAcross][moments][4]{};
    float total = 0;
    float shift = 0;
#pragma unroll 2
    for (int y = 0; y < rows + (stepsPerWindow - 1) * stepRows; y += stepRows) {
        auto& step = decoded[y / stepRows % 2];
        eachPixel(y, [&](int i, int u, int v) {
            const int index = threadIdx.x / side * pitch + threadIdx.x % side + i * side;
#pragma unroll
            for (int c = 0; c < 4; ++c)
                step[c][index] = source.sumAndDifference(texels[i], u, v, c);
        });
        eachPixel(y + stepRows, fetch);
        __syncthreads();
        if (channel >= channels)
            continue;

        const auto blockAt = [&](int block) {
            const float2* pixels = &step[channel][place.group * pitch + block * side + 2 * place.member];
            return momentsOf(*reinterpret_cast<const float4*>(pixels),
                             *reinterpret_cast<const float4*>(pixels + 8));
        };
        const unsigned row = y - (stepsPerWindow - 1) * stepRows + 2 * place.member;
        Moments near = blockAt(0);
#pragma unroll
        for (int block = 0; block < blocksAcross; ++block) {
            const Moments far = blockAt(block + 1);
            float sums[moments][4];
#pragma unroll
            for (int m = 0; m < moments; ++m) {
                float line[4]{};
                multiplyAdd(across[0], near.low[m], line);
                multiplyAdd(across[1], far.low[m], line);
                multiplyAdd(across[0], near.high[m], line);
                multiplyAdd(across[1], far.high[m], line);
                const Parts first = partsOf(line[0], line[1]);
                const Parts second = partsOf(line[2], line[3]);
                const WeightBlock parts{{first.high, second.high, first.low, second.low}};
#pragma unroll
                for (int i = 0; i < 4; ++i) {
                    sums[m][i] = pending[0][block][m][i];
                    pending[0][block][m][i] = pending[1][block][m][i];
                    pending[1][block][m][i] = 0;
                }
                multiplyAdd(parts, down[2], sums[m]);
                multiplyAdd(parts, down[1], pending[0][block][m]);
                multiplyAdd(parts, down[0], pending[1][block][m]);
            }
            near = far;
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const float2 terms = halfLossAndShift<IsContrast>(
                    {sums[0][i], sums[1][i], sums[2][i], sums[3][i]}, window.sum, window.sum * Source::white);
                if (row + i % 2 < unsigned(rows) && block * side + i / 2 * 8 < columns - place.group) {
                    total += terms.x;
                    shift += terms.y;
                }
            }
        }
    }
    total *= 2;
    shift /= window.sum * window.sum;
    for (int distance = 16; distance > 0; distance /= 2) {
        total += __shfl_down_sync(~0U, total, distance);
        shift += __shfl_down_sync(~0U, shift, distance);
    }
    if (threadIdx.x % 32 == 0 && channel < channels) {
        atomicAdd(totals + channel, double(total));
        atomicAdd(meanShift, double(shift / (float(size.width - 2 * radius) *
                                             float(size.height - 2 * radius) * float(channels))));
    }
}

/// Tall strips have less margin, and low ones leave less of the GPU idle in the last round.
inline int stripRowsFor(Size windows) {
    const std::int64_t resident = blocksPerMultiprocessor * multiprocessorCount();
    const auto cost = [&](int rows) {
        const dim3 grid = gridFor(windows, blocksAcross * side, rows);
        return (std::int64_t(grid.x) * grid.y + resident - 1) / resident * (rows + stepsPerWindow * stepRows);
    };
    int best = 512;
    for (int rows = best; rows >= 32; rows -= stepRows)
        if (cost(rows) < cost(best))
            best = rows;
    return best;
}

} // namespace ssim_tensor

/// The rounding of a window's loss grows with its shift, the square of the difference of its two means. Up to
/// this mean shift, a PSNR of about 17 dB, it stays below 0.00002.
constexpr double largestShiftInHalves = 0.02;

/// Adds each channel's loss over the windows that fit to its total.
template <bool IsContrast, typename Source>
void addLossesOnTensorCores(SurveyJob& job, const Source& source, int channels, double* totals,
                            double* meanShift) {
    using namespace ssim_tensor;
    static const HalfWindow window = halfWindow();
    const Size windows{source.size().width - 2 * ssim_tensor::radius,
                       source.size().height - 2 * ssim_tensor::radius};
    if (windows.width <= 0 || windows.height <= 0)
        return;
    const int rows = stripRowsFor(windows);
    ssimOnTensorCores<IsContrast, Source>
        <<<gridFor(windows, blocksAcross * side, rows), threads, 0, job.stream>>>(source, channels, rows,
                                                                                  window, totals, meanShift);
}

} // namespace texel::cuda
