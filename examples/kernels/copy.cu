// Copies the image, a thread to a pixel. Save this file, and the window shows what it does.
//
// A pixel is a float4 of red, green, blue and alpha: linear light with 1 for white, multiplied by alpha.
// Each of p.x, p.y, p.z and p.w that you use gets a slider, and what printf prints is shown under them.

extern "C" __global__ void filter(cudaTextureObject_t source, cudaSurfaceObject_t result, int width,
                                  int height, float4 p) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;

    // The grid is whole blocks of 16 x 16, so some threads lie past the edge. A write there would fault.
    if (x >= width || y >= height)
        return;

    // A pixel's centre is at +0.5. Anywhere else, the texture unit blends it with its neighbours.
    const float4 pixel = tex2D<float4>(source, x + 0.5F, y + 0.5F);

    // A surface counts x in bytes, and y in rows.
    surf2Dwrite(pixel, result, x * sizeof(float4), y);
}
