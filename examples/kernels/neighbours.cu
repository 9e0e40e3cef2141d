// Sums the square of pixels around each one, 1 + p.x pixels each way, and divides by their number: a box
// blur. Every thread reads all of its neighbours by itself. Watch the time grow with p.x; gaussian.cu does
// better.

extern "C" __global__ void filter(cudaTextureObject_t source, cudaSurfaceObject_t result, int width,
                                  int height, float4 p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    const int radius = 1 + max(__float2int_rn(p.x), 0);
    float4 sum{};
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            // No test for the edge is needed: a texture gives what the step's edge rule says.
            const float4 pixel = tex2D<float4>(source, x + dx + 0.5F, y + dy + 0.5F);
            sum = {sum.x + pixel.x, sum.y + pixel.y, sum.z + pixel.z, sum.w + pixel.w};
        }
    }

    // Alpha is filtered like the colours, so what is transparent adds no colour.
    const float count = (2 * radius + 1) * (2 * radius + 1);
    surf2Dwrite(float4{sum.x / count, sum.y / count, sum.z / count, sum.w / count}, result,
                x * sizeof(float4), y);
}
