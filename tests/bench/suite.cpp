#include "bench/suite.h"

#include "support/test_images.h"

#include <texel/error.h>
#include <texel/pipeline.h>

#include <benchmark/benchmark.h>

#include <cstdio>
#include <map>
#include <sstream>

namespace bench {

using namespace texel;

namespace {

std::vector<Ratio> ratios;
bool anyFailed = false;

/// The benchmark that is running. Starting the next frees what this one holds.
struct {
    std::string name;
    Trial trial;
} current;

class MedianReporter : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override {
        PrintBasicContext(&GetOutputStream(), context);
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name != "median")
                continue;
            medians_[run.run_name.function_name] = run.GetAdjustedRealTime();
            std::printf("%-52s %10.3f ms\n", run.run_name.function_name.c_str(), run.GetAdjustedRealTime());
            std::fflush(stdout);
        }
    }

    void Finalize() override {
        std::printf("\n");
        for (const Ratio& ratio : ratios) {
            if (!medians_.contains(ratio.numerator) || !medians_.contains(ratio.denominator))
                continue;
            const double value = medians_[ratio.numerator] / medians_[ratio.denominator];
            std::printf("%-68s %7.2fx", ratio.meaning.c_str(), value);
            if (ratio.atMost > 0)
                std::printf("  at most %g: %s", ratio.atMost, value <= ratio.atMost ? "met" : "MISSED");
            if (ratio.atLeast > 0)
                std::printf("  at least %g: %s", ratio.atLeast, value >= ratio.atLeast ? "met" : "MISSED");
            std::printf("\n");
        }
    }

private:
    std::map<std::string, double> medians_;
};

} // namespace

void add(const std::string& name, int repetitions, const std::function<Trial()>& prepare) {
    const auto body = [name, repetitions, prepare](benchmark::State& state) {
        if (current.name != name) {
            current = {name};
            try {
                const Trial trial = prepare();
                // Warms up the quick ones; the slow ones have run once while they were prepared.
                for (double spent = 0; spent < 10 && repetitions > 3;)
                    spent += wallMilliseconds(trial);
                current.trial = trial;
            } catch (const std::exception& error) {
                anyFailed = true;
                std::printf("%-52s FAILED: %s\n", name.c_str(), error.what());
            }
        }
        if (!current.trial)
            state.SkipWithError("failed");
        for ([[maybe_unused]] const auto iteration : state)
            state.SetIterationTime(current.trial() / 1000);
    };
    benchmark::RegisterBenchmark(name.c_str(), body)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(repetitions)
        ->Unit(benchmark::kMillisecond);
}

void add(Ratio ratio) {
    ratios.push_back(std::move(ratio));
}

int run(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv))
        return 2;
    MedianReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    current = {};
    benchmark::ClearRegisteredBenchmarks();
    return anyFailed ? 1 : 0;
}

const Image& image(Size size, Depth depth, bool hasAlpha) {
    static std::map<std::tuple<int, int, Depth, bool>, Image> images;
    Image& kept = images[{size.width, size.height, depth, hasAlpha}];
    if (!kept)
        kept = test_images::photoLike(size, {.depth = depth, .hasAlpha = hasAlpha});
    return kept;
}

void addSteps(const std::string& name, const Engine& engine, const std::function<Image()>& source,
              const std::vector<Step>& steps, CompileFormulas formulas) {
    add(name, engine.isCuda() ? 31 : 5, [=]() -> Trial {
        setKernelSettings({.formulas = formulas});
        const Surface surface = engine.upload(source());
        const bool isWide = steps.back().kind == StepKind::Blur && steps.back().numbers()[0] > 30;
        const auto verdict = reference::judge(engine.download(engine.run(surface, steps)), source(), steps,
                                              Light::Linear, isWide ? 3 : 12);
        if (verdict.error > 1)
            throw Error(verdict.where);
        return [=] { return Pipeline(engine, 0).run(surface, steps).milliseconds; };
    });
}

Step step(StepKind kind, const std::vector<double>& values, std::optional<Filter> filter) {
    Step result = makeStep(kind, values);
    result.filter = filter;
    return result;
}

std::string text(double number) {
    std::ostringstream stream;
    stream << number;
    return stream.str();
}

} // namespace bench
