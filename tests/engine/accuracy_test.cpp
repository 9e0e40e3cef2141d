#include "engine/trials.h"
#include "support/engines.h"

#include <opencv2/core/utility.hpp>

#include <cmath>
#include <cstring>
#include <random>

using namespace texel;
using namespace trials;

namespace {

constexpr std::array<Size, 7> awkwardSizes{{{1, 1}, {1, 37}, {53, 1}, {2, 3}, {31, 17}, {67, 41}, {293, 43}}};

TransferCurve tabulatedCurve() {
    TransferCurve::Tables tables;
    for (int c = 0; c < 3; ++c)
        for (int i = 0; i < 200 + c; ++i)
            tables[c].push_back(
                float(0.05 * i / (199 + c) + 0.95 * std::pow(i / (199.0 + c), 1.8 + 0.3 * c)));
    return TransferCurve(tables);
}

} // namespace

class AccuracyTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }
    void cleanup() { cv::setUseOptimized(true); }

    void scales() {
        FETCH_ENGINE();
        Trials trials(engine);
        const std::array factors{0.004, 0.05, 0.08, 0.085, 0.25, 0.37, 0.5, 0.97, 1.0, 1.03, 2.0, 3.3};
        for (const Filter filter : filters)
            for (const Edge edge : edges)
                for (const Size size : awkwardSizes)
                    trials.check(
                        size, {with(makeStep(StepKind::Scale, {trials.pick(factors), trials.pick(factors)}),
                                    filter, edge)});
        for (const double factor : factors)
            trials.check({701, 163}, {with(makeStep(StepKind::Scale, {std::min(factor, 1.3)}),
                                           Filter::Lanczos, trials.pick(edges))});
        trials.check({3, 5}, {makeStep(StepKind::Resize, {1201, 67})});
        trials.check({31, 17}, {makeStep(StepKind::Resize, {0, 40})});
    }

    void shrinksAVeryLongImageToAPixel() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Size size : {Size{130001, 2}, Size{2, 65001}})
            trials.check(test_images::flat(size, {{0.7, 0.3, 0.9, 0.6}}, Depth::F32),
                         {makeStep(StepKind::Resize, {1, 1})});
    }

    void rotates() {
        FETCH_ENGINE();
        Trials trials(engine);
        const std::array angles{0.01, 1.0, 30.0, 45.0, 89.9, 135.0, 200.5, -17.0, -100.0, 725.0};
        for (const Filter filter : filters)
            for (const Edge edge : edges)
                for (const Size size : {Size{1, 1}, Size{1, 37}, Size{31, 17}, Size{113, 71}})
                    trials.check(size,
                                 {with(makeStep(StepKind::Rotate, {trials.pick(angles)}), filter, edge)});
    }

    void rotatesEightBitsAwayFromTheEdges() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Filter filter : {Filter::Bilinear, Filter::Bicubic, Filter::Lanczos})
            for (const double angle : {2.0, 37.0, 53.0, 117.0, 207.0, -45.0})
                trials.check(test_images::hostile({150, 140}, {}, 3),
                             {with(makeStep(StepKind::Rotate, {angle}), filter, Edge::Transparent)});
    }

    void rotatesFarFromTheOrigin() {
        FETCH_ENGINE();
        Trials(engine).check(test_images::checkerboard({60001, 40}), {makeStep(StepKind::Rotate, {0.03})}, {},
                             60);
    }

    void blurs() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const double sigma :
             {0.0, 0.1, 0.3, 0.5, 1.0, 1.4, 2.0, 2.4, 2.8, 3.2, 3.5, 5.0, 14.0, 15.0, 25.0, 100.0, 1000.0})
            for (const Edge edge : edges)
                for (const Size size : {trials.pick(awkwardSizes), Size{sigma < 50 ? 271 : 61, 59}})
                    trials.check(size, {with(makeStep(StepKind::Blur, {sigma}), Filter::Lanczos, edge)});
    }

    void blursEightBitsAcrossStripsAndBlocks() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const double sigma : {0.7, 2.0, 4.1, 4.3, 6.0, 16.0})
            for (const Edge edge : edges)
                trials.check(test_images::hostile({403, 277}, {}, 8),
                             {with(makeStep(StepKind::Blur, {sigma}), Filter::Lanczos, edge)});
    }

    void blursSixteenBitsAcrossStripsAndBlocks() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const double sigma : {0.7, 2.5, 3.0, 16.0})
            for (const Edge edge : edges)
                trials.check(test_images::hostile({231, 77}, {.depth = Depth::U16}, 8),
                             {with(makeStep(StepKind::Blur, {sigma}), Filter::Lanczos, edge)});
    }

    void sixteenBitsLoseNoLevelToABlur() {
        FETCH_ENGINE();
        for (const double level : {0.0001, 0.37, 0.71, 1.0}) {
            const Image image = test_images::flat({150, 700}, {{level, 1 - level, 1, 1}}, Depth::U16);
            for (const double sigma : {0.5, 2.0, 5.0, 45.0, 230.0})
                QVERIFY2(test_images::samePixels(
                             engine.process(image, std::array{makeStep(StepKind::Blur, {sigma})}), image),
                         qPrintable(QString("%1 at sigma %2").arg(level).arg(sigma)));
        }
    }

    /// Negative weights take bright pixels to nearly black here, where a level is the least light.
    void shrinksHardEdgesAsFinelyAsFloatsDo() {
        FETCH_ENGINE();
        const Image blocks = test_images::painted({1200, 900}, {}, [](int x, int y) {
            const auto light = [&](int c) {
                return (x / (9 + c) * 7 + y / 13 * 3) % 5 < 2 ? 0.2 : 0.6 + (x / 40 + y / 30) % 100 / 250.0;
            };
            return reference::Pixel{{light(0), light(1), light(2), 1 - x / 50 % 7 / 9.0}};
        });
        for (const double factor : {0.9, 0.25, 0.06}) {
            const std::array shrink{makeStep(StepKind::Scale, {factor})};
            const Image coarse = engine.process(blocks, shrink);
            const Image fine =
                engine.download(engine.run(engine.upload(blocks), shrink, {.depth = Depth::U16}));
            double worst = 0;
            for (int i = 0; i < 4 * coarse.size().pixels(); ++i) {
                const auto of = [&](const Image& image) {
                    return image.number(i / 4 % image.width(), i / 4 / image.width(), i % 4);
                };
                worst = std::max(worst, std::abs(of(coarse) - of(fine) / 257));
            }
            QCOMPARE_LT(worst, 0.6);
        }
    }

    void blursWidelyAfterOtherSteps() {
        FETCH_ENGINE();
        Trials trials(engine);
        // The gain leaves values that a half cannot hold.
        for (const Step& first : {makeStep(StepKind::Scale, {1.1}), makeStep(StepKind::Rotate, {30}),
                                  makeStep(StepKind::Gain, {1e5})})
            for (const double sigma : {5.0, 20.0})
                trials.check(test_images::hostile({120, 90}, {}, 4),
                             {first, makeStep(StepKind::Blur, {sigma})});
        trials.check(test_images::photoLike({2300, 3}, {}), {makeStep(StepKind::Blur, {500})}, {}, 20);
    }

    void filtersRotatedImagesWithLargeEmptyCorners() {
        FETCH_ENGINE();
        Trials trials(engine);
        const Image strip = test_images::photoLike({700, 30}, {.hasAlpha = false});
        for (const double angle : {30.0, -50.0})
            for (const Edge edge : {Edge::Clamp, Edge::Wrap})
                for (const Step& next : {makeStep(StepKind::Blur, {5}), makeStep(StepKind::Blur, {15}),
                                         makeStep(StepKind::Scale, {0.5})})
                    trials.check(
                        strip, {with(makeStep(StepKind::Rotate, {angle}), Filter::Lanczos, Edge::Transparent),
                                with(next, Filter::Lanczos, edge)});
    }

    void blursLeaveAFlatColourAsItIs() {
        FETCH_ENGINE();
        for (const double level : {0.004, 0.37, 0.71, 0.99, 1.0}) {
            const Image image = test_images::flat({150, 70}, {{level, 1 - level, 1, 1}});
            for (const double sigma : {1.0, 3.0, 4.4, 5.7, 9.0, 19.0, 230.0})
                QVERIFY2(test_images::samePixels(
                             engine.process(image, std::array{makeStep(StepKind::Blur, {sigma})}), image),
                         qPrintable(QString("%1 at sigma %2").arg(level).arg(sigma)));
        }
    }

    void blursADarkSquareInWhite() {
        FETCH_ENGINE();
        Trials trials(engine);
        const ColorSpace adobe{TransferCurve(CurveParameters{.gamma = 2.2})};
        for (const double sigma : {1.0, 2.0, 3.0, 4.0, 7.0})
            for (const double half : {2.5, 3.0, 3.5, 4.0, 4.5, 5.5})
                for (const Format& format : {Format{Depth::U8}, Format{Depth::U16}, Format{Depth::U8, adobe},
                                             Format{Depth::U16, adobe}}) {
                    const Image image = test_images::painted({91, 91}, format, [&](int x, int y) {
                        const double level = std::max(std::abs(x - 45), std::abs(y - 45)) > half * sigma;
                        return reference::Pixel{{level, level, level, 1}};
                    });
                    trials.check(image, {makeStep(StepKind::Blur, {sigma})});
                }
    }

    void blursStripesThatBeatWithTheCoarseGrid() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Depth depth : depths)
            for (const Light light : {Light::Linear, Light::Encoded})
                for (const int square : {4, 5, 6, 10})
                    trials.check(test_images::checkerboard({97, 89}, square, depth),
                                 {makeStep(StepKind::Blur, {6})}, {.light = light});
    }

    void sharpens() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const double sigma : {0.0, 0.6, 1.0, 2.0, 2.6, 6.0, 40.0})
            for (const Edge edge : edges)
                trials.check(trials.pick(awkwardSizes),
                             {with(makeStep(StepKind::Sharpen, {sigma, trials.between(0.2, 4)}),
                                   Filter::Lanczos, edge)});
        trials.check({67, 41}, {makeStep(StepKind::Flip, {1}), makeStep(StepKind::Sharpen, {5}),
                                makeStep(StepKind::Crop, {30, 20, 9, 4})});
        trials.check(test_images::hostile({67, 41}, {Depth::U8, {tabulatedCurve()}}, 1),
                     {makeStep(StepKind::Sharpen)});
    }

    void changesEachPixel() {
        FETCH_ENGINE();
        Trials trials(engine);
        const std::vector steps{makeStep(StepKind::Gain, {1.7, -0.05}),
                                makeStep(StepKind::Window, {0.3}),
                                makeStep(StepKind::Curve, {0.1, 0, 0.3, 0.5, 0.5, 0.45, 0.6, 0.45, 0.9, 1}),
                                makeStep(StepKind::Curve, {0.2, 1, 0.23, 0}),
                                test_images::tableStep(33, 0),
                                test_images::tableStep(0, 2),
                                test_images::tableStep(0, 17),
                                test_images::tableStep(4096, 5)};
        for (const Step& step : steps) {
            trials.check(trials.pick(awkwardSizes), {step});
            trials.check({67, 41}, {step});
            trials.check(test_images::hostile({31, 17}, {Depth::U8, {tabulatedCurve()}}, 1), {step});
        }
        std::vector<Step> many;
        for (int round = 0; round < 4; ++round)
            many.insert(many.end(),
                        {steps[1], steps[0], steps[6], makeStep(StepKind::Curve, {0, 0.1, 1, 0.9}),
                         makeStep(StepKind::Gain, {0.9})});
        trials.check({67, 41}, many);
        trials.check({67, 41}, {makeStep(StepKind::Blur, {2}), makeStep(StepKind::Gain, {30})});
    }

    void combinesWithASecondImage() {
        FETCH_ENGINE();
        Trials trials(engine);
        const ColorSpace wide{TransferCurve::srgb(), {1.22, -0.22, 0, -0.04, 1.04, 0, -0.02, -0.08, 1.1}};
        for (const StepKind kind : {StepKind::Add, StepKind::Difference, StepKind::Blend})
            for (const Format& format : {Format{}, Format{Depth::U16, wide}, Format{Depth::F32},
                                         Format{Depth::U8, {tabulatedCurve()}}})
                for (const Depth depth : depths)
                    for (const Light light : {Light::Linear, Light::Encoded})
                        trials.check(test_images::hostile({37, 23}, {depth}, 5),
                                     {test_images::withImage(
                                         kind, test_images::hostile({37, 23}, format, 6),
                                         kind == StepKind::Blend ? std::vector{0.3} : std::vector<double>{})},
                                     {.light = light});
    }

    void theCurveHasItsPublishedShape() {
        // From SciPy's PchipInterpolator.
        const std::vector<float> samples =
            sampleCurve(std::array{0.0, 0.0, 0.25, 0.6, 0.7, 0.5, 1.0, 1.0}, 11);
        const std::array expected{0.0000000, 0.3313143, 0.5642921, 0.5965706, 0.5740741, 0.5417010,
                                  0.5126200, 0.5000000, 0.5758025, 0.7627160, 1.0000000};
        for (std::size_t i = 0; i < expected.size(); ++i)
            QVERIFY(std::abs(samples[i] - expected[i]) < 1e-6);
    }

    void chainsRoundOnce() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (int trial = 0; trial < 30; ++trial)
            trials.check(trials.pick(awkwardSizes), {trials.anyStep(), trials.anyStep(), trials.anyStep()});
    }

    void keepsEveryCurveAcrossDepths() {
        FETCH_ENGINE();
        Trials trials(engine);
        unsigned seed = 0;
        for (const TransferCurve& curve : {TransferCurve::srgb(), TransferCurve::linear(), tabulatedCurve(),
                                           TransferCurve(CurveParameters{.gamma = 1.8})})
            for (const Depth from : depths)
                for (const Depth to : depths)
                    for (const Light light : {Light::Linear, Light::Encoded}) {
                        const Image image = test_images::hostile({37, 23}, {from, {curve}}, ++seed);
                        trials.check(image, {}, {.light = light, .depth = to});
                        trials.check(image, {makeStep(StepKind::Blur, {1.5})}, {.light = light, .depth = to});
                        trials.check(image,
                                     {with(makeStep(StepKind::Scale, {0.7}), Filter::Bilinear, Edge::Clamp)},
                                     {.light = light, .depth = to});
                    }
    }

    void isAsAccurateWithoutAvx2() {
        QFETCH_GLOBAL(bool, onCuda);
        if (onCuda)
            return;
        cv::setUseOptimized(false);
        QVERIFY(Engine::cpu().deviceName().find("AVX2") == std::string::npos);
        Trials trials(Engine::cpu());
        for (int trial = 0; trial < 40; ++trial)
            trials.check(trials.pick(awkwardSizes), {trials.anyStep()});
    }

    void theJudgeNoticesTwoLevels() {
        const Image grey = test_images::flat({4, 4}, {{0.4, 0.4, 0.4, 1}});
        Image off = test_images::flat({4, 4}, {{0.4, 0.4, 0.4, 1}});
        off.row<std::uint8_t>(3)[13] += 2;
        QCOMPARE(reference::judge(grey, grey, {}).error, 0.0);
        QCOMPARE(reference::judge(off, grey, {}).error, 2.0);
    }

    void shrinksTheTallestArrayAcross() {
        FETCH_ENGINE();
        if (!onCuda)
            QSKIP("the limit is that of a GPU's grid");
        const Step resize = makeStep(StepKind::Resize, {2, 65536});
        Image tall({2200, 65536}, {.hasAlpha = false});
        std::memset(tall.row(0), 255, tall.bytes());
        QCOMPARE(engine.process(tall, {&resize, 1}).number(1, 65535, 0), 255);
    }
};

QTEST_APPLESS_MAIN(AccuracyTest)
#include "accuracy_test.moc"
