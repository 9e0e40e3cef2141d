// The helper's own kernels, which run before and after the user's.

/// A NaN that no arithmetic gives.
constexpr unsigned unwrittenBits = 0xffc0dead;

#define FIND_PIXEL                                                                                           \
    const int x = blockIdx.x * blockDim.x + threadIdx.x;                                                     \
    const int y = blockIdx.y * blockDim.y + threadIdx.y;                                                     \
    const bool isInside = x < width && y < height

extern "C" __global__ void copy(cudaTextureObject_t source, cudaSurfaceObject_t result, int width,
                                int height) {
    FIND_PIXEL;
    if (isInside)
        surf2Dwrite(tex2D<float4>(source, x + 0.5F, y + 0.5F), result, x * 16, y);
}

extern "C" __global__ void erase(cudaSurfaceObject_t result, int width, int height) {
    FIND_PIXEL;
    if (isInside)
        surf2Dwrite(uint4{unwrittenBits, unwrittenBits, unwrittenBits, unwrittenBits}, result, x * 16, y);
}

/// Pixels that are unwritten and that are not finite; and whether any has colour, and alpha.
extern "C" {
__device__ unsigned long long findings[4];
}

/// Marks what was not written, and settles alpha as every filter's is.
extern "C" __global__ void inspect(cudaSurfaceObject_t result, bool isData, bool hasAlpha, int width,
                                   int height) {
    FIND_PIXEL;
    float4 p = isInside ? surf2Dread<float4>(result, x * 16, y) : float4{0, 0, 0, 1};
    const auto isLeft = [](float value) { return __float_as_uint(value) == unwrittenBits; };
    const bool isUnwritten = isLeft(p.x) || isLeft(p.y) || isLeft(p.z) || isLeft(p.w);
    const bool settles = !isData && p.w != 1 && (!hasAlpha || fabsf(p.w - 1) < 0x1p-17F);
    if (settles)
        p.w = 1;
    const bool isOdd = !isUnwritten && !(isfinite(p.x) && isfinite(p.y) && isfinite(p.z) && isfinite(p.w));
    const float nan = __int_as_float(0x7fc00000);
    if (isUnwritten)
        p = isData ? float4{nan, nan, nan, nan} : float4{1, 0, 1, 1};
    if (isUnwritten || settles)
        surf2Dwrite(p, result, x * 16, y);

    const bool found[]{isUnwritten, isOdd, p.x != p.y || p.x != p.z, p.w != 1};
    for (int i = 0; i < 4; ++i) {
        const int count = __syncthreads_count(found[i]);
        if (threadIdx.x + threadIdx.y == 0 && count > 0 && (i < 2 || findings[i] == 0))
            atomicAdd(&findings[i], count);
    }
}
