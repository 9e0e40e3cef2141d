// Every type of sample and number of channels, borrowed memory, and updates of a rectangle.
#include "engine/trials.h"
#include "support/engines.h"
#include "support/measured.h"

#include <texel/metrics.h>
#include <texel/pipeline.h>
#include <texel/view.h>

#include <QFloat16>

#include <cstring>

using namespace texel;
using namespace test_images;

namespace {

constexpr Size size{37, 23};

using Samples =
    std::tuple<quint8, quint16, float, qfloat16, double, qint8, qint16, qint32, qint64, quint32, quint64>;

/// Calls `work(depth, sample)` for each type, in the order of Depth.
template <typename Work>
void forEachType(Work work) {
    std::apply([&, depth = 0](auto... sample) mutable { (work(Depth(depth++), sample), ...); }, Samples());
}

Format dataOf(Depth depth, int channels) {
    return {.depth = depth, .channels = channels, .meaning = SampleMeaning::Data};
}

template <typename Sample>
Image filledWith(const Format& format, const std::function<double(int x, int y, int channel)>& value) {
    Image image(size, format);
    for (int y = 0; y < size.height; ++y)
        for (int i = 0; i < size.width * format.channels; ++i)
            image.row<Sample>(y)[i] = Sample(float(value(i / format.channels, y, i % format.channels)));
    return image;
}

double pattern(int x, int y, int channel) {
    return (x * 7 + y * 13 + channel * 29) % 50;
}

} // namespace

class ImagesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void movesKeepEveryBit() {
        FETCH_ENGINE();
        std::mt19937 random(1);
        const std::vector steps{makeStep(StepKind::Crop, {30, 20, 3, 1}), makeStep(StepKind::Rotate, {90}),
                                makeStep(StepKind::Flip, {0})};
        forEachType([&](Depth depth, auto) {
            for (int channels = 1; channels <= 4; ++channels) {
                Image image(size, dataOf(depth, channels));
                std::generate_n(image.row<quint8>(0), image.bytes(), std::ref(random));
                const Image turned = engine.process(image, steps);
                QVERIFY(turned.format() == image.format() && turned.size() == (Size{20, 30}));
                const int bytes = image.format().pixelBytes();
                for (int y = 0; y < 30; ++y)
                    for (int x = 0; x < 20; ++x)
                        QVERIFY(std::memcmp(turned.row(y) + x * bytes, image.row(x + 1) + (y + 3) * bytes,
                                            bytes) == 0);
            }
        });
    }

    void stepsWorkOnTheNumbersOfData() {
        FETCH_ENGINE();
        forEachType([&]<typename Sample>(Depth depth, Sample) {
            const bool isFloat = traitsOf(depth).isFloat;
            const double offset = isFloat || std::is_signed_v<Sample> ? -40 : 3;
            for (int channels = 1; channels <= 4; ++channels) {
                const Image image = filledWith<Sample>(dataOf(depth, channels), pattern);
                const std::vector steps{
                    trials::with(makeStep(StepKind::Blur, {0.8}), Filter::Lanczos, Edge::Transparent),
                    makeStep(StepKind::Gain, {1.5, offset}), withImage(StepKind::Add, image)};
                const Image result = engine.process(image, steps);
                QVERIFY(result.format() == image.format());
                for (int i = 0; i < size.pixels() * channels; ++i) {
                    const int x = i / channels % size.width, y = i / channels / size.width;
                    double sum = 0, weights = 0;
                    for (int tap = 0; tap < 121; ++tap) {
                        const int dx = tap % 11 - 5, dy = tap / 11 - 5;
                        const double weight = std::exp(-(dx * dx + dy * dy) / (2 * 0.8 * 0.8));
                        weights += weight;
                        sum += Rect::of(size).contains({x + dx, y + dy})
                                   ? weight * pattern(x + dx, y + dy, i % channels)
                                   : 0;
                    }
                    const double error = double(result.row<Sample>(0)[i]) -
                                         (1.5 * sum / weights + offset + pattern(x, y, i % channels));
                    QVERIFY2(std::abs(error) <= (isFloat ? 0.04 : 0.54),
                             qPrintable(QString("%1 x %2: %3")
                                            .arg(QString::fromUtf8(traitsOf(depth).name))
                                            .arg(channels)
                                            .arg(error)));
                }
            }
        });
    }

    void integersStopAtTheirEnds() {
        FETCH_ENGINE();
        forEachType([&]<typename Sample>(Depth depth, Sample) {
            if constexpr (std::is_integral_v<Sample>) {
                const Image image = filledWith<float>(dataOf(Depth::F32, 2),
                                                      [](int, int, int c) { return c == 0 ? -1e30 : 1e30; });
                const Image result = engine.process(image, {}, {.depth = depth});
                QCOMPARE(result.row<Sample>(5)[6], std::numeric_limits<Sample>::min());
                QCOMPARE(result.row<Sample>(5)[7], std::numeric_limits<Sample>::max());
            }
        });
    }

    void everyHalfSurvivesATripThroughFloats() {
        FETCH_ENGINE();
        Image halves({0x7c00, 2}, dataOf(Depth::F16, 1));
        std::iota(halves.row<quint16>(0), halves.row<quint16>(1), 0);
        std::iota(halves.row<quint16>(1), halves.row<quint16>(2), 0x8000);
        const Image floats = engine.process(halves, {}, {.depth = Depth::F32});
        QVERIFY(std::equal(floats.row<float>(0), floats.row<float>(2), halves.row<qfloat16>(0),
                           [](float a, qfloat16 b) { return a == float(b); }));
        QVERIFY(samePixels(engine.process(floats, {}, {.depth = Depth::F16}), halves));
    }

    void colourWithFewerChannelsIsItsRgbaTwin() {
        FETCH_ENGINE();
        trials::Trials draw(engine);
        const Image second = hostile(size, {}, 3);
        forEachType([&]<typename Sample>(Depth depth, Sample) {
            for (int channels = 1; channels <= 3 && depth <= Depth::F64; ++channels) {
                // Eighths of a half, and fifths of an integer's white, are exact.
                const double parts = traitsOf(depth).isFloat ? 8 : 5;
                const auto unit = [&](int x, int y, int c) { return int(pattern(x, y, c)) % 6 / parts; };
                const Image image =
                    filledWith<Sample>({.depth = depth, .channels = channels}, [&](int x, int y, int c) {
                        return unit(x, y, c) * traitsOf(depth).white;
                    });
                const Image twin = painted(size, {std::min(depth, Depth::F32)}, [&](int x, int y) {
                    return reference::Pixel{{unit(x, y, 0), unit(x, y, channels == 3),
                                             unit(x, y, 2 * (channels == 3)),
                                             channels == 2 ? unit(x, y, 1) : 1}};
                });
                for (const std::vector<Step>& steps : std::vector<std::vector<Step>>{
                         {},
                         {draw.anyStep()},
                         {draw.anyStep(), draw.anyStep()},
                         {makeStep(StepKind::Rotate, {20})},
                         {makeStep(StepKind::Blur, {9}), makeStep(StepKind::Sharpen, {1}),
                          makeStep(StepKind::Gain, {0.5})},
                         {makeStep(StepKind::Blur, {1}), withImage(StepKind::Blend, second)},
                         {tableStep(0, 5)}}) {
                    const Image result = engine.process(
                        engine.process(image, steps, {.depth = twin.format().depth}), {}, {.asRgba = true});
                    const auto verdict = reference::judge(result, twin, steps);
                    QVERIFY2(verdict.error <= 1, qPrintable(QString("%1 x %2: %3")
                                                                .arg(QString::fromUtf8(traitsOf(depth).name))
                                                                .arg(channels)
                                                                .arg(verdict.where.c_str())));
                }
                QCOMPARE(errorsOf(engine, engine.upload(image), engine.upload(twin)).differingPixels, 0);
            }
        });
    }

    void greyFloatsStayOneChannelAndShowAsGrey() {
        FETCH_ENGINE();
        const Image grey =
            filledWith<float>({.depth = Depth::F32, .channels = 1}, [](int, int, int) { return 0.216; });
        const Image levels =
            filledWith<quint16>(dataOf(Depth::U16, 4), [](int, int, int c) { return c < 3 ? 128 * 257 : 0; });
        const std::vector steps{makeStep(StepKind::Scale, {2}), makeStep(StepKind::Blur, {5}),
                                makeStep(StepKind::Gain)};
        QCOMPARE(engine.process(grey, steps).bytes(), 4 * size.pixels() * sizeof(float));
        for (const Image& image : {grey, levels}) {
            const Pane pane{engine.upload(image), {0, 0, 8, 5}, {0, 0, 8, 5}};
            QCOMPARE(engine.download(renderView(engine, {8, 5}, {&pane, 1})).row<quint32>(2)[4], 0xff808080);
        }
    }

    void aNanIsFoundInAnyFloat() {
        FETCH_ENGINE();
        forEachType([&]<typename Sample>(Depth depth, Sample) {
            for (int channels = 1; channels <= 4 && traitsOf(depth).isFloat; ++channels) {
                const auto with = [&](double value) {
                    return engine.upload(
                        filledWith<Sample>(dataOf(depth, channels), [&](int x, int y, int c) {
                            return x == 5 && y == 9 && c == channels - 1 ? value : 0;
                        }));
                };
                QCOMPARE(errorsOf(engine, with(0), with(NAN)).nonFinitePixels, 1);
                QCOMPARE(errorsOf(engine, with(0), with(0.5)).maxError, 0.5);
            }
        });
    }

    void wrappedMemoryHasAStrideAndAnOrigin() {
        FETCH_ENGINE();
        Image whole = hostile({60, 40}, {Depth::U16}, 1);
        const Image wrapped =
            Image::wrap(whole.row(4) + 3 * 8, size, whole.format(), whole.stride()).withOrigin({3, 4});
        const Image tight = engine.process(whole, std::vector{makeStep(StepKind::Crop, {37, 23, 3, 4})});
        QVERIFY(tight.origin() == wrapped.origin() && samePixels(whole.part({3, 4, 37, 23}).clone(), tight));
        for (const Step& step : {makeStep(StepKind::Rotate, {90}), makeStep(StepKind::Blur, {2}),
                                 makeStep(StepKind::Rotate, {5})})
            QVERIFY(samePixels(engine.process(wrapped, {&step, 1}), engine.process(tight, {&step, 1})));
        QVERIFY(engine.process(wrapped, std::vector{makeStep(StepKind::Blur)}, {.region = Rect{1, 1, 5, 5}})
                    .origin() == (Point{4, 5}));
        QVERIFY_THROWS_EXCEPTION(Error, Image::wrap(whole.row(0), size, whole.format(), 8));
        QVERIFY_THROWS_EXCEPTION(
            Error, Engine::cpu().upload(Image::wrap(whole.row(0), size, {}, 256, MemoryKind::Device)));
    }

    void nothingWrittenLaterChangesASurface() {
        FETCH_ENGINE();
        const Image original = hostile(size, {}, 1);
        Image writable = original.clone();
        Image frozen = original.clone().frozen();
        const Surface surfaces[]{engine.upload(writable), engine.upload(frozen)};
        Image copy = engine.download(surfaces[0]);
        Image processed = engine.process(original, {});
        for (Image* image : {&writable, &frozen, &copy, &processed})
            std::memset(image->row(0), 7, image->bytes());
        for (const Surface& surface : surfaces)
            QVERIFY(samePixels(engine.download(surface), hostile(size, {}, 1)));
        QVERIFY(samePixels(original, hostile(size, {}, 1)));
    }

    void anUpdateGivesWhatStartingOverWould() {
        FETCH_ENGINE();
        trials::Trials draw(engine);
        for (int trial = 0; trial < 12; ++trial) {
            Image image = photoLike({150, 120}, {Depth::U16}, trial);
            std::vector steps{trials::with(makeStep(StepKind::Blur, {draw.between(0.5, 4)}), Filter::Lanczos,
                                           draw.pick(trials::edges)),
                              makeStep(StepKind::Window, {0.5})};
            if (trial % 4 == 3)
                steps.push_back(draw.anyStep());
            Pipeline pipeline(engine, SIZE_MAX);
            Surface source = engine.upload(image);
            const Surface first = pipeline.run(source, steps).surface;
            const Image before = engine.download(first);
            for (const Point at : {Point{0, 0}, Point{70, 111}}) {
                const Image patch = hostile({20, 9}, image.format(), at.x);
                image.paste(patch, at);
                source = engine.update(source, patch, at);
                QVERIFY(reference::judge(engine.download(pipeline.run(source, steps).surface), image, steps)
                            .error <= 1);
            }
            QVERIFY(samePixels(engine.download(source), image) && samePixels(engine.download(first), before));
            QVERIFY_THROWS_EXCEPTION(Error, engine.update(source, image, {1, 0}));
        }
    }

    void publicCallsCheckWhatTheyAreGiven() {
        Step step = tableStep(4, 3);
        ColorTable table = *step.table;
        table.cube.size = 4;
        step.table = std::make_shared<const ColorTable>(table);
        QVERIFY_THROWS_EXCEPTION(Error, validate(step));
        QVERIFY_THROWS_EXCEPTION(Error, validate({.kind = StepKind(999)}));
        QVERIFY_THROWS_EXCEPTION(Error, validate({StepKind::Crop, {{"width", 1.0}}}));
        QVERIFY_THROWS_EXCEPTION(Error, sampleCurve(std::vector<double>{0, 0}, 9));
        QVERIFY_THROWS_EXCEPTION(Error, sampleCurve(std::vector<double>{1, 0, 0, 1}, 9));
        QVERIFY_THROWS_EXCEPTION(Error, sampleCurve(std::vector<double>{0, 0, 1, 1}, 1));
        QVERIFY_THROWS_EXCEPTION(Error, makeStep(StepKind::Blur).set("sigma", "wide"));
        QVERIFY_THROWS_EXCEPTION(Error, makeStep(StepKind::Blur).get("radius"));
        QVERIFY_THROWS_EXCEPTION(Error, Image(size, {.channels = 5}));
        QVERIFY_THROWS_EXCEPTION(Error, metricNamed("psnr2"));
        QVERIFY_THROWS_EXCEPTION(Error, colorScale(MapKind(99)));
    }
};

QTEST_APPLESS_MAIN(ImagesTest)
#include "images_test.moc"
