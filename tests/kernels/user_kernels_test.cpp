// The CPU's engine sends kernels to the GPU, so both rows need one.

#include "engine/trials.h"
#include "kernels/texts.h"
#include "support/engines.h"

#include <texel/pipeline.h>

#include <complex>
#include <numbers>
#include <thread>

using namespace trials;
using kernels::around;

#define FETCH_KERNEL_ENGINE()                                                                                \
    NEED_GPU(engines::cuda());                                                                               \
    FETCH_ENGINE()

namespace {

Step kernel(const std::string& text, const std::vector<double>& p = {}, Edge edge = Edge::Clamp) {
    Step step = makeStep(stepKindNamed("cuda"), p);
    step.setFile("k.cu");
    step.kernel = std::make_shared<const KernelSource>(KernelSource{text});
    step.edge = edge;
    return step;
}

RunResult run(const Engine& engine, const Image& source, const std::vector<Step>& steps,
              const RunOptions& options = {}) {
    return Pipeline(engine, 0).run(engine.upload(source), steps, options);
}

QString failureOf(const Engine& engine, const Step& step) {
    try {
        run(engine, test_images::checkerboard({50, 30}), {step});
        return {};
    } catch (const KernelError& error) {
        return error.what();
    }
}

/// Of light multiplied by alpha, which float images that are premultiplied hold as it is.
double largestDifference(const Image& a, const Image& b) {
    double largest = 0;
    for (int y = 0; y < a.height(); ++y)
        for (int i = 0; i < 4 * a.width(); ++i)
            if (const double difference = std::abs(a.number(i / 4, y, i % 4) - b.number(i / 4, y, i % 4));
                !(difference <= largest))
                largest = std::isnan(difference) ? INFINITY : difference;
    return largest;
}

const Format lightFormat{.depth = Depth::F32, .premultiplied = true};

} // namespace

class UserKernelsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }
    void initTestCase() { setKernelSettings({.isInteractive = true}); }

    void theCopyChangesNothing() {
        FETCH_KERNEL_ENGINE();
        const std::array copy{kernel(kernels::example("copy"))};
        for (const Depth depth : depths) {
            const Image source = test_images::hostile({101, 37}, {.depth = depth, .hasAlpha = false}, 1);
            const Image result = engine.process(source, copy);
            QVERIFY(test_images::samePixels(result, source));
            QVERIFY(!result.format().mayBeTransparent());
        }
        const Image light = test_images::hostile({33, 70}, lightFormat, 2);
        QVERIFY(test_images::samePixels(engine.process(light, copy), light));
    }

    void examplesMatchTheBuiltInSteps() {
        FETCH_KERNEL_ENGINE();
        Step box = makeStep("kernel", {{"weights", NumberRows(5, std::vector(5, 1.0))}, {"divisor", 25.0}});
        const std::tuple<const char*, std::vector<double>, Step> cases[]{
            {"gain", {1.5, 0.1}, makeStep(StepKind::Gain, {1.5, 0.1})},
            {"gaussian", {}, makeStep(StepKind::Blur, {2})},
            {"neighbours", {1}, box},
            {"transform", {90}, makeStep(StepKind::Rotate, {90})}};
        const Image source = test_images::photoLike({75, 75}, lightFormat);
        for (auto [name, p, builtIn] : cases) {
            for (const Edge edge : {Edge::Clamp, Edge::Transparent}) {
                builtIn.edge = edge;
                const double error = largestDifference(
                    engine.process(source, std::array{kernel(kernels::example(name), p, edge)}),
                    engine.process(source, {&builtIn, 1}));
                QVERIFY2(error < 1e-5, qPrintable(QString("%1: %2").arg(name).arg(error)));
            }
        }
    }

    void theTransformFollowsAReference() {
        FETCH_KERNEL_ENGINE();
        // Bilinear filtering gives a ramp exactly, but for the texture unit's 8-bit weights.
        constexpr Size size{90, 60};
        const auto ramp = [](double x, double y) { return reference::Pixel{{x / 100, y / 100, 0, 1}}; };
        const Image source = test_images::painted(size, lightFormat, ramp);
        const Image expected = test_images::painted(size, lightFormat, [&](int x, int y) {
            const auto from = std::complex(x - 44.5, y - 29.5) * std::polar(1 / 1.5, -std::numbers::pi / 6);
            return ramp(std::clamp(from.real() + 44.5, 0.0, 89.0), std::clamp(from.imag() + 29.5, 0.0, 59.0));
        });
        QCOMPARE_LT(largestDifference(
                        engine.process(source, std::array{kernel(kernels::example("transform"), {30, 0.5})}),
                        expected),
                    0.01 / 128);
    }

    void itRunsAmongOtherSteps() {
        FETCH_KERNEL_ENGINE();
        const Image source = test_images::photoLike({120, 80}, lightFormat);
        std::vector steps{makeStep(StepKind::Scale, {0.5}), makeStep(StepKind::Gain, {2}),
                          makeStep(StepKind::Blur, {1})};
        const RunOptions part{.region = Rect{7, 5, 30, 20}};
        const Image expected = engine.process(source, steps, part);
        steps[1] = kernel(kernels::example("gain"), {2});
        QCOMPARE_LT(largestDifference(engine.process(source, steps, part), expected), 1e-5);
    }

    void theResultHasTheColourAndAlphaThatItWasGiven() {
        FETCH_KERNEL_ENGINE();
        Image grey({4, 4}, {.hasAlpha = false, .channels = 1});
        for (int y = 0; y < 4; ++y)
            std::fill_n(grey.row<std::uint8_t>(y), 4, 255);
        const auto formatAfter = [&](const char* body) {
            return run(engine, grey, {kernel(around(body))}).surface.format();
        };
        QVERIFY(formatAfter("").isGrey);
        QVERIFY(!formatAfter("v.w = 0.9999999f;").hasAlpha);
        QVERIFY(!formatAfter("v.x = 0;").isGrey);
        QVERIFY(formatAfter("v.w = 0.5f;").hasAlpha);
    }

    void dataKeepsItsNumbersAndItsGaps() {
        FETCH_KERNEL_ENGINE();
        std::array values{1000.0F, NAN, -3.0F, 7.0F};
        const Image data =
            Image::wrap(values.data(), {4, 1},
                        {.depth = Depth::F32, .channels = 1, .meaning = SampleMeaning::Data}, sizeof values)
                .clone();
        const RunResult done =
            run(engine, data,
                {kernel(around("if (x == 3) return; v.x = isnan(v.x) ? 5 : 2 * v.x; v.y = v.z = 0;"))});
        const Image result = engine.download(done.surface);
        QVERIFY(std::ranges::equal(std::span(result.row<float>(0), 3), std::array{2000, 5, -6}));
        QVERIFY(std::isnan(result.number(3, 0, 0)));
        QCOMPARE(done.kernels.at(0).run.value().unwritten, 1);
    }

    void whatItDidNotWriteIsMarked() {
        FETCH_KERNEL_ENGINE();
        const Image source = test_images::checkerboard({40, 20});
        run(engine, source, {kernel(around(""))});
        const RunResult done =
            run(engine, source, {kernel(around("if (x >= 30) return; if (x + y == 0) v.x = NAN;"))});
        QCOMPARE(done.kernels.at(0).run.value().unwritten, 200);
        QCOMPARE(done.kernels.at(0).run.value().nonFinite, 1);
        QVERIFY(test_images::samePixels(engine.download(done.surface, {30, 0, 10, 20}),
                                        test_images::flat({10, 20}, {{1, 0, 1, 1}})));
    }

    void checksLetEveryRightAccessPass() {
        FETCH_KERNEL_ENGINE();
        const RunResult done = run(engine, test_images::flat({32, 32}, {{1, 1, 1, 1}}, Depth::F32),
                                   {kernel(kernels::usingPointers)});
        QVERIFY(test_images::samePixels(engine.download(done.surface),
                                        test_images::flat({32, 32}, {{11, 1, 1, 1}}, Depth::F32)));
        QCOMPARE(done.kernels.at(0).printed, "done\n");
    }

    void noRunSeesTheOneBefore() {
        FETCH_KERNEL_ENGINE();
        const Step counting = kernel(around("v.x = atomicAdd(&count, 1);", "__device__ int count;\n"));
        for (int again = 0; again < 2; ++again)
            QCOMPARE(engine.process(test_images::flat({1, 1}, {{1, 1, 1, 1}}, Depth::F32), {&counting, 1})
                         .number(0, 0, 0),
                     0);
    }

    void itsCostIsReported() {
        FETCH_KERNEL_ENGINE();
        const auto report =
            run(engine, test_images::checkerboard({64, 64}), {kernel(kernels::example("gaussian"))})
                .kernels.at(0)
                .run.value();
        QCOMPARE(report.sharedBytes, (36 * 36 + 36 * 16) * 16);
        QCOMPARE_GT(report.registers, 8);
        QCOMPARE_GT(report.milliseconds, 0);
        QCOMPARE_GT(report.copyMilliseconds, 0);
    }

    void whatItPrintsIsBounded() {
        FETCH_KERNEL_ENGINE();
        const auto printedBy = [&](const char* body) {
            return QString::fromStdString(
                run(engine, test_images::checkerboard({2000, 1000}), {kernel(around(body), {0.5})})
                    .kernels.at(0)
                    .printed);
        };
        QCOMPARE(printedBy(R"(if (x == 3 && y == 4) printf("%d %.1f %s\n", width, p.x, "ok");)"),
                 "2000 0.5 ok\n");
        const QString flood = printedBy(R"(printf("at %d\n", x);)");
        QCOMPARE(flood.count("at "), 1000);
        QVERIFY(flood.contains("left out"));
        QCOMPARE_LT(printedBy(R"(printf("%500d\n", x);)").size(), 70000);
    }

    void aWrongKernelCostsOnlyItsOwnResult() {
        FETCH_KERNEL_ENGINE();
        const Image source = test_images::checkerboard({50, 30});
        const Surface kept = engine.upload(source);
        const std::pair<std::string, const char*> cases[]{
            {around("v.x = nothing;"), "cuda: k.cu: line 3: identifier"},
            {kernels::outOfBounds, "line 3: it read or wrote out of bounds, through a pointer"},
            {around("v.x = table[x];", "__device__ float table[49];\n"),
             "line 4: it read or wrote out of bounds, through a pointer"},
            {around("v.x = table[x];", "__constant__ float table[49];\n"),
             "line 4: it read out of bounds, in constant memory"},
            {around("__shared__ float tile[49]; tile[x] = v.x; __syncthreads();\nv.x = tile[y];"),
             "line 3: it read or wrote out of bounds, in shared memory"},
            {around("extern __shared__ float tile[]; v.x = tile[x];", "#define SHARED_BYTES 196\n"),
             "in shared memory"},
            {around("float own[40]; for (int i = 0; i < 40; ++i) own[i] = i * v.x; v.x = own[x];"),
             "in an array of its own"},
            {around("v.x = *(float*)(bytes + x);", "__device__ char bytes[99];\n"),
             "no multiple of the value's size"},
            {around("surf2Dwrite(v, result, (x + 1) * 16, y);"),
             "line 3: it read or wrote out of bounds, past the edge of the result"},
            {around("surf2Dwrite(v, result, x, y);"), "line 3: a surface takes x in bytes"},
            {around("assert(x < 5);"), "line 3: an assertion failed"},
            {kernels::endless, "did not end within 1 s"},
            {around("", "#define SHARED_BYTES 9999999\n"), "SHARED_BYTES can be"}};
        for (const auto& [text, cause] : cases) {
            const QString failure = failureOf(engine, kernel(text));
            QVERIFY2(failure.contains(cause), qPrintable(failure + " lacks " + cause));
            QVERIFY(test_images::samePixels(engine.download(engine.run(kept, std::array{kernel(around(""))})),
                                            source));
        }
    }

    void whatItPrintedBeforeAMistakeIsKept() {
        FETCH_KERNEL_ENGINE();
        try {
            run(engine, test_images::checkerboard({1, 1}),
                {kernel(around(R"(printf("so far\n"); assert(x > 0);)"))});
            QFAIL("it must fail");
        } catch (const KernelError& error) {
            QCOMPARE(error.report->printed, "so far\n");
        }
    }

    void anEndlessKernelCanBeCancelled() {
        FETCH_KERNEL_ENGINE();
        std::stop_source stop;
        const std::jthread user([&] {
            std::this_thread::sleep_for(std::chrono::seconds(2));
            stop.request_stop();
        });
        const Step endless =
            kernel(around("while (clock64() != 0) v.x += 1;", "#define SECONDS_ALLOWED 60\n"));
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, run(engine, test_images::checkerboard({8, 8}), {endless}, {.stop = stop.get_token()}));
        QCOMPARE(failureOf(engine, kernel(around(""))), "");
    }

    void onlyTwoEdgeRulesFit() { QVERIFY_THROWS_EXCEPTION(Error, validate(kernel("", {}, Edge::Mirror))); }
};

QTEST_APPLESS_MAIN(UserKernelsTest)
#include "user_kernels_test.moc"
