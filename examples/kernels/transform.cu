// Turns the image clockwise by p.x degrees about its middle, and enlarges it 1 + p.y times.
// The texture unit does the bilinear filtering, and supplies what lies beyond the edges.

extern "C" __global__ void filter(cudaTextureObject_t source, cudaSurfaceObject_t result, int width,
                                  int height, float4 p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    // Each pixel of the result asks where it comes from, so the turn and the scale are undone here.
    // Sending each pixel of the source to its new place would leave holes.
    float sine, cosine;
    sincospif(p.x / 180, &sine, &cosine);
    const float shrink = 1 / (1 + p.y);

    const float right = x + 0.5F - 0.5F * width;
    const float down = y + 0.5F - 0.5F * height;
    const float u = 0.5F * width + shrink * (cosine * right + sine * down);
    const float v = 0.5F * height + shrink * (cosine * down - sine * right);

    // The blend is free, but its weights have 8 bits, and it reads only four pixels: shrinking will alias.
    surf2Dwrite(tex2D<float4>(source, u, v), result, x * sizeof(float4), y);
}
