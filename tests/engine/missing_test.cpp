// Steps on data: missing values do not bleed, edges do not ring, and whole numbers stay apart.
#include "engine/trials.h"
#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/numbers.h"

#include <set>
#include <texel/statistics.h>
#include <texel/view.h>

using namespace trials;
using namespace test_images;

namespace {

constexpr Size size{150, 70};

bool isHole(int x, int y) {
    return (x * 7 + y * 13) % 11 == 0 || (x > 40 && x < 60 && y > 20 && y < 45);
}

double terrain(int x, int y, int channel = 0) {
    return 500 + (x * x * 31 + y * y * 17 + x * y + channel * 57) % 400;
}

Format withNoData(Depth depth, int channels = 1) {
    Format format = dataFormat(depth, channels);
    format.noData = -9999;
    return format;
}

Image withHoles(const Format& format, double hole, const std::function<double(int, int, int)>& number) {
    return numbered(size, format, [&](int x, int y, int c) { return isHole(x, y) ? hole : number(x, y, c); });
}

/// Calls `visit` with the offset and the value of each pixel that is present around one, edges clamped.
void around(int x, int y, int radius, const std::function<void(int, int, double)>& visit) {
    for (int j = -radius; j <= radius; ++j) {
        for (int i = -radius; i <= radius; ++i) {
            const Point at{std::clamp(x + i, 0, size.width - 1), std::clamp(y + j, 0, size.height - 1)};
            if (!isHole(at.x, at.y))
                visit(i, j, terrain(at.x, at.y));
        }
    }
}

/// Where the two first differ by more than so much, or in what is missing.
QString firstMismatch(const Image& result, const std::function<double(int, int)>& expected, double slack) {
    for (int y = 0; y < result.height(); ++y) {
        for (int x = 0; x < result.width(); ++x) {
            const double got = result.number(x, y, result.format().channels - 1);
            const double wanted = expected(x, y);
            if (!(got == wanted || std::abs(got - wanted) <= slack ||
                  (std::isnan(got) && std::isnan(wanted))))
                return QString("%1, %2 is %3, not %4").arg(x).arg(y).arg(got).arg(wanted);
        }
    }
    return {};
}

Image after(const Engine& engine, const Image& source, const Step& step) {
    return engine.process(source, {&step, 1});
}

Step radiusStep(const char* name, double radius) {
    return makeStep(name, {{"radius", radius}});
}

} // namespace

class MissingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void noKindOfHoleBleedsIntoAPlain() {
        FETCH_ENGINE();
        const std::array steps{makeStep(StepKind::Blur, {1.5}),
                               makeStep(StepKind::Blur, {20}),
                               makeStep(StepKind::Sharpen, {2, 3}),
                               radiusStep("median", 1),
                               radiusStep("median", 4),
                               radiusStep("erode", 2),
                               radiusStep("dilate", 2),
                               makeStep("bilateral", {{"sigma", 2.0}, {"range", 1e5}})};
        for (const auto& [format, hole] : {std::pair<Format, double>{dataFormat(Depth::F32), NAN},
                                           {dataFormat(Depth::F32, 3), -INFINITY},
                                           {dataFormat(Depth::F64, 2), INFINITY},
                                           {withNoData(Depth::F32), -9999},
                                           {withNoData(Depth::I16, 4), -9999}}) {
            const Image plain = withHoles(format, hole, [](int, int, int) { return 500; });
            const auto same = [&](int x, int y) { return plain.number(x, y, 0); };
            for (const Step& step : steps) {
                const Image result = after(engine, plain, step);
                QCOMPARE(result.format().noData, format.noData);
                QCOMPARE(firstMismatch(result, same, 0.25), QString());
            }
            QCOMPARE(firstMismatch(
                         after(engine, plain, makeStep(StepKind::Scale, {0.2, 0.2})),
                         [&](int x, int y) { return same(5 * x + 2, 5 * y + 2); }, 0.25),
                     QString());
            QCOMPARE(firstMismatch(
                         after(engine, plain, makeStep(StepKind::Scale, {3, 3})),
                         [&](int x, int y) { return same(x / 3, y / 3); }, 0.25),
                     QString());
        }
    }

    void filtersUseThePixelsThatArePresent() {
        FETCH_ENGINE();
        const Image source = withHoles(dataFormat(Depth::F32), NAN, terrain);
        const auto sorted = [](int x, int y) {
            std::vector<double> values;
            around(x, y, 2, [&](int, int, double value) { values.push_back(value); });
            std::ranges::sort(values);
            return isHole(x, y) ? std::vector<double>{NAN} : values;
        };
        const auto median = [&](int x, int y) {
            const std::vector<double> values = sorted(x, y);
            return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
        };
        const auto mean = [](int x, int y) {
            double sum = 0;
            double weights = 0;
            around(x, y, 6, [&](int i, int j, double value) {
                const double weight = std::exp(-(i * i + j * j) / 2.0);
                sum += weight * value;
                weights += weight;
            });
            return isHole(x, y) ? NAN : sum / weights;
        };
        const auto least = [&](int x, int y) { return sorted(x, y).front(); };
        const auto largest = [&](int x, int y) { return sorted(x, y).back(); };
        for (const Engine& each : {engine, detail::withTiles(engine, {64, 64})}) {
            QCOMPARE(firstMismatch(after(each, source, radiusStep("median", 2)), median, 0), QString());
            QCOMPARE(firstMismatch(after(each, source, radiusStep("erode", 2)), least, 0), QString());
            QCOMPARE(firstMismatch(after(each, source, radiusStep("dilate", 2)), largest, 0), QString());
            QCOMPARE(firstMismatch(after(each, source, makeStep(StepKind::Blur, {1})), mean, 0.05),
                     QString());
        }
    }

    void aSlopeIsMissingWhereItReadsAHole() {
        FETCH_ENGINE();
        const Image ramp = withHoles(dataFormat(Depth::F32), NAN, [](int, int, int) { return 9; });
        const auto expected = [](int x, int y) {
            int present = 0;
            around(x, y, 1, [&](int, int, double) { ++present; });
            return present == 9 ? 0 : NAN;
        };
        QCOMPARE(firstMismatch(after(engine, ramp, makeStep("sobel")), expected, 1e-5), QString());
    }

    void anEdgeRingsOnlyUnderANamedFilter() {
        FETCH_ENGINE();
        const auto edge = [](int x, int y, int c) { return c == 3 ? 1 : x + y / 3 < 81 ? 1000 : 20000; };
        for (const Format& format : {dataFormat(Depth::U16), dataFormat(Depth::F32, 2),
                                     Format{.depth = Depth::F32, .hasAlpha = false}}) {
            const Image source = numbered(size, format, edge);
            for (Step step : {makeStep(StepKind::Scale, {0.37, 0.5}), makeStep(StepKind::Scale, {2.3, 2.3}),
                              makeStep(StepKind::Rotate, {25})}) {
                step.edge = Edge::Clamp;
                const auto extremes = [&](const Engine& each) {
                    const ChannelStatistics found =
                        statistics(engine, engine.upload(after(each, source, step)))[0];
                    return QList{found.least, found.most};
                };
                QCOMPARE(extremes(engine), (QList{1000.0, 20000.0}));
                QCOMPARE(extremes(detail::withTiles(engine, {128, 64})), (QList{1000.0, 20000.0}));
                step.filter = Filter::Lanczos;
                QCOMPARE_GT(extremes(engine)[1], 20100.0);
            }
        }
    }

    void aSlopeStaysStraightBesideAFarBackground() {
        FETCH_ENGINE();
        const Image depth =
            numbered(size, dataFormat(Depth::F32), [](int, int y, int) { return y < 30 ? 1e10 : 200 - y; });
        const Image halved =
            after(engine, depth, makeStep(StepKind::Scale, {0.5, 0.5})).part({0, 16, 75, 15});
        QCOMPARE(firstMismatch(
                     halved, [](int, int y) { return 200 - (2 * y + 32.5); }, 1e-3),
                 QString());
    }

    void aSmoothWaveIsAsSharpAsUnderLanczos() {
        FETCH_ENGINE();
        const Image wave =
            numbered(size, dataFormat(Depth::F32), [](int x, int, int) { return std::sin(x * 0.3); });
        Step step = makeStep(StepKind::Scale, {0.5, 0.5});
        const Image held = after(engine, wave, step);
        step.filter = Filter::Lanczos;
        const Image free = after(engine, wave, step);
        QCOMPARE(firstMismatch(
                     held, [&](int x, int y) { return free.number(x, y, 0); }, 0.02),
                 QString());
    }

    void wideIntegersStayApart() {
        FETCH_ENGINE();
        constexpr std::int64_t base = std::int64_t{1} << 60;
        const Image small =
            numbered(size, dataFormat(Depth::I64), [](int x, int y, int) { return int(terrain(x, y)) % 7; });
        Image large = small.clone();
        for (std::int64_t& value : std::span(large.row<std::int64_t>(0), size.pixels()))
            value += base;
        for (const Step& step : {radiusStep("median", 1), radiusStep("erode", 1), radiusStep("dilate", 1),
                                 makeStep(StepKind::Scale, {0.7, 1.4})}) {
            const Image result = after(engine, large, step);
            const auto lowered = [&](int x, int y) { return double(result.row<std::int64_t>(y)[x] - base); };
            QCOMPARE(firstMismatch(after(engine, small, step), lowered, 0), QString());
        }
        const Pane pane{engine.upload(large),
                        {0, 0, double(size.width), double(size.height)},
                        Rect::of(size),
                        {.map = ColorMap::Labels}};
        const Image shown = engine.download(renderView(engine, size, {&pane, 1}, {}));
        const auto* pixels = shown.row<std::uint32_t>(0);
        QCOMPARE(std::ssize(std::set(pixels, pixels + size.pixels())), 7);
    }

    void levelsPastWhiteTakeDeepGreyByItsNumbers() {
        FETCH_ENGINE();
        Format grey = dataFormat(Depth::U16);
        grey.mayBePicture = true;
        const Image depth = numbered(size, grey, [](int, int, int) { return 750; });
        QCOMPARE(after(engine, depth, makeStep("levels", {{"low", 500.0}, {"high", 1500.0}})).number(0, 0, 0),
                 0.25);
        QCOMPARE(after(engine, depth, makeStep("threshold", {{"level", 700.0}})).number(0, 0, 0), 1.0);
    }

    void levelsMakeFractionsOfData() {
        FETCH_ENGINE();
        const Image slice =
            withHoles(withNoData(Depth::I16), -9999, [](int x, int, int) { return 10 * x - 300; });
        const Image result = after(engine, slice, makeStep("levels", {{"low", -160.0}, {"high", 240.0}}));
        QCOMPARE(result.format().depth, Depth::F32);
        const double hole = result.format().noData.value_or(NAN);
        const auto expected = [&](int x, int y) {
            return isHole(x, y) ? hole : std::clamp((10 * x - 140) / 400.0, 0.0, 1.0);
        };
        QCOMPARE(firstMismatch(result, expected, 1e-5), QString());
    }
};

QTEST_APPLESS_MAIN(MissingTest)
#include "missing_test.moc"
