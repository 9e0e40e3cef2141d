#include "bench/suite.h"

#include <texel/error.h>

#include <cstdio>

int main(int argc, char** argv) {
#ifdef TEXELVIEW_HAS_CUDA
    try {
        const texel::Engine gpu = texel::Engine::cuda();
        std::printf("GPU: %s\n", gpu.deviceName().c_str());
        bench::addGpuBenchmarks(gpu);
        bench::addGpuFilterBenchmarks(gpu);
        bench::addInteractionBenchmarks(gpu);
        bench::addMetricBenchmarks(gpu);
    } catch (const texel::DeviceError& error) {
        std::printf("No GPU benchmarks: %s\n", error.what());
    }
#endif
    std::printf("%s\n", texel::Engine::cpu().deviceName().c_str());
    bench::addCpuBenchmarks();
    bench::addCpuFilterBenchmarks();
    bench::addInteractionBenchmarks(texel::Engine::cpu());
    bench::addMetricBenchmarks(texel::Engine::cpu());
    bench::addDecodeBenchmarks();
    bench::addProcessBenchmarks();
    bench::addPartsBenchmarks();
    return bench::run(argc, argv);
}
