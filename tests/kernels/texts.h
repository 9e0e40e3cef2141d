#pragma once

#include "runtime/jit/helper.h"

#include <QFile>

namespace kernels {

/// A file whose kernel runs `body` for each pixel, with its place in x and y and its value in v, and then
/// writes v. The body is on line 3, if nothing comes `before`.
inline std::string around(const std::string& body, const std::string& before = {}) {
    return before +
           R"(extern "C" __global__ void filter(cudaTextureObject_t source, cudaSurfaceObject_t result, int width, int height, float4 p) {
const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y; if (x >= width || y >= height) return; float4 v = tex2D<float4>(source, x + .5f, y + .5f);
)" + body + "\nsurf2Dwrite(v, result, x * 16, y); }\n";
}

inline const std::string endless = around("while (clock64() != 0) v.x += 1;", "#define SECONDS_ALLOWED 1\n");
inline const std::string outOfBounds =
    around("v.x = *reinterpret_cast<volatile float*>(size_t(16) * (x + 1));");

/// Each way to reach memory that is no texture or surface, and all in bounds. It adds 10 to red.
inline const std::string usingPointers = around(
    R"(__shared__ float near[256]; float own[4]{1, 1, 1, 1};
const int thread = threadIdx.y * 16 + threadIdx.x; near[thread] = 2; own[x % 4] = 3; atomicAdd(&counts[x % 2], 1);
float last; asm volatile("{ .reg .pred no; setp.lt.s32 no, %1, 0; mov.f32 %0, 0f00000000; @no ld.global.f32 %0, [%2]; }" : "=f"(last) : "r"(x), "l"(0LL));
if (x + y == 0) printf("%s\n", "done");
v.x += through(near + thread) + through(own + x % 4) + through(fixed + x % 2) + __ldg(table + x % 3) + last + (sinf(1e9F * x) > 2);)",
    "__device__ float table[3]{1, 1, 1}; __constant__ float fixed[2]{4, 4}; __device__ int counts[2];\n"
    "__device__ __noinline__ float through(const float* p) { return *p; }\n");

inline std::string example(const QString& name) {
    QFile file(":/kernels/" + name + ".cu");
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

/// Null without NVRTC.
inline std::unique_ptr<texel::jit::Helper> compilerFor(int capability) {
    auto helper = texel::jit::Helper::forCapability(capability);
    try {
        helper->startCompiling({"empty.cu"});
        helper->compiled();
        return helper;
    } catch (const texel::Error&) {
        return {};
    }
}

} // namespace kernels
