// The rules for a pair, as a program without Qt or files meets them.
#include "support/engines.h"
#include "support/numbers.h"
#include "support/test_images.h"

#include <texel/error.h>
#include <texel/pair.h>

#include <QTest>

using namespace texel;
using namespace test_images;

namespace {

Surface level(const Engine& engine, Size size, double number) {
    return engine.upload(numbered(size, dataFormat(Depth::U8), [=](int, int, int) { return number; }));
}

} // namespace

class PairTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void aMaskDoesNotMakeFlipHdr() {
        FETCH_ENGINE();
        const Surface a = engine.upload(test_images::photoLike({90, 70}, {.hasAlpha = false}));
        const Step blur = makeStep(StepKind::Blur, {1});
        const Surface b = engine.run(a, {&blur, 1}, {.depth = Depth::F32});
        Image nothing(a.size(), test_images::dataFormat(Depth::U8, 1));
        std::fill_n(nothing.row(0), nothing.bytes(), std::byte{0});
        const auto flipWith = [&](const PairOptions& options) {
            return Pair(engine, {a}, {b}, options).measure()["flip"].value_or(NAN);
        };
        QVERIFY(std::abs(flipWith({.mask = nothing}) - flipWith({})) < 1e-4);
        QVERIFY(std::abs(flipWith({.maskOnEngine = engine.upload(nothing)}) - flipWith({})) < 1e-4);
    }

    void aMaskAndABorderLeavePixelsOut() {
        FETCH_ENGINE();
        const Image mask = numbered({20, 10}, dataFormat(Depth::U8), [](int x, int, int) { return x < 5; });
        const Pair pair(engine, {level(engine, {20, 10}, 10)}, {level(engine, {20, 10}, 13)},
                        {.border = 2, .mask = mask});
        const Measures measures = pair.measure(withStandardMetrics({&metricNamed("max_abs")}));
        QCOMPARE(measures.pixels, 13 * 6);
        QCOMPARE(measures.errors.differingPixels, 13 * 6);
        QCOMPARE(measures["max_abs"], 3.0);
        QVERIFY(!measures["ssim"]);
    }

    void dataWindowsAreComparedInPlace() {
        FETCH_ENGINE();
        const auto side = [&](int left) {
            const Image pixels = engine.download(level(engine, {10, 4}, 9)).withOrigin({left, 0});
            return PairSide{engine.upload(pixels), {Rect{0, 0, 50, 50}, placeOf(pixels)}};
        };
        const Pair pair(engine, side(0), side(3));
        QVERIFY(pair.a().size() == (Size{13, 4}));
        QCOMPARE(pair.measure().errors.differingPixels, 2 * 3 * 4);
    }

    void whatCannotBeMeasuredSaysWhy() {
        FETCH_ENGINE();
        const PairSide small{level(engine, {8, 8}, 1)};
        const PairSide large{level(engine, {16, 16}, 1)};
        QCOMPARE(Pair(engine, small, large).mismatch(), Mismatch::Sizes);
        QVERIFY_THROWS_EXCEPTION(Error, Pair(engine, small, large).measure());
        QCOMPARE(Pair(engine, small, large, {.resizesB = true}).measure().errors.differingPixels, 0);
        QVERIFY_THROWS_EXCEPTION(Error, Pair(engine, small, small, {.border = 4}));
    }

    void aThresholdHoldsAtItsLimit() {
        FETCH_ENGINE();
        const Measures measures =
            Pair(engine, {level(engine, {8, 8}, 0)}, {level(engine, {8, 8}, 51)}, {.range = Interval{0, 255}})
                .measure();
        const MetricInfo* largest = &metricNamed("max_error");
        QCOMPARE((Threshold{largest, false, 0.2}.verdictOn(measures)), Threshold::Verdict::Holds);
        QCOMPARE((Threshold{largest, false, 0.199}.verdictOn(measures)), Threshold::Verdict::Broken);
        QCOMPARE((Threshold{&metricNamed("ssim"), true, -1}.verdictOn(measures)), Threshold::Verdict::Broken);
    }

    void stepsAreMadeByName() {
        QVERIFY(makeStep("sharpen", {{"amount", 2.0}, {"sigma", 3.0}}) ==
                makeStep(StepKind::Sharpen, {3, 2}));
        QVERIFY_THROWS_EXCEPTION(Error, makeStep("sharpen", {{"radius", 3.0}}));
        QVERIFY_THROWS_EXCEPTION(Error, makeStep("soften"));
    }
};

QTEST_GUILESS_MAIN(PairTest)
#include "pair_test.moc"
