// Multiplies the light by p.x and adds p.y, as --gain does.

extern "C" __global__ void filter(cudaTextureObject_t source, cudaSurfaceObject_t result, int width,
                                  int height, float4 p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;

    float4 pixel = tex2D<float4>(source, x + 0.5F, y + 0.5F);

    // Colour has been multiplied by alpha, so the offset must be too. Alpha itself stays as it is.
    const float offset = p.y * pixel.w;
    pixel.x = pixel.x * p.x + offset;
    pixel.y = pixel.y * p.x + offset;
    pixel.z = pixel.z * p.x + offset;

    // Nothing is clipped until the result is stored in 8 or 16 bits.
    surf2Dwrite(pixel, result, x * sizeof(float4), y);
}
