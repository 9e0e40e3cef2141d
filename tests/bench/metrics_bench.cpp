#include "bench/suite.h"
#include "support/measured.h"
#include "support/numbers.h"
#include "support/reference_metrics.h"

#include <texel/error.h>
#include <texel/statistics.h>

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

/// The tests hold these to their references. Here a patch must agree with the CPU. Floats that `wasEncoded`
/// get LDR-FLIP.
void addPerceptual(const std::string& prefix, const Engine& engine, const std::string& key, Depth depth,
                   bool wasEncoded = false) {
    add(prefix + key + (depth == Depth::F32 ? " of floats" : ""), engine.isCuda() ? 15 : 1, [=]() -> Trial {
        const Surface a = engine.upload(image(size8k, depth, false));
        const Surface b = engine.run(a, std::array{step(StepKind::Blur, {1})});
        // SSIMULACRA 2 scores its own rounding, which evens out only over many pixels.
        const Rect patch{5000, 3000, 1200, 800};
        const Engine cpu = Engine::cpu();
        const double wanted = Measurer(cpu, cpu.upload(engine.download(a, patch)),
                                       cpu.upload(engine.download(b, patch)), {.aWasEncoded = wasEncoded})
                                  .value(key)
                                  .value_or(NAN);
        if (const double got =
                Measurer(engine, a, b, {.region = patch, .aWasEncoded = wasEncoded}).value(key).value_or(NAN);
            !(std::abs(got / wanted - 1) < 1e-3))
            throw Error(text(got) + " is not " + text(wanted));
        return [=] {
            return wallMilliseconds([&] { Measurer(engine, a, b, {.aWasEncoded = wasEncoded}).value(key); });
        };
    });
}

/// By the wall clock, beside the copy step on the same image. A region keeps the result from being
/// remembered.
void addStatistics(const std::string& prefix, const Engine& engine, const std::string& name,
                   const Format& format) {
    const auto source = [=] {
        if (!format.isData())
            return image(size8k, format.depth);
        Image wide = image(size8k, format.depth);
        return Image::wrap(wide.row(0), size8k, format, wide.stride()).clone();
    };
    const int repetitions = engine.isCuda() ? 31 : 3;
    add(prefix + "statistics " + name, repetitions, [=]() -> Trial {
        const Surface surface = engine.upload(source());
        const Rect patch{5000, 3000, 150, 70};
        const Image pixels = engine.download(surface, patch);
        double sum = 0;
        for (int i = 0; i < patch.size().pixels(); ++i)
            sum += pixels.number(i % patch.width, i / patch.width, 0);
        if (const double got = statistics(engine, surface, {.region = patch})[0].mean;
            !(std::abs(got * double(patch.size().pixels()) / sum - 1) < 1e-9))
            throw Error(text(got) + " is not the mean");
        return [=] {
            return wallMilliseconds([&] { statistics(engine, surface, {.region = Rect::of(size8k)}); });
        };
    });
    add(prefix + "copy " + name, repetitions, [=]() -> Trial {
        return [engine, surface = engine.upload(source())] {
            return wallMilliseconds([&] { engine.run(surface, std::array{step(StepKind::Copy, {})}); });
        };
    });
    add({"statistics of " + name + ": time over a copy's", prefix + "statistics " + name,
         prefix + "copy " + name, engine.isCuda() ? 2.0 : 0});
}

} // namespace

void addMetricBenchmarks(const Engine& engine) {
    const std::string prefix = engine.isCuda() ? "cuda/metrics/" : "cpu/metrics/";
    addMetric(
        prefix + "psnr", engine, [=](const auto&... pair) { return errorsOf(engine, pair...).psnr; },
        [](const reference::Metrics& m) { return m.errors.psnr; }, 0.001);
    addMetric(
        prefix + "ssim", engine, [=](const auto&... pair) { return ssimOf(engine, pair...).value_or(0); },
        [](const reference::Metrics& m) { return m.ssim.value_or(1); }, 0.0001);
    addMetric(
        prefix + "flip", engine, [=](const auto&... pair) { return flipOf(engine, pair...); },
        [](const reference::Metrics& m) { return m.flip; }, 0.0005);
    for (const char* key : {"psnr_y", "ssim_y", "ms_ssim", "delta_e", "ssimulacra2"})
        addPerceptual(prefix, engine, key, Depth::U8);
    addPerceptual(prefix, engine, "hdr_flip", Depth::F32);
    addPerceptual(prefix, engine, "flip", Depth::F32, true);
    addStatistics(prefix, engine, "8-bit RGBA", {Depth::U8});
    addStatistics(prefix, engine, "16-bit RGBA", {Depth::U16});
    addStatistics(prefix, engine, "float RGBA", {Depth::F32});
    addStatistics(prefix, engine, "one uint16", test_images::dataFormat(Depth::U16));
    addStatistics(prefix, engine, "one float", test_images::dataFormat(Depth::F32));
    addStatistics(prefix, engine, "three floats", test_images::dataFormat(Depth::F32, 3));
    // A copy moves as many bytes as reading both images does.
    if (engine.isCuda())
        add({"PSNR: time over the floor", prefix + "psnr", "cuda/floor/device copy", 1.5});
}

} // namespace bench
