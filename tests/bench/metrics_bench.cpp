#include "bench/suite.h"
#include "support/reference_metrics.h"

#include <texel/error.h>

#include <cmath>

namespace bench {

using namespace texel;

namespace {

using Measure = std::function<double(const Surface&, const Surface&, const MeasureOptions&)>;

/// By the wall clock, until the figure is on the host. The reference is too slow for 8K, so a patch is
/// checked.
void addMetric(const std::string& name, const Engine& engine, const Measure& measure,
               double (*expected)(const reference::Metrics&), double tolerance) {
    add(name, engine.isCuda() ? 31 : 3, [=]() -> Trial {
        const Surface a = engine.upload(image(size8k));
        const std::array blur{step(StepKind::Blur, {1})};
        const Surface b = engine.run(a, blur);
        const Rect patch{5000, 3000, 150, 70};
        const double wanted =
            expected(reference::measure(engine.download(a, patch), engine.download(b, patch)));
        if (const double got = measure(a, b, {.region = patch}); !(std::abs(got - wanted) <= tolerance))
            throw Error(text(got) + " is not " + text(wanted));
        return [=] { return wallMilliseconds([&] { measure(a, b, {}); }); };
    });
}

} // namespace

void addMetricBenchmarks(const Engine& engine) {
    const std::string prefix = engine.isCuda() ? "cuda/metrics/" : "cpu/metrics/";
    addMetric(
        prefix + "psnr", engine, [=](const auto&... pair) { return measureErrors(engine, pair...).psnr; },
        [](const reference::Metrics& m) { return m.errors.psnr; }, 0.001);
    addMetric(
        prefix + "ssim", engine,
        [=](const auto&... pair) { return measureSsim(engine, pair...).value_or(0); },
        [](const reference::Metrics& m) { return m.ssim.value_or(1); }, 0.0001);
    addMetric(
        prefix + "flip", engine, [=](const auto&... pair) { return measureFlip(engine, pair...); },
        [](const reference::Metrics& m) { return m.flip; }, 0.0005);
    // A copy moves as many bytes as reading both images does.
    if (engine.isCuda())
        add({"PSNR: time over the floor", prefix + "psnr", "cuda/floor/device copy", 1.5});
}

} // namespace bench
