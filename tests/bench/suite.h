#pragma once

#include <texel/engine.h>
#include <texel/user_kernel.h>

#include <chrono>
#include <functional>

// A thin layer over Google Benchmark: medians by name, and a closing table of ratios between them.
namespace bench {

constexpr texel::Size size8k{7680, 4320};
constexpr texel::Size size4k{3840, 2160};
constexpr texel::Size size1080p{1920, 1080};
constexpr const char* floorName = "cuda/floor/device copy";

/// Does the work once, and gives its milliseconds.
using Trial = std::function<double()>;

/// `prepare` runs once, and only if the benchmark is selected. It throws to report a wrong result.
void add(const std::string& name, int repetitions, const std::function<Trial()>& prepare);

/// A row of the closing table: `numerator`'s time over `denominator`'s.
struct Ratio {
    std::string meaning;
    std::string numerator;
    std::string denominator;
    /// 0 where there is no target.
    double atMost = 0;
    double atLeast = 0;
};
void add(Ratio ratio);

/// The exit status: not 0 when a result was wrong.
int run(int argc, char** argv);

/// Kept for later benchmarks, as painting one takes longer than timing it.
const texel::Image& image(texel::Size size, texel::Depth depth = texel::Depth::U8, bool hasAlpha = true);

/// Times the steps through the facade, after checking the last against the float64 reference.
void addSteps(const std::string& name, const texel::Engine& engine,
              const std::function<texel::Image()>& source, const std::vector<texel::Step>& steps,
              texel::CompileFormulas formulas = texel::CompileFormulas::AtOnce);

template <typename Work>
double wallMilliseconds(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

texel::Step step(texel::StepKind kind, const std::vector<double>& values,
                 std::optional<texel::Filter> filter = {});
/// Without trailing zeros.
std::string text(double number);

void addGpuBenchmarks(const texel::Engine& engine);
void addCpuBenchmarks();
void addGpuFilterBenchmarks(const texel::Engine& engine);
void addCpuFilterBenchmarks();
void addDecodeBenchmarks();
void addProcessBenchmarks();
void addPartsBenchmarks();
void addMetricBenchmarks(const texel::Engine& engine);
void addInteractionBenchmarks(const texel::Engine& engine);

} // namespace bench
