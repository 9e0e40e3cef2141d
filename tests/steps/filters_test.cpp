#include "engine/trials.h"
#include "io/support/recast.h"
#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/reference_filters.h"

#include <complex>
#include <numbers>
#include <opencv2/core/utility.hpp>
#include <thread>

using namespace trials;

namespace {

Step named(std::string_view name, const std::vector<double>& values = {}, Edge edge = Edge::Clamp) {
    return with(makeStep(stepKindNamed(name), values), Filter::Lanczos, edge);
}

Step kernel(Size size, const std::function<double(int x, int y)>& weight, Edge edge = Edge::Clamp) {
    NumberRows rows(size.height, std::vector<double>(size.width));
    double sum = 0;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            sum += std::abs(rows[y][x] = weight(x, y));
    Step step = named("kernel", {sum}, edge);
    step.set("weights", rows);
    return step;
}

std::vector<Step> oneOfEach(Edge edge) {
    return {named("median", {2}, edge),
            named("median", {8}, edge),
            named("erode", {1}, edge),
            named("dilate", {6}, edge),
            named("bilateral", {1, 0.2}, edge),
            named("sobel", {}, edge),
            kernel(
                {5, 3}, [](int x, int y) { return x * x + y - 2; }, edge)};
}

/// The first `channels` of an RGBA image of floats, as data.
Image dataOf(const Image& rgba, int channels, Depth depth) {
    Image floats(rgba.size(), {.depth = Depth::F32, .channels = channels, .meaning = SampleMeaning::Data});
    for (int y = 0; y < rgba.height(); ++y)
        for (int x = 0; x < rgba.width(); ++x)
            for (int c = 0; c < channels; ++c)
                floats.row<float>(y)[x * channels + c] = float(rgba.number(x, y, c));
    return texelview::io::recast(floats, depth).image;
}

} // namespace

class FiltersTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void cleanup() { cv::setUseOptimized(true); }

    void ranksMatchTheirDefinition() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Edge edge : edges)
            for (const char* name : {"median", "erode", "dilate"})
                for (const double radius : {0, 1, 2, 3})
                    trials.check({37, 22}, {named(name, {radius}, edge)});
        for (const double radius : {4, 5, 6, 7, 8, 23})
            for (const char* name : {"median", "erode"})
                trials.check({35, 18}, {named(name, {radius}, trials.pick(edges))});
        trials.check({4, 3}, {named("median", {50}, Edge::Mirror)});
        trials.check({37, 22},
                     {makeStep(StepKind::Flip), named("median", {2}), makeStep(StepKind::Blur, {1})});
    }

    void ranksAreExactOnOpaqueImages() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Depth depth : depths) {
            const Image source = test_images::hostile({67, 19}, {.depth = depth, .hasAlpha = false}, 3);
            const reference::Picture stored = reference::decode(source, Light::Encoded);
            for (const char* name : {"median", "erode", "dilate"}) {
                for (const double radius : {1, 2, 4, 7, 9}) {
                    const Step step = named(name, {radius}, edges[int(trials.between(0, 2.99))]);
                    const Image expected =
                        test_images::painted(source.size(), source.format(), [&](int x, int y) {
                            return reference::filterDefinition(name, {})(stored, step, x, y);
                        });
                    QVERIFY2(test_images::samePixels(engine.process(source, {&step, 1}), expected), name);
                }
            }
        }
    }

    void wideRanksMatchAcrossTiles() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Depth depth : depths)
            for (const bool hasAlpha : {false, true}) {
                const Image source =
                    test_images::hostile({203, 141}, {.depth = depth, .hasAlpha = hasAlpha}, 6);
                for (const double radius : {6, 11, 50})
                    trials.check(source, {named("median", {radius}, trials.pick(edges))}, {}, 9);
                const Image smooth =
                    test_images::photoLike({333, 271}, {.depth = depth, .hasAlpha = hasAlpha});
                for (const char* name : {"erode", "dilate"})
                    for (const double radius : {5, 12, 37, 60})
                        trials.check(smooth, {named(name, {radius}, trials.pick(edges))}, {}, 9);
            }
    }

    void smallSquaresAreExactInAnyLayout() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Depth depth : depths) {
            for (int trial = 0; trial < 42; ++trial) {
                cv::setUseOptimized(onCuda || trial < 21);
                const char* name = std::array{"median", "erode", "dilate"}[trial % 3];
                const Step step = named(name, {trial % 7 + 1.0}, trials.pick(edges));
                const Image bytes = test_images::hostile(
                    trials.pick(std::array{Size{53, 41}, Size{6, 70}, Size{47, 3}}), {}, trial);
                const int channels = trials.pick(std::array{1, 2, 3, 4});
                const Image result = engine.process(dataOf(bytes, channels, depth), {&step, 1});
                // The reference takes a fourth channel for alpha, so it gets each alone.
                for (int c = 0; c < channels; ++c) {
                    const reference::Picture numbers{bytes.size(), [&](int x, int y) {
                                                         return reference::Pixel{{bytes.number(x, y, c)}};
                                                     }};
                    const auto definition = reference::filterDefinition(name, {});
                    for (int y = 0; y < bytes.height(); ++y)
                        for (int x = 0; x < bytes.width(); ++x)
                            QCOMPARE(result.number(x, y, c), definition(numbers, step, x, y)[0]);
                }
            }
        }
    }

    void aWideDilationSpreadsOnePixelToItsSquare() {
        FETCH_ENGINE();
        for (const Depth depth : depths) {
            const Image source =
                test_images::painted({701, 403}, {.depth = depth, .hasAlpha = false}, [](int x, int y) {
                    return reference::Pixel{{x == 350 && y == 200 ? 1.0 : 0, 0, 0, 1}};
                });
            for (const int radius : {15, 16, 33, 70, 190, 1000}) {
                const Image result = engine.process(source, std::array{named("dilate", {double(radius)})});
                int wrong = 0;
                for (int y = 0; y < result.height(); ++y)
                    for (int x = 0; x < result.width(); ++x)
                        wrong += (result.number(x, y, 0) > 0) !=
                                 (std::max(std::abs(x - 350), std::abs(y - 200)) <= radius);
                QCOMPARE(wrong, 0);
            }
        }
    }

    void bilateralMatchesItsDefinition() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Edge edge : edges)
            for (const double range : {0.02, 0.3})
                trials.check({37, 22}, {named("bilateral", {trials.between(0.3, 2), range}, edge)});
        trials.check({35, 18}, {named("bilateral", {4, 0.2})});
        trials.check({3, 2}, {named("bilateral", {20, 0.5}, Edge::Wrap)});
        trials.check(test_images::photoLike({150, 70}, {.hasAlpha = false}), {named("bilateral", {1, 0.1})});
    }

    void kernelsMatchTheirDefinition() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Size size : {Size{1, 1}, {3, 3}, {9, 1}, {1, 15}, {7, 5}, {13, 11}, {25, 25}}) {
            trials.check({70, 19},
                         {kernel(
                             size, [&](int, int) { return trials.between(0.1, 1); }, trials.pick(edges))});
            trials.check({70, 19},
                         {kernel(
                             size, [&](int, int) { return trials.between(-0.5, 1); }, trials.pick(edges))});
            trials.check({70, 19},
                         {kernel(
                             size, [](int x, int y) { return (x + 1) * (y % 3 + 1); }, trials.pick(edges))});
        }
        trials.check({9, 7}, {kernel(
                                 {63, 63}, [](int x, int y) { return x * y % 7; }, Edge::Mirror)});
        for (const Edge edge : edges) {
            trials.check({70, 19}, {named("sobel", {}, edge)});
            trials.check(test_images::photoLike({70, 19}, {.hasAlpha = false}),
                         {kernel(
                             {11, 11}, [](int x, int y) { return (x - 2) * y; }, edge)});
        }
    }

    void kernelsOnOpaqueFloatsCountNanAsZero() {
        FETCH_ENGINE();
        Trials trials(engine);
        const Image clean = test_images::hostile({75, 91}, {.depth = Depth::F32, .hasAlpha = false}, 2);
        Image zeroed = clean.clone();
        Image spoiled = clean.clone();
        zeroed.row<float>(20)[4 * 30] = zeroed.row<float>(71)[4 * 70 + 2] = 0;
        spoiled.row<float>(20)[4 * 30] = NAN;
        spoiled.row<float>(71)[4 * 70 + 2] = INFINITY;
        for (const bool isOptimized : {true, onCuda}) {
            cv::setUseOptimized(isOptimized);
            for (const Step& step :
                 {kernel(
                      {3, 3}, [](int x, int y) { return 1 + x * y; }, trials.pick(edges)),
                  kernel(
                      {7, 5}, [](int x, int y) { return (x + 1) * (y + 2); }, Edge::Mirror),
                  kernel({9, 9}, [](int x, int y) { return x == y; }),
                  kernel({5, 1}, [](int x, int) { return x + 1; })}) {
                trials.check(clean, {step});
                QVERIFY(test_images::samePixels(engine.process(spoiled, {&step, 1}),
                                                engine.process(zeroed, {&step, 1})));
            }
        }
    }

    void aPartIsFilteredAsInTheWhole() {
        FETCH_ENGINE();
        constexpr Rect part{13, 7, 41, 45};
        for (const Depth depth : depths) {
            const Image source = test_images::hostile({75, 61}, {.depth = depth, .hasAlpha = false}, 6);
            for (const Step& step : {named("median", {1}), named("dilate", {2}),
                                     kernel({3, 5}, [](int x, int y) { return 1 + x * y; })})
                QVERIFY(test_images::samePixels(engine.process(source, {&step, 1}, {.region = part}),
                                                engine.process(source, {&step, 1}).part(part).clone()));
        }
    }

    void thresholdMatchesItsDefinition() {
        FETCH_ENGINE();
        Trials trials(engine);
        trials.check({37, 22}, {named("threshold", {0.4321})});
        // A level that equals the threshold is white.
        for (int level = 1; level < 256; level += 7) {
            const Image source = test_images::painted({2, 1}, {}, [&](int x, int) {
                return reference::Pixel{{(level - 1 + x) / 255.0, 0, 0, 1}};
            });
            const Image result = engine.process(source, std::array{named("threshold", {level / 255.0})});
            QCOMPARE(result.number(0, 0, 0), 0);
            QCOMPARE(result.number(1, 0, 0), 255);
        }
    }

    void eachChannelOfDataIsFilteredAlone() {
        FETCH_ENGINE();
        const Image bytes = test_images::hostile({41, 23}, {}, 7);
        const reference::Picture numbers{bytes.size(), [&](int x, int y) {
                                             return reference::Pixel{{bytes.number(x, y, 0),
                                                                      bytes.number(x, y, 1),
                                                                      bytes.number(x, y, 2), 0}};
                                         }};
        Trials trials(engine);
        for (const Depth depth : {Depth::U8, Depth::U16, Depth::I16, Depth::F16, Depth::F32, Depth::F64}) {
            for (int channels = 1; channels <= 4; ++channels) {
                for (const Step& step : oneOfEach(trials.pick(edges))) {
                    if (describe(step.kind).name == "bilateral")
                        continue;
                    const Image result =
                        engine.process(dataOf(bytes, channels, depth), {&step, 1}, {.depth = Depth::F32});
                    QCOMPARE(result.format().channels, channels);
                    for (const Point at : {Point{0, 0}, {40, 22}, {17, 9}, {1, 21}}) {
                        const int c = std::min(channels - 1, 2);
                        const double expected = reference::filterDefinition(describe(step.kind).name,
                                                                            {})(numbers, step, at.x, at.y)[c];
                        QVERIFY2(std::abs(result.number(at.x, at.y, c) - expected) < 0.01,
                                 describe(step.kind).name.data());
                    }
                }
            }
        }
    }

    void bilateralMeasuresDataInItsOwnNumbers() {
        FETCH_ENGINE();
        std::array<float, 2> numbers{1000, 1010};
        const Image source =
            Image::wrap(numbers.data(), {2, 1},
                        {.depth = Depth::F32, .channels = 1, .meaning = SampleMeaning::Data}, sizeof numbers);
        const Image result = engine.process(source, std::array{named("bilateral", {0.3, 10})});
        const double near = std::exp(-1 / 0.18);
        const double other = near * std::exp(-0.5);
        QVERIFY(std::abs(result.number(0, 0, 0) - 1000 - 10 * other / (1 + near + other)) < 2e-4);
    }

    void givesTheSameInTiles() {
        FETCH_ENGINE();
        Trials trials(detail::withTiles(engine, {64, 48}));
        for (const Edge edge : edges)
            for (const Step& step : oneOfEach(edge))
                trials.check(test_images::hostile({150, 70}, {.hasAlpha = edge != Edge::Mirror}, 5), {step},
                             {}, 20);
    }

    void theSlowestCanBeCancelled() {
        FETCH_ENGINE();
        const Surface source = engine.upload(test_images::checkerboard({8000, 6000}, 3, Depth::U16));
        std::stop_source stop;
        const std::jthread later([&] {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            stop.request_stop();
        });
        QVERIFY_THROWS_EXCEPTION(
            Cancelled, engine.run(source, std::array{named("median", {50})}, {.stop = stop.get_token()}));
    }

    void theSpectrumIsTheDft() {
        FETCH_ENGINE();
        for (const Size size : {Size{1, 1}, {1, 9}, {16, 12}, {67, 5}, {15, 71}}) {
            const Image source = test_images::hostile(size, {}, 4);
            const reference::Picture light = reference::decode(source, Light::Linear);
            for (const Engine& on : {engine, detail::withTiles(engine, {32, 32})}) {
                const Image result = on.process(source, std::array{named("spectrum")});
                QVERIFY(result.format().isData() && result.format().channels == 1 &&
                        result.format().depth == Depth::F32);
                for (int i = 0; i < size.pixels(); i += 7) {
                    const Point at{i % size.width, i / size.width};
                    const Point frequency{at.x - size.width / 2, at.y - size.height / 2};
                    std::complex<double> sum;
                    for (int y = 0; y < size.height; ++y) {
                        for (int x = 0; x < size.width; ++x) {
                            const reference::Pixel p = light.at(x, y);
                            const double turns =
                                double(frequency.x) * x / size.width + double(frequency.y) * y / size.height;
                            sum += std::polar(1.0, -2 * std::numbers::pi * turns) *
                                   (0.212639 * p[0] + 0.715169 * p[1] + 0.072192 * p[2]);
                        }
                    }
                    const double expected =
                        20 * std::log10(std::max(std::abs(sum) / double(size.pixels()), 1e-6));
                    QVERIFY(expected < -80 || std::abs(result.number(at.x, at.y, 0) - expected) < 0.1);
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(FiltersTest)
#include "filters_test.moc"
