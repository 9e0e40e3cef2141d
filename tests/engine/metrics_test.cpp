#include "io/image_file.h"
#include "support/engines.h"
#include "support/measured.h"
#include "support/public_samples.h"
#include "support/reference_metrics.h"
#include "support/test_images.h"

#include <texel/statistics.h>

#include <opencv2/core/utility.hpp>

#include <cmath>
#include <cstring>
#include <numeric>

using namespace texel;
using namespace test_images;

#define COMPARE_NEAR(actual, expected, tolerance)                                                            \
    QVERIFY2(std::abs((actual) - (expected)) <= (tolerance),                                                 \
             qPrintable(QString("%1 is not %2").arg(actual, 0, 'g', 9).arg(expected, 0, 'g', 9)))

namespace {

const ColorSpace wideGamut{TransferCurve(CurveParameters{.gamma = 2.2}),
                           {1.4, -0.4, 0, 0, 1, 0, 0, -0.04, 1.04}};

void checkAgainstReference(const Engine& engine, const Image& first, const Image& second, double ppd = 67) {
    const auto expected = reference::measure(first, second, ppd);
    const Surface a = engine.upload(first);
    const Surface b = engine.upload(second);
    const PixelErrors errors = errorsOf(engine, a, b);
    COMPARE_NEAR(errors.psnr, expected.errors.psnr, 0.001);
    COMPARE_NEAR(errors.maxError, expected.errors.maxError, 1e-5);
    QCOMPARE(errors.differingPixels, expected.errors.differingPixels);
    QCOMPARE(errors.hasTransparency, expected.errors.hasTransparency);
    COMPARE_NEAR(ssimOf(engine, a, b).value_or(9), expected.ssim.value_or(9), 0.0001);
    COMPARE_NEAR(flipOf(engine, a, b, {.pixelsPerDegree = ppd}), expected.flip, 0.0005);
}

std::array<std::uint8_t, 4> colorAt(const Image& map, int x, int y) {
    std::array<std::uint8_t, 4> color{};
    std::memcpy(color.data(), map.row(y) + 4 * x, 4);
    return color;
}

} // namespace

class MetricsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }
    void cleanup() { cv::setUseOptimized(true); }

    void matchThePublishedValues() {
        FETCH_ENGINE();
        FETCH_SAMPLES();
        const auto open = [&](const char* name) {
            return engine.upload(texelview::io::readImage(samples + "metrics/" + name).image);
        };
        COMPARE_NEAR(flipOf(engine, open("tree-ref.png"), open("tree-test.png")), 0.133285, 0.0001);
        const Surface camera = open("camera.png");
        const Surface noisy = open("camera-noisy.png");
        COMPARE_NEAR(errorsOf(engine, camera, noisy).psnr, 22.409353, 0.001);
        COMPARE_NEAR(ssimOf(engine, camera, noisy).value_or(0), 0.357959, 0.0001);
        // By pytorch-msssim.
        COMPARE_NEAR(Measurer(engine, camera, noisy).value("ms_ssim").value_or(0), 0.793396, 0.0002);
    }

    void matchTheReference() {
        FETCH_ENGINE();
        const std::array formats{Format{},
                                 Format{.hasAlpha = false},
                                 Format{Depth::U16},
                                 Format{Depth::F32},
                                 Format{Depth::U8, wideGamut},
                                 Format{.depth = Depth::F32, .premultiplied = true}};
        unsigned seed = 0;
        for (const Size size : {Size{1, 1}, Size{1, 29}, Size{11, 11}, Size{37, 10}, Size{131, 23}}) {
            for (const Format& format : formats) {
                seed += 2;
                cv::setUseOptimized(seed % 10 != 0);
                const Image image = photoLike(size, format, seed);
                checkAgainstReference(engine, image, photoLike(size, format, seed + 1));
                checkAgainstReference(engine, hostile(size, {}, seed), image, 20 + seed);
            }
        }
        checkAgainstReference(engine, photoLike({13, 600}, {}, 1), photoLike({13, 600}, {}, 2));
    }

    void flatImagesKeepTheirPrecision() {
        FETCH_ENGINE();
        for (const double level : {0.0, 0.02, 0.5, 0.99})
            checkAgainstReference(engine, flat({20, 20}, {{level, level, level, 1}}),
                                  flat({20, 20}, {{1, 0.98, level, 1}}));
    }

    void flatPatchesKeepTheirPrecision() {
        FETCH_ENGINE();
        // Each has no variance, beside a difference that tensor cores can just take, or cannot.
        for (int level = 10; level < 250; level += 13) {
            const auto stripes = [&](int phase) {
                return test_images::painted({42, 230}, {.hasAlpha = false}, [&](int, int y) {
                    const double value =
                        ((y > 90 && y < 110) == phase
                             ? level
                             : std::min(level % 2 == 0 ? level + 35 : 255 - level / 2, 255)) /
                        255.0;
                    return reference::Pixel{{value, value, value, 1}};
                });
            };
            const Image a = stripes(0);
            const Image b = stripes(1);
            COMPARE_NEAR(*ssimOf(engine, engine.upload(a), engine.upload(b)),
                         *reference::measure(a, b, 10).ssim, 0.0001);
        }
    }

    void anOpaqueAlphaChannelIsNoTransparency() {
        FETCH_ENGINE();
        const Image black = flat({4, 4}, {{0, 0, 0, 1}}).withFormat({});
        const PixelErrors errors =
            errorsOf(engine, engine.upload(black), engine.upload(flat({4, 4}, {{1, 1, 1, 1}})));
        QVERIFY(!errors.hasTransparency);
        COMPARE_NEAR(errors.psnr, 0.0, 1e-5);
    }

    void theSamePictureAtAnotherDepthIsIdentical() {
        FETCH_ENGINE();
        const Surface image = engine.upload(hostile({50, 40}, {}, 1));
        for (const Depth depth : {Depth::U8, Depth::U16, Depth::F32}) {
            const Surface other = engine.run(image, {}, {.depth = depth});
            const PixelErrors errors = errorsOf(engine, image, other);
            QCOMPARE(errors.differingPixels, 0);
            QVERIFY(std::isinf(errors.psnr));
            QVERIFY(findDifferences(engine, image, other).empty());
        }
    }

    void nanInOneImageDiffers() {
        FETCH_ENGINE();
        Image broken = flat({20, 20}, {{0, 2, 0, 1}}, Depth::F32);
        broken.row<float>(3)[4 * 7] = NAN;
        const Surface a = engine.upload(flat({20, 20}, {{0, 2, 0, 1}}, Depth::F32));
        const Surface b = engine.upload(broken);
        const PixelErrors errors = errorsOf(engine, a, b);
        QCOMPARE(errors.nonFinitePixels, 1);
        QCOMPARE(errors.differingPixels, 1);

        QVERIFY(findDifferences(engine, a, b).at(0).position == (Point{7, 3}));
        QCOMPARE(errorsOf(engine, b, b).differingPixels, 0);
    }

    void aRegionIsMeasuredAsItsOwnImage() {
        FETCH_ENGINE();
        const Surface a = engine.upload(hostile({90, 70}, {}, 1));
        const Surface b = engine.upload(hostile({90, 70}, {}, 2));
        const MeasureOptions options{.region = Rect{13, 21, 40, 30}};
        const auto expected =
            reference::measure(engine.download(a, *options.region), engine.download(b, *options.region));
        COMPARE_NEAR(errorsOf(engine, a, b, options).psnr, expected.errors.psnr, 0.001);
        COMPARE_NEAR(ssimOf(engine, a, b, options).value_or(9), expected.ssim.value_or(0), 0.0001);
        COMPARE_NEAR(flipOf(engine, a, b, options), expected.flip, 0.0005);
        QVERIFY_THROWS_EXCEPTION(Error, errorsOf(engine, a, engine.upload(flat({9, 9}, {}))));
    }

    void differencesAreFoundAndMapped() {
        FETCH_ENGINE();
        const reference::Pixel grey{{0.4, 0.4, 0.4, 1}};
        Image changed = flat({700, 150}, grey);
        changed.row<std::uint8_t>(140)[4 * 650 + 1] += 1;
        changed.row<std::uint8_t>(9)[4 * 70] -= 51;
        const Surface a = engine.upload(flat({700, 150}, grey));
        const Surface b = engine.upload(changed);
        const auto found = findDifferences(engine, a, b);
        QCOMPARE(found.size(), 2U);
        QVERIFY(found[0].position == (Point{70, 9}) && found[1].position == (Point{650, 140}));
        COMPARE_NEAR(found[0].error, 0.2, 1e-6);

        const auto map = [&](MapKind kind, double gain) {
            return engine.download(coloredMapOf(engine, a, b, kind, gain));
        };
        QCOMPARE(colorAt(map(MapKind::Absolute, 2), 70, 9), colorScale(MapKind::Absolute)[102]);
        QCOMPARE(colorAt(map(MapKind::Signed, 1), 70, 9), colorScale(MapKind::Signed)[102]);
        for (const MapKind kind : {MapKind::Absolute, MapKind::Signed, MapKind::Ssim, MapKind::Flip}) {
            constexpr std::array<std::uint8_t, 4> black{0, 0, 0, 255};
            QCOMPARE(colorAt(map(kind, 1), 699, 0), black);
            QVERIFY(colorAt(map(kind, 1), 70, 9) != black);
        }
    }

    void mapsAreFloatsWhoseMeanIsTheMetric() {
        FETCH_ENGINE();
        Measurer measurer(engine, engine.upload(photoLike({70, 50}, {}, 1)),
                          engine.upload(photoLike({70, 50}, {}, 2)));
        const Image flip = engine.download(measurer.map(MapKind::Flip));
        QVERIFY(flip.format().channels == 1 && flip.format().isData());
        COMPARE_NEAR(std::accumulate(flip.row<float>(0), flip.row<float>(50), 0.0) / (70 * 50),
                     measurer.value("flip").value_or(9), 1e-6);
        const Image largest = engine.download(measurer.map(MapKind::Absolute));
        COMPARE_NEAR(double(*std::max_element(largest.row<float>(0), largest.row<float>(50))),
                     measurer.errors().maxError, 1e-6);
    }

    void everyMetricKnowsIdenticalImagesAndCanBeCancelled() {
        FETCH_ENGINE();
        const Surface noise = engine.upload(hostile({200, 200}, {}, 1));
        const Surface classes = engine.upload(test_images::checkerboard({200, 200}, 7));
        const std::stop_source stop;
        stop.request_stop();
        for (const MetricInfo& metric : metricCatalog()) {
            const Surface& image = metric.key == "miou" ? classes : noise;
            const double value = Measurer(engine, image, image).value(metric.key).value_or(NAN);
            QVERIFY(metric.readsMotion || value == metric.whenIdentical ||
                    std::abs(value - metric.whenIdentical) < 1e-6);
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, Measurer(engine, image, image, {.stop = stop.get_token()}).value(metric.key));
        }
    }

    void theHistogramCountsVisiblePixels() {
        FETCH_ENGINE();
        const Image image = hostile({300, 70}, {}, 8);
        Histogram expected{};
        for (const auto* p = image.row<std::uint8_t>(0); p != image.row<std::uint8_t>(70); p += 4)
            for (int c = 0; c < 3; ++c)
                expected[c][p[c]] += p[3] > 0;
        const Surface surface = engine.upload(image);
        QVERIFY(histogram(engine, surface) == expected);
        QVERIFY(histogram(engine, engine.run(surface, {}, {.depth = Depth::F32})) == expected);
    }

    void aFilterGivesOpaqueFloatsNoTransparency() {
        FETCH_ENGINE();
        const Surface a = engine.upload(photoLike({97, 61}, {.depth = Depth::F32, .hasAlpha = false}));
        for (const double sigma : {0.7, 2.0, 9.0}) {
            const Step blur = makeStep(StepKind::Blur, {sigma});
            QVERIFY(!errorsOf(engine, a, engine.run(a, {&blur, 1})).hasTransparency);
        }
    }

    void anAlphaOfOneSurvivesEveryFilter() {
        FETCH_ENGINE();
        const auto named = [](const char* name, const std::vector<double>& values) {
            return makeStep(stepKindNamed(name), values);
        };
        const std::vector<std::vector<Step>> stacks{
            {named("blur", {2})},           {named("blur", {30})},
            {named("sharpen", {2, 10})},    {named("scale", {0.37, 0.02})},
            {named("scale", {2.3, 2.3})},   {named("straighten", {3})},
            {named("bilateral", {2, 0.1})}, {named("blur", {2}), named("gain", {2, 0})}};
        for (const Format& format :
             {Format{.depth = Depth::F32}, Format{.depth = Depth::F32, .premultiplied = true}}) {
            const Surface source =
                engine.upload(flat({297, 161}, {{0.2, 0.4, 3, 1}}, Depth::F32).withFormat(format));
            for (const auto& steps : stacks) {
                const Surface result = engine.run(source, steps);
                const ChannelStatistics alpha = statistics(engine, result).at(3);
                QVERIFY2(alpha.least == 1 && alpha.most == 1,
                         std::string(describe(steps[0].kind).name).c_str());
                QVERIFY(!errorsOf(engine, result, result).hasTransparency);
            }
        }
    }

    void aValueNearOneIsNotTakenForOpaque() {
        FETCH_ENGINE();
        const std::vector blur{makeStep(StepKind::Blur, {2})};
        const auto fourthAfterBlur = [&](double value, SampleMeaning meaning) {
            const Image source = flat({40, 40}, {{0, 0, 0, value}}, Depth::F32);
            return engine.process(source.withFormat({.depth = Depth::F32, .meaning = meaning}), blur)
                .number(20, 20, 3);
        };
        COMPARE_NEAR(fourthAfterBlur(65534 / 65535.0, SampleMeaning::Color), 65534 / 65535.0, 1e-6);
        COMPARE_NEAR(fourthAfterBlur(0.999995, SampleMeaning::Data), 0.999995, 1e-6);
    }
};

QTEST_APPLESS_MAIN(MetricsTest)
#include "metrics_test.moc"
