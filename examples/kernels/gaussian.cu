// A Gaussian blur, as --blur 2 makes it. A block reads its pixels and their margin once, into shared memory,
// and filters them across and then down: 2 x 21 taps instead of 21 x 21.

constexpr double SIGMA = 2; // Up to 3, with the 48 KB that a block may declare.
constexpr int RADIUS = 5 * SIGMA;
constexpr int BLOCK_WIDTH = 16, BLOCK_HEIGHT = 16;

// The compiler computes the weights. It cannot call exp(), so this squares its way there.
constexpr double bell(int distance) {
    double value = 1 - distance * distance / (2 * SIGMA * SIGMA) / (1 << 30);
    for (int i = 0; i < 30; ++i)
        value *= value;
    return value;
}

struct Weights {
    float at[2 * RADIUS + 1]{};
    constexpr Weights() {
        double total = 0;
        for (int i = -RADIUS; i <= RADIUS; ++i)
            total += bell(i);
        for (int i = -RADIUS; i <= RADIUS; ++i)
            at[i + RADIUS] = bell(i) / total;
    }
};

// Constant memory is quickest when, as here, all threads read the same place at once.
__constant__ Weights weights;

__device__ float4 blur(const float4* first, int stride) {
    float4 sum{};
    for (int i = 0; i <= 2 * RADIUS; ++i) {
        const float4 q = first[i * stride];
        const float w = weights.at[i];
        sum = {sum.x + w * q.x, sum.y + w * q.y, sum.z + w * q.z, sum.w + w * q.w};
    }
    return sum;
}

extern "C" __global__ void filter(cudaTextureObject_t source, cudaSurfaceObject_t result, int width,
                                  int height, float4 p) {
    constexpr int COLUMNS = BLOCK_WIDTH + 2 * RADIUS, ROWS = BLOCK_HEIGHT + 2 * RADIUS;
    __shared__ float4 tile[ROWS][COLUMNS], across[ROWS][BLOCK_WIDTH];
    const int left = blockIdx.x * BLOCK_WIDTH, top = blockIdx.y * BLOCK_HEIGHT;

    // Threads past the image's edge must not return yet: they help, and all must reach each barrier.
    for (int row = threadIdx.y; row < ROWS; row += BLOCK_HEIGHT)
        for (int column = threadIdx.x; column < COLUMNS; column += BLOCK_WIDTH)
            tile[row][column] =
                tex2D<float4>(source, left + column - RADIUS + 0.5F, top + row - RADIUS + 0.5F);
    __syncthreads();
    for (int row = threadIdx.y; row < ROWS; row += BLOCK_HEIGHT)
        across[row][threadIdx.x] = blur(&tile[row][threadIdx.x], 1);
    __syncthreads();

    const int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x < width && y < height)
        surf2Dwrite(blur(&across[threadIdx.y][threadIdx.x], BLOCK_WIDTH), result, x * sizeof(float4), y);
}
