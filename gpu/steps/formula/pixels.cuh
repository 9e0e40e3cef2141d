#pragma once

#include "runtime/cuda/kernels/curve.cuh"
#include "steps/formula/arguments.h"

// All of a formula's kernel but its arithmetic. The program's kernel and the compiled ones share it.
namespace texel::cuda {

__device__ __forceinline__ Rgba pixelOfBytes(unsigned texel, const float* light8, bool hasAlpha) {
    const unsigned t = !hasAlpha || texel >> 24 != 0 ? texel : 0;
    return {light8[t & 255], light8[t >> 8 & 255], light8[t >> 16 & 255],
            hasAlpha ? float(t >> 24) * (1.0F / 255) : 1};
}

TEXEL_ANY_LAYOUT Rgba readPixel(const auto& source, const Curve& curve, Edge edge, int x, int y) {
    x = math::edgeIndex(x, source.size.width, edge);
    y = math::edgeIndex(y, source.size.height, edge);
    if (x < 0 || y < 0)
        return {};
    Rgba p;
    if (source.holdsBytes) {
        // By the table, as the pixel's own value is, or equal levels would not be equal.
        p = pixelOfBytes(tex2D<unsigned>(source.texture, float(x) + 0.5F, float(y) + 0.5F), source.light8,
                         true);
    } else {
        p = fetchRaw(source, x, y);
        if (source.decodes)
            p = {toLinear(source.curve, 0, p.r), toLinear(source.curve, 1, p.g),
                 toLinear(source.curve, 2, p.b), p.a};
        p = math::straightForFormula(p, source.straight, source.isData);
    }
    p = source.changesPrimaries ? source.matrix(p) : p;
    if (!source.encodes)
        return p;
    return {toEncodedUnclipped(curve, 0, p.r), toEncodedUnclipped(curve, 1, p.g),
            toEncodedUnclipped(curve, 2, p.b), p.a};
}

TEXEL_ANY_LAYOUT void writePixel(const auto& target, int x, int y, Rgba p) {
    if (x < target.size.width)
        writeAnyEncoding(target, x, y, p);
}

using FormulaPixels = Rgba[formulaRun];

__device__ __forceinline__ void readOwnPixels(const auto& source, const auto& formula, const float* light8,
                                              int x, int y, FormulaPixels& pixels) {
    if (source.holdsBytes) {
        unsigned texels[formulaRun];
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            texels[i] = tex2D<unsigned>(source.texture, float(x) + (0.5F + i), float(y) + 0.5F);
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            pixels[i] = pixelOfBytes(texels[i], light8, formula.hasAlpha);
    } else {
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            pixels[i] = readPixel(source, formula.curve, Edge::Clamp, x + i, y);
    }
}

__device__ __forceinline__ void writeResults(const auto& target, const auto& formula, int x, int y,
                                             FormulaPixels& pixels) {
#pragma unroll
    for (Rgba& p : pixels)
        p = math::workingOfFormula(p, formula.isData, formula.keepsLight);
    if (formula.writesUsually) {
#pragma unroll
        for (int i = 0; i < formulaRun; i += groupWidth)
            writeGroup(target, (x + i) / groupWidth, y, pixels + i);
    } else {
#pragma unroll
        for (int i = 0; i < formulaRun; ++i)
            writePixel(target, x + i, y, pixels[i]);
    }
}

/// `compute(pixels, x, y)` turns a thread's pixels into its results.
__device__ __forceinline__ void evaluateTiles(const auto& formula, const auto& source, const auto& target,
                                              Rect rows, auto compute) {
    __shared__ float light8[256];
    if (source.holdsBytes) {
        for (int level = threadIdx.x; level < 256; level += formulaThreads)
            light8[level] = __ldg(source.light8 + level);
        __syncthreads();
    }

    const int y = rows.y + blockIdx.y * formulaHeight + threadIdx.x / (formulaWidth / formulaRun);
    const int left = blockIdx.x * tilesPerBlock * formulaWidth;
    const int end = y < rows.bottom() ? min(left + tilesPerBlock * formulaWidth, rows.right()) : 0;
#pragma unroll 1
    for (int x = left + threadIdx.x % (formulaWidth / formulaRun) * formulaRun; x < end; x += formulaWidth) {
        FormulaPixels pixels;
        readOwnPixels(source, formula, light8, x, y, pixels);
        compute(pixels, x, y);
        writeResults(target, formula, x, y, pixels);
    }
}

/// For a compiled kernel.
template <int Op>
__device__ inline float operate(float a, float b, float c) {
    float result = 0;
    math::withOperation(math::FormulaOp(Op), [&](auto function) { result = function(a, b, c); });
    return result;
}

} // namespace texel::cuda
