#include "support/engines.h"
#include "support/test_images.h"

#include <texel/opencv.h>
#include <texel/pipeline.h>
#include <texel/view.h>

#include <cmath>
#include <cstring>
#include <thread>

using namespace texel;
using namespace test_images;
using Levels = std::array<int, 4>;

namespace {

Levels levelsAt(const Image& image, int x, int y) {
    const auto* p = image.row<std::uint8_t>(y) + 4 * x;
    return {p[0], p[1], p[2], p[3]};
}

Image after(const Engine& engine, const Image& image, const std::vector<Step>& steps,
            const RunOptions& options = {}) {
    return engine.process(image, steps, options);
}

Image shown(const Engine& engine, const Image& image, Size frame, Placement placement,
            const Look& look = {}) {
    const Pane pane{engine.upload(image), placement, Rect::of(frame)};
    return engine.download(renderView(engine, frame, {&pane, 1}, look));
}

} // namespace

class EngineTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void srgbHasItsPublishedValues() {
        const TransferCurve srgb = TransferCurve::srgb();
        QVERIFY(std::abs(srgb.toLinear(0.5) - 0.21404114) < 1e-8);
        QVERIFY(std::abs(srgb.toLinear(1 / 255.0) - 0.00030353) < 1e-8);
        QVERIFY(std::abs(srgb.toEncoded(0.5) - 0.73535698) < 1e-8);
        QVERIFY(std::abs(srgb.toEncoded(-0.002) + 0.02584) < 1e-8);
    }

    void sizesRoundHalfUp() {
        const auto sized = [](Size size, const Step& step) { return resultSize(size, {&step, 1}); };
        QVERIFY(sized({45, 5}, makeStep(StepKind::Scale, {0.7})) == (Size{32, 4}));
        QVERIFY(sized({45, 5}, makeStep(StepKind::Scale, {0.001})) == (Size{1, 1}));
        QVERIFY(sized({451, 300}, makeStep(StepKind::Resize, {100})) == (Size{100, 67}));
        QVERIFY(sized({100, 50}, makeStep(StepKind::Rotate, {30})) == (Size{112, 94}));
        QVERIFY_THROWS_EXCEPTION(Error, sized({451, 300}, makeStep(StepKind::Scale, {10000})));
        QVERIFY_THROWS_EXCEPTION(Error, sized({4, 4}, makeStep(StepKind::Blur, {NAN})));
    }

    void matricesKeepTheirChannelOrder() {
        const cv::Mat bgr(2, 3, CV_8UC3, cv::Scalar(1, 2, 3));
        QCOMPARE(levelsAt(fromMat(bgr.colRange(1, 3)), 1, 1), (Levels{3, 2, 1, 255}));
        for (const int type : {CV_8UC4, CV_16UC3, CV_32FC4}) {
            const cv::Mat mat(2, 3, type, cv::Scalar(1, 2, 3, 4));
            QCOMPARE(cv::norm(toMat(fromMat(mat)), mat), 0.0);
        }
        QVERIFY_THROWS_EXCEPTION(Error, fromMat(cv::Mat(2, 2, CV_64FC1)));
    }

    void copyAndRightAnglesAreBitExact() {
        FETCH_ENGINE();
        const auto turn = [](double degrees) { return makeStep(StepKind::Rotate, {degrees}); };
        for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
            for (const Size size : {Size{1, 1}, Size{67, 5}, Size{131, 259}}) {
                Image image = hostile(size, {depth}, 3);
                if (depth == Depth::F32)
                    image.row<float>(0)[1] = NAN;
                QVERIFY(samePixels(after(engine, image, {makeStep(StepKind::Copy)}), image));
                QVERIFY(
                    samePixels(after(engine, image, {turn(90), turn(180), turn(-270), turn(720)}), image));
                const Step wholeCrop = makeStep(StepKind::Crop, {double(size.width), double(size.height)});
                QVERIFY(samePixels(after(engine, image,
                                         {makeStep(StepKind::Flip, {0}), wholeCrop,
                                          makeStep(StepKind::Flip, {1}), turn(180)}),
                                   image));
                const Image turned = after(engine, image, {turn(90)});
                const int bytes = bytesPerPixel(depth);
                QCOMPARE(std::memcmp(turned.row(0) + (size.height - 1) * bytes, image.row(0), bytes), 0);
            }
        }
    }

    void changingDepthKeepsHiddenColour() {
        FETCH_ENGINE();
        const Image image = hostile({64, 64}, {}, 5);
        for (const Depth depth : {Depth::U16, Depth::F32})
            QVERIFY(samePixels(
                after(engine, after(engine, image, {}, {.depth = depth}), {}, {.depth = Depth::U8}), image));
    }

    void halvingACheckerboardGives188() {
        FETCH_ENGINE();
        const Image half = after(engine, checkerboard({64, 64}), {makeStep(StepKind::Scale, {0.5})});
        QCOMPARE(levelsAt(half, 16, 16), (Levels{188, 188, 188, 255}));
        QVERIFY(!half.format().hasAlpha);
        QVERIFY(after(engine, half, {makeStep(StepKind::Rotate, {10})}).format().hasAlpha);
    }

    void everyFlatLevelSurvives() {
        FETCH_ENGINE();
        const Image ramp = painted({256 * 40, 2}, {}, [](int x, int) {
            const int level = x / 40;
            return reference::Pixel{{level / 255.0, 1 - level / 255.0, 0.5, 1}};
        });
        const Image blurred = after(engine, ramp, {makeStep(StepKind::Blur, {3.6})});
        for (int x = 20; x < ramp.width(); x += 40)
            QCOMPARE(levelsAt(blurred, x, 1), levelsAt(ramp, x, 1));
    }

    void nanDoesNotSpread() {
        FETCH_ENGINE();
        Image image = flat({33, 33}, {{1, 1, 1, 1}}, Depth::F32);
        image.row<float>(16)[64] = NAN;
        image.row<float>(3)[5] = INFINITY;
        for (const Step& step : {makeStep(StepKind::Blur, {2}), makeStep(StepKind::Blur, {9}),
                                 makeStep(StepKind::Scale, {0.4}), makeStep(StepKind::Rotate, {5})}) {
            const Image result = after(engine, image, {step});
            const std::span values(result.row<float>(0), result.bytes() / sizeof(float));
            QVERIFY(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }));
        }
    }

    void aRegionEqualsThatPartOfTheWhole() {
        FETCH_ENGINE();
        const Surface source = engine.upload(hostile({211, 157}, {}, 9));
        for (const Edge edge : {Edge::Clamp, Edge::Mirror, Edge::Wrap, Edge::Transparent}) {
            std::vector steps{makeStep(StepKind::Scale, {1.3}), makeStep(StepKind::Rotate, {90}),
                              makeStep(StepKind::Rotate, {20}), makeStep(StepKind::Blur, {12})};
            for (Step& step : steps)
                step.edge = edge;
            const Surface whole = engine.run(source, steps);
            for (const Rect region : {Rect{0, 0, 9, 7}, Rect{130, 150, 21, 13}, Rect{270, 300, 11, 20}}) {
                const Image part = engine.download(engine.run(source, steps, {.region = region}));
                QVERIFY(reference::judge(part, engine.download(whole, region), {}).error <= 1);
            }
        }
    }

    void aPipelineStartsAtTheStepThatChanged() {
        FETCH_ENGINE();
        const Surface source = engine.upload(hostile({97, 61}, {}, 1));
        Pipeline pipeline(engine, 1 << 30);
        std::vector steps{makeStep(StepKind::Rotate, {10}), makeStep(StepKind::Blur, {5})};
        const double rotateTime = pipeline.run(source, steps).stepMilliseconds[0];
        steps[1].setNumbers({7});
        const RunResult again = pipeline.run(source, steps);
        QCOMPARE(again.stepMilliseconds[0], rotateTime);
        QVERIFY(samePixels(engine.download(again.surface), engine.download(engine.run(source, steps))));

        steps[1].enabled = false;
        QVERIFY(samePixels(engine.download(pipeline.run(source, steps).surface),
                           engine.download(engine.run(source, std::span(steps).first(1)))));
    }

    void aStoppedRunThrowsAndLeavesThePipelineUsable() {
        FETCH_ENGINE();
        const Surface source = engine.upload(hostile({40, 40}, {}, 1));
        const std::vector steps{makeStep(StepKind::Blur, {2})};
        Pipeline pipeline(engine, 1 << 30);
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, pipeline.run(source, steps, {.stop = stop.get_token()}));
        QVERIFY(samePixels(engine.download(pipeline.run(source, steps).surface),
                           engine.download(engine.run(source, steps))));
    }

    void threadsShareAnEngine() {
        FETCH_ENGINE();
        const Image image = hostile({150, 90}, {}, 2);
        const std::vector steps{makeStep(StepKind::Scale, {0.8}), makeStep(StepKind::Blur, {4})};
        const Image expected = after(engine, image, steps);
        std::atomic<int> wrong = 0;
        {
            std::array<std::jthread, 4> threads;
            for (auto& thread : threads)
                thread = std::jthread([&] {
                    for (int i = 0; i < 10; ++i)
                        wrong += !samePixels(after(engine, image, steps), expected);
                });
        }
        QCOMPARE(wrong.load(), 0);
    }

    void theViewAt100PercentShowsTheStoredLevels() {
        FETCH_ENGINE();
        const Image image = hostile({90, 70}, {.hasAlpha = false}, 4);
        const Image frame = shown(engine, image, {100, 60}, {7, -3, 90, 70});
        QCOMPARE(levelsAt(frame, 6, 0), (Levels{32, 32, 32, 255}));
        for (int y = 0; y < 60; ++y)
            for (int x = 0; x < 90; ++x)
                QCOMPARE(levelsAt(frame, x + 7, y), levelsAt(image, x, y + 3));
    }

    void theViewIsCrispWhenZoomedIn() {
        FETCH_ENGINE();
        const Image image = hostile({20, 20}, {.hasAlpha = false}, 6);
        for (const int zoom : {2, 7}) {
            const Image frame = shown(engine, image, {40, 40}, {0, 0, 20.0 * zoom, 20.0 * zoom});
            for (int i = 0; i < 40; ++i)
                QCOMPARE(levelsAt(frame, i, 39 - i), levelsAt(image, i / zoom, (39 - i) / zoom));
        }
    }

    void theViewDoesNotAliasWhenZoomedOut() {
        FETCH_ENGINE();
        for (const double side : {600.0, 470.3, 211.0, 37.7}) {
            const Image frame = shown(engine, checkerboard({1201, 1201}), {30, 30}, {-4, -4, side, side});
            for (int i = 0; i < 30; ++i)
                QVERIFY(std::abs(levelsAt(frame, i, i)[0] - 188) <= 1);
        }
    }

    void theViewShowsSquaresBehindTransparency() {
        FETCH_ENGINE();
        const Image frame = shown(engine, flat({16, 16}, {{1, 0, 0, 0}}), {16, 16}, {0, 0, 16, 16});
        QCOMPARE(levelsAt(frame, 0, 0), (Levels{136, 136, 136, 255}));
        QCOMPARE(levelsAt(frame, 8, 0), (Levels{102, 102, 102, 255}));
    }

    void theLookChangesOnlyTheDisplay() {
        FETCH_ENGINE();
        const Image image = flat({2, 2}, {{0.25, 0.125, 2, 1}}, Depth::F32);
        const auto through = [&](const Look& look) {
            return levelsAt(shown(engine, image, {2, 2}, {0, 0, 2, 2}, look), 1, 1);
        };
        QCOMPARE(through({}), (Levels{137, 99, 255, 255}));
        QCOMPARE(through({.exposure = -3}), (Levels{49, 34, 137, 255}));
        QCOMPARE(through({.channel = Channel::Green}), (Levels{99, 99, 99, 255}));
        QCOMPARE(through({.channel = Channel::Alpha}), (Levels{255, 255, 255, 255}));
        QCOMPARE(through({.display = {TransferCurve::linear(), {2, 0, 0, 0, 1, 0, 0, 0, 10}}}),
                 (Levels{32, 32, 51, 255}));
    }
};

QTEST_APPLESS_MAIN(EngineTest)
#include "engine_test.moc"
