// No value is overlooked: by the metrics, the statistics, the steps or the view.
#include "engine/trials.h"
#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/measured.h"
#include "support/numbers.h"

#include <texel/statistics.h>
#include <texel/view.h>

using namespace trials;
using namespace test_images;

namespace {

const Format light{.depth = Depth::F32, .premultiplied = true};
const Format opaqueFloats{.depth = Depth::F32, .hasAlpha = false};

PixelErrors errorsOf(const Engine& engine, const Image& a, const Image& b) {
    return Measurer(engine, engine.upload(a), engine.upload(b)).errors();
}

Image shown(const Engine& engine, const Surface& image, Size frame, const ValueLook& values,
            const Look& look = {}) {
    const Pane pane{image, {0, 0, double(frame.width), double(frame.height)}, Rect::of(frame), values};
    return engine.download(renderView(engine, frame, {&pane, 1}, look));
}

QList<int> colorAt(const Image& frame, int x, int y) {
    const auto* p = frame.row<std::uint8_t>(y) + 4 * x;
    return {p[0], p[1], p[2]};
}

} // namespace

class ValuesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void theLeastChangeOfAnySampleIsADifference() {
        FETCH_ENGINE();
        std::mt19937_64 random(5);
        const ColorSpace wide{TransferCurve({.gamma = 2.6}),
                              {1.66, -0.59, -0.07, -0.12, 1.13, -0.01, -0.02, -0.1, 1.12}};
        for (int round = 0; round < 330; ++round) {
            Format format = dataFormat(Depth(round % 11), 1 + int(random() % 4));
            if (round % 3 > 0 && !isSignedInteger(format.depth))
                format = {format.depth, round % 3 == 1 ? wide : ColorSpace{}, true,
                          traitsOf(format.depth).isFloat && random() % 2 == 0, format.channels};
            const Image a = anyBits({70, 5}, format, random);
            Image b = a.clone();
            const Point at{int(random() % 70), int(random() % 5)};
            *sampleAt(b, at.x, at.y, int(random() % format.channels)) ^= std::byte{1};
            const PixelErrors errors = errorsOf(engine, a, b);
            QVERIFY2(errors.differingPixels == 1 && errors.maxError > 0 && std::isfinite(errors.psnr),
                     qPrintable(QString::number(round)));
            QVERIFY(findDifferences(engine, engine.upload(a), engine.upload(b)).at(0).position == at);
            QCOMPARE(errorsOf(engine, a, a.clone()).differingPixels, 0);
        }
    }

    void oddFloatsAreToldApart() {
        FETCH_ENGINE();
        const std::array values{0.0, double(NAN), double(INFINITY), -double(INFINITY), 1e-42};
        for (const Format& format : {opaqueFloats, dataFormat(Depth::F32), dataFormat(Depth::F64, 3)}) {
            const auto flatOf = [&](double value) {
                return numbered({3, 2}, format, [&](int, int, int c) { return c == 0 ? value : 1; });
            };
            for (std::size_t i = 0; i < values.size(); ++i)
                for (std::size_t j = 0; j < values.size(); ++j)
                    QCOMPARE(errorsOf(engine, flatOf(values[i]), flatOf(values[j])).differingPixels,
                             i == j ? 0 : 6);
            QCOMPARE(errorsOf(engine, flatOf(0.0), flatOf(-0.0)).differingPixels, 0);
            QCOMPARE(errorsOf(engine, flatOf(NAN), flatOf(-NAN)).differingPixels, 0);
            QCOMPARE(errorsOf(engine, flatOf(NAN), flatOf(INFINITY)).nonFinitePixels, 6);
        }
    }

    void dataOfUnlikeKindsIsNeverIdenticalByMistake() {
        FETCH_ENGINE();
        const auto flatOf = [](Depth depth, int channels, double value) {
            return numbered({2, 2}, dataFormat(depth, channels), [=](int, int, int) { return value; });
        };
        QCOMPARE(errorsOf(engine, flatOf(Depth::I32, 1, 7), flatOf(Depth::I64, 1, 9)).differingPixels, 4);
        QCOMPARE(errorsOf(engine, flatOf(Depth::F32, 1, 1e-7), flatOf(Depth::F64, 1, 2e-7)).differingPixels,
                 4);
        QCOMPARE(errorsOf(engine, flatOf(Depth::U8, 1, 51), flatOf(Depth::F32, 1, 0.2)).differingPixels, 4);
        QCOMPARE(errorsOf(engine, flatOf(Depth::U8, 1, 51), flatOf(Depth::F32, 1, 51)).differingPixels, 0);
        QVERIFY_THROWS_EXCEPTION(Error,
                                 errorsOf(engine, flatOf(Depth::U8, 3, 255), flatOf(Depth::U8, 4, 255)));
    }

    void lightUnderAlphaZeroIsMeasuredAndKept() {
        FETCH_ENGINE();
        const Image flame = numbered({12, 12}, light, [](int, int, int c) {
            return std::array{0.9, 0.4, 0.05, 0.0}[c];
        });
        const Image nothing = numbered({12, 12}, light, [](int, int, int) { return 0; });
        const PixelErrors errors = errorsOf(engine, flame, nothing);
        QCOMPARE(errors.differingPixels, 144);
        QCOMPARE(std::lround(255 * errors.maxError), 243);
        QCOMPARE_GT(flipOf(engine, engine.upload(flame), engine.upload(nothing)), 0.5);
        for (const Step& step :
             {makeStep(StepKind::Gain), makeStep(StepKind::Curve), makeStep(StepKind::Blur, {1})}) {
            const Image result = engine.process(flame, {&step, 1});
            QCOMPARE_LT(std::abs(result.number(5, 5, 0) - 0.9), 1e-3);
            QCOMPARE(result.number(5, 5, 3), 0.0);
        }
        // Straight colour there is only hidden.
        QCOMPARE(errorsOf(engine, flame.withFormat({Depth::F32}), nothing.withFormat({Depth::F32}))
                     .differingPixels,
                 0);
    }

    void aFloatBlurIsRightBesideABrightLight() {
        FETCH_ENGINE();
        for (const double sigma : {0.5, 1.0, 2.0, 2.3, 6.0}) {
            const int radius = int(8 * sigma) + 2;
            const Image lamp =
                numbered({2 * radius + 1, 2 * radius + 1}, opaqueFloats, [&](int x, int y, int c) {
                    return c == 3 ? 1 : x == radius && y == radius ? 5e5 : 0.05;
                });
            const Image result = engine.process(lamp, std::array{makeStep(StepKind::Blur, {sigma})});
            const auto weight = [&](int i) {
                return std::exp(-(i - radius) * (i - radius) / (2 * sigma * sigma));
            };
            double sum = 0;
            for (int i = 0; i < lamp.width(); ++i)
                sum += weight(i);
            for (int y = 0; y < lamp.height(); ++y)
                for (int x = 0; x < lamp.width(); ++x)
                    QCOMPARE_LT(std::abs(result.number(x, y, 1) /
                                             (0.05 + (5e5 - 0.05) * weight(x) * weight(y) / (sum * sum)) -
                                         1),
                                0.01);
        }
    }

    void statisticsMatchTheirDefinition() {
        FETCH_ENGINE();
        std::mt19937_64 random(9);
        const Rect region{3, 2, 140, 530};
        for (int round = 0; round < 22; ++round) {
            const Image image =
                anyBits({150, 540}, dataFormat(Depth(round % 11), round < 11 ? 4 : 1 + round % 3), random);
            const Engine each = round % 4 == 0 ? detail::withTiles(engine, {128, 256}) : engine;
            const Statistics all = statistics(each, each.upload(image), {.region = region});
            QCOMPARE(std::ssize(all), image.format().channels);
            for (const ChannelStatistics& found : all) {
                std::vector<long double> values;
                for (int y = region.y; y < region.bottom(); ++y)
                    for (int x = region.x; x < region.right(); ++x)
                        values.push_back(image.number(x, y, found.channel));
                const long double mean = std::accumulate(values.begin(), values.end(), 0.0L) / values.size();
                const long double squares =
                    std::accumulate(values.begin(), values.end(), 0.0L,
                                    [&](auto sum, auto v) { return sum + (v - mean) * (v - mean); });
                const auto deviation = double(std::sqrt(squares / values.size()));
                QVERIFY(found.least == std::ranges::min(values) && found.most == std::ranges::max(values));
                QCOMPARE(found.negatives, std::ranges::count_if(values, [](auto v) { return v < 0; }));
                QCOMPARE_LT(std::abs(found.mean - double(mean)), 1e-9 * deviation);
                QCOMPARE_LT(std::abs(found.deviation / deviation - 1), 1e-9);
            }
        }
    }

    void statisticsLeaveOutWhatIsNoValue() {
        FETCH_ENGINE();
        Format format = dataFormat(Depth::F32);
        format.noData = -9999;
        const std::array values{double(NAN), 4.0, -9999.0, -double(INFINITY), -2.0, double(NAN), 1.0};
        const Surface image =
            engine.upload(numbered({7, 1}, format, [&](int x, int, int) { return values[x]; }));
        const ChannelStatistics s = statistics(engine, image).at(0);
        QCOMPARE((QList{s.least, s.most, s.mean, s.deviation}), (QList{-2.0, 4.0, 1.0, std::sqrt(6.0)}));
        QCOMPARE((QList{s.count, s.nans, s.infinities, s.negatives, s.missing}),
                 (QList<std::int64_t>{3, 2, 1, 1, 1}));
        QCOMPARE(valueHistogram(engine, image, {{-3, 6}}, 3).at(0), (std::vector<double>{1, 1, 1}));

        const auto place = [&](Sought sought, std::optional<Point> after = {}) {
            return findPixel(engine, image, sought, {}, after).value_or(Point{-1}).x;
        };
        QCOMPARE((QList{place(Sought::Least), place(Sought::Brightest), place(Sought::Infinite),
                        place(Sought::Negative)}),
                 (QList{4, 1, 3, 4}));
        QCOMPARE((QList{place(Sought::NotANumber), place(Sought::NotANumber, Point{0, 0}),
                        place(Sought::NotANumber, Point{5, 0})}),
                 (QList{0, 5, 0}));
    }

    void aSmallSpreadSurvivesALargeMean() {
        FETCH_ENGINE();
        const Image image =
            numbered({100, 100}, dataFormat(Depth::F64), [](int x, int, int) { return 1e12 + x % 2; });
        QCOMPARE(statistics(engine, engine.upload(image)).at(0).deviation, 0.5);
    }

    void scaledLevelsCountInTheFilesOwnNumbers() {
        FETCH_ENGINE();
        const Format twelveBits{.depth = Depth::U16, .hasAlpha = false, .isGrey = true, .storedWhite = 4095};
        const auto levels = [&](int first) {
            return engine.upload(numbered({16, 1}, twelveBits, [&](int x, int, int c) {
                return c == 3 ? 65535 : std::round((first + x) * 65535.0 / 4095);
            }));
        };
        const Statistics all = statistics(engine, levels(130));
        QCOMPARE((QList{double(all.size()), all[0].least, all[0].most, all[0].mean}),
                 (QList{1.0, 130.0, 145.0, 137.5}));
        QCOMPARE(Measurer(engine, levels(130), levels(131)).value("mse"), 1.0);
    }

    void rangesAndMapsGiveTheirColours() {
        FETCH_ENGINE();
        const auto ramp = [&](const Format& format) {
            return engine.upload(numbered({5, 1}, format, [&](int x, int, int c) {
                return format.isAlpha(c) ? 65535 : 100 + 225 * x;
            }));
        };
        for (const Format& format : {dataFormat(Depth::I32), dataFormat(Depth::F32),
                                     Format{.depth = Depth::U16, .hasAlpha = false}}) {
            const Image grey = shown(engine, ramp(format), {5, 1}, {.range = Interval{100, 1000}});
            QCOMPARE((QList{colorAt(grey, 0, 0)[0], colorAt(grey, 1, 0)[1], colorAt(grey, 4, 0)[2]}),
                     (QList{0, 64, 255}));
            const Image mapped =
                shown(engine, ramp(format), {5, 1}, {Interval{100, 1000}, ColorMap::Viridis});
            QCOMPARE(colorAt(mapped, 0, 0) + colorAt(mapped, 4, 0), (QList{68, 1, 84, 253, 231, 37}));
        }
        // Shrunk, labels keep their own colours.
        const Surface labels = engine.upload(
            numbered({80, 80}, dataFormat(Depth::I32), [](int x, int, int) { return x % 3 == 0 ? 7 : 900; }));
        const Image whole = shown(engine, labels, {80, 80}, {.map = ColorMap::Labels});
        const Image small = shown(engine, labels, {9, 9}, {.map = ColorMap::Labels});
        QVERIFY(colorAt(whole, 0, 0) != colorAt(whole, 1, 0));
        for (int x = 0; x < 9; ++x)
            QVERIFY(colorAt(small, x, 4) == colorAt(whole, 0, 0) ||
                    colorAt(small, x, 4) == colorAt(whole, 1, 0));
        // 3 / (1 + 3) is level 225.
        const Surface bright =
            engine.upload(numbered({2, 2}, opaqueFloats, [](int, int, int c) { return c == 3 ? 1 : 3; }));
        QCOMPARE(colorAt(shown(engine, bright, {2, 2}, {.toneMap = ToneMap::Reinhard}), 1, 1),
                 (QList{225, 225, 225}));
    }

    void atNoZoomDoesALightRingOrANanVanish() {
        FETCH_ENGINE();
        const Surface lamp = engine.upload(numbered({701, 403}, opaqueFloats, [](int x, int y, int c) {
            return c == 3                                                     ? 1
                   : x == 500 && y == 300                                     ? NAN
                   : (x == 90 && y == 77) || std::hypot(x - 300, y - 200) < 9 ? 1e5
                                                                              : 0.2;
        }));
        for (const double zoom : {1.5, 1.0, 0.93, 0.5, 0.41, 0.25, 0.13, 0.06, 0.02}) {
            const Image frame =
                shown(engine, lamp, {int(701 * zoom), int(403 * zoom)}, {.marksNonFinite = true});
            int marks = 0;
            for (int y = 0; y < frame.height(); ++y) {
                for (int x = 0; x < frame.width(); ++x) {
                    const bool isMark = colorAt(frame, x, y) == QList{255, 0, 255};
                    marks += isMark;
                    QVERIFY2(isMark || colorAt(frame, x, y)[1] >= 124, qPrintable(QString::number(zoom)));
                }
            }
            QVERIFY(marks >= 1 && marks <= 36);
        }
    }

    void aCurveThatEndsShortOfWhiteDoesNotWrap() {
        FETCH_ENGINE();
        for (const Depth depth : {Depth::U8, Depth::U16}) {
            for (const TransferCurve& usual : {TransferCurve::srgb(), TransferCurve::linear(),
                                               TransferCurve::rec709(), TransferCurve({.gamma = 2.2})})
                QVERIFY((detail::Encoding{depth, usual}.suitsGpuKernels()));
            const Format format{depth, {TransferCurve({2.2, 0.94, 0.05, 0.08, 0.04})}, false};
            const Image white = painted({40, 30}, format, [](int, int) {
                return reference::Pixel{{1, 1, 1, 1}};
            });
            const Step gain = makeStep(StepKind::Gain, {2, 0});
            for (const Step& step : {makeStep(StepKind::Copy), makeStep(StepKind::Blur, {2}),
                                     makeStep(StepKind::Scale, {0.5, 0.5})})
                QCOMPARE(engine.process(white, std::array{gain, step}).number(5, 5, 0), format.white());
        }
    }

    void aViewOfAPartOfDataIsThatOfTheWhole() {
        FETCH_ENGINE();
        std::mt19937_64 random(8);
        const Surface image = engine.upload(anyBits({300, 200}, dataFormat(Depth::U8, 3), random));
        for (const double zoom : {0.7, 1.0, 1.5, 4.0}) {
            const auto seen = [&](Rect part) {
                const Pane pane{
                    image, {double(-part.x), double(-part.y), 300 * zoom, 200 * zoom}, Rect::of(part.size())};
                return engine.download(renderView(engine, part.size(), {&pane, 1}, {}));
            };
            const Size size{int(300 * zoom), int(200 * zoom)};
            const Image whole = seen(Rect::of(size));
            for (const Point corner : {Point{0, 0}, {70, 50}, {size.width - 40, size.height - 30}}) {
                const Image part = seen({corner.x, corner.y, 40, 30});
                for (int i = 0; i < 40 * 30 * 3; ++i)
                    QVERIFY(std::abs(part.number(i % 40, i / 40 % 30, i / 1200) -
                                     whole.number(corner.x + i % 40, corner.y + i / 40 % 30, i / 1200)) <= 1);
            }
        }
    }
};

QTEST_APPLESS_MAIN(ValuesTest)
#include "values_test.moc"

#include <numeric>
