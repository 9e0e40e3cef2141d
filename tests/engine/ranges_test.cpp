// What counts as black and white in data, and which pixels count in a mean.
#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/numbers.h"
#include "support/test_images.h"

#include <texel/error.h>
#include <texel/pair.h>
#include <texel/range.h>

using namespace texel;
using namespace test_images;

namespace {

using Numbers = std::function<double(int x, int y, int channel)>;

constexpr Size size{280, 180};

MetricList everyMetric() {
    MetricList all;
    for (const MetricInfo& metric : metricCatalog())
        all.push_back(&metric);
    return all;
}

Measures measured(const Engine& engine, const Image& a, const Image& b, const PairOptions& options = {},
                  const MetricList& metrics = everyMetric()) {
    return Pair(engine, {engine.upload(a)}, {engine.upload(b)}, options).measure(metrics);
}

/// Whole numbers from 0 to 127, which every type holds: smooth, with noise of this size.
Numbers scene(unsigned seed, int noise) {
    return [=](int x, int y, int c) {
        const unsigned draw =
            std::minstd_rand(seed * 7919U + (x * 1543U + y * 389U + c) * 2654435761U)() >> 8;
        return std::round(55 + 40 * std::sin(x * 0.11 + c) * std::cos(y * 0.07)) + draw % (noise + 1);
    };
}

/// The metrics that differ, once those in stored numbers are divided by `unit`.
QString unlike(const Measures& first, const Measures& second, double unit = 1,
               const QList<std::string_view>& spared = {}) {
    QStringList keys;
    for (const auto& [metric, value] : first.values) {
        const int power = metric->key == "bias" ? 1 : metric->powerOfUnit;
        const double other = second[metric->key].value_or(NAN) / std::pow(unit, power);
        if (!spared.contains(metric->key) && (value || second[metric->key]) &&
            !(std::abs(other / value.value_or(NAN) - 1) < 2e-4))
            keys << QString("%1: %2, %3")
                        .arg(std::string(metric->key).c_str())
                        .arg(value.value_or(NAN))
                        .arg(other);
    }
    return keys.join("; ");
}

} // namespace

class RangesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void theRangeSuitsTheData() {
        FETCH_ENGINE();
        const auto rangeOf = [&](const Format& format, double low, double high, double odd = NAN) {
            const Image image = numbered({100, 100}, format, [&](int x, int y, int) {
                return x + y == 0 && !std::isnan(odd) ? odd : std::array{low, high, high, low}[x % 4];
            });
            const Interval range = ValueCensus(engine, engine.upload(image)).range();
            return QList{range.low, range.high};
        };
        const Format floats = dataFormat(Depth::F32);
        Format twelveBits = dataFormat(Depth::U16);
        twelveBits.declaredRange = {0, 4095};
        Format heights = dataFormat(Depth::I16);
        heights.noData = -9999;
        using Ends = QList<double>;
        QCOMPARE(rangeOf(twelveBits, 3, 9), (Ends{0, 4095}));
        QCOMPARE(rangeOf(dataFormat(Depth::I64), 0, 0), (Ends{0, 1}));
        QCOMPARE(rangeOf(floats, 2, 15), (Ends{0, 15}));
        QCOMPARE(rangeOf(dataFormat(Depth::I64), 2, 16), (Ends{0, 255}));
        QCOMPARE(rangeOf(floats, 100, 1024), (Ends{0, 2047}));
        QCOMPARE(rangeOf(floats, -0.125, 1.125), (Ends{0, 1}));
        QCOMPARE(rangeOf(floats, -0.5, 0.75), (Ends{-1, 1}));
        QCOMPARE(rangeOf(floats, 0x1p-12, 0x1p-10), (Ends{0x1p-12, 0x1p-10}));
        QCOMPARE(rangeOf(dataFormat(Depth::I16), -1000, 3000), (Ends{-1000, 3000}));
        QCOMPARE(rangeOf(floats, 2.5, 7.5, 1e10), (Ends{2.5, 7.5}));
        QCOMPARE(rangeOf(floats, 2.5, 7.5, INFINITY), (Ends{2.5, 7.5}));
        QCOMPARE(rangeOf(heights, -5, 800, -9999), (Ends{-5, 800}));
        const Image far =
            numbered({100, 100}, floats, [](int x, int y, int) { return y < 50 ? 1000 : 5.5 + x % 50; });
        QVERIFY(ValueCensus(engine, engine.upload(far)).range() == (Interval{5.5, 54.5}));
        const Ends flat = rangeOf(floats, 40.5, 40.5);
        QCOMPARE(flat[1] - flat[0], 1.0);
    }

    void theTypesOfTwoDataImagesChangeNoNumber() {
        FETCH_ENGINE();
        std::mt19937 random(3);
        for (const int channels : {1, 3}) {
            const auto inTypes = [&](Depth a, Depth b) {
                return measured(engine, numbered(size, dataFormat(a, channels), scene(1, 4)),
                                numbered(size, dataFormat(b, channels), scene(2, 20)));
            };
            const Measures bytes = inTypes(Depth::U8, Depth::U8);
            QCOMPARE_LT(bytes["ssim"], 0.9);
            for (const Depth depth : plainDepths)
                QCOMPARE(unlike(bytes, inTypes(depth, plainDepths[random() % plainDepths.size()])),
                         QString());
        }
    }

    void norDoesScalingAndShiftingThemWithTheirRange() {
        FETCH_ENGINE();
        std::mt19937 random(4);
        const auto moved = [&](double scale, double shift) {
            const auto image = [&](const Numbers& plain) {
                return numbered(size, dataFormat(Depth::F64), [&](int x, int y, int c) {
                    return (x + 3 * y) % 97 == 0 ? NAN : plain(x, y, c) * scale + shift;
                });
            };
            return measured(engine, image(scene(1, 4)), image(scene(2, 20)),
                            {.range = Interval{shift, 127 * scale + shift}});
        };
        const Measures plain = moved(1, 0);
        for (int round = 0; round < 8; ++round) {
            const double scale = std::pow(10, int(random() % 13) - 6);
            // By its definition the relative error depends on where 0 lies, and classes are whole numbers.
            QCOMPARE(unlike(plain, moved(scale, scale * (int(random() % 20001) - 10000)), scale,
                            {"relmse", "miou"}),
                     QString());
        }
    }

    void whatIsMaskedOrMissingIsInNoMean() {
        FETCH_ENGINE();
        constexpr int kept = 100;
        // It looks further than a tile.
        MetricList metrics = everyMetric();
        std::erase(metrics, &metricNamed("ssimulacra2"));
        const auto image = [&](const Format& format, Size own, const Numbers& numbers,
                               std::optional<double> rest = {}) {
            return numbered(own, format, [&](int x, int y, int c) {
                return format.isAlpha(c) ? 255 : x >= kept && rest ? *rest : numbers(x, y, c);
            });
        };
        const Image mask = numbered(size, dataFormat(Depth::U8), [](int x, int, int) { return x >= kept; });
        for (const Format& format : {dataFormat(Depth::F32), Format{.hasAlpha = false}}) {
            const Size part{kept, size.height};
            const Measures alone =
                measured(engine, image(format, part, scene(1, 4)), image(format, part, scene(2, 20)));
            std::vector<Measures> all;
            for (const Engine& each : {engine, detail::withTiles(engine, {256, 256})})
                all.push_back(measured(each, image(format, size, scene(1, 4)),
                                       image(format, size, scene(2, 20), 0), {.mask = mask}, metrics));
            if (format.isData())
                all.push_back(measured(engine, image(format, size, scene(1, 4), NAN),
                                       image(format, size, scene(2, 20), NAN)));
            for (const Measures& each : all) {
                for (const char* key : {"psnr", "max_error", "differing_pixels", "mse", "mae", "max_abs",
                                        "relmse", "bias", "psnr_y", "delta_e"})
                    QVERIFY2(std::abs(*each[key] / *alone[key] - 1) < 1e-4, key);
                // These also have the windows that reach over the rim.
                for (const char* key : {"ssim", "ssim_y", "flip"})
                    QVERIFY2(std::abs(*each[key] / *alone[key] - 1) < 0.02, key);
                QCOMPARE_LT(std::abs(*each["ms_ssim"] - *all[0]["ms_ssim"]), 1e-4);
            }
        }
        const Image any = image(dataFormat(Depth::U8), size, scene(1, 4));
        QVERIFY_THROWS_EXCEPTION(Error, measured(engine, any, any, {.mask = any}));
    }

    void aHoleInBAloneBreaksEveryThreshold() {
        FETCH_ENGINE();
        const Image whole = numbered({20, 20}, dataFormat(Depth::F32), scene(1, 4));
        Image holed = whole.clone();
        setNumber(holed, 7, 3, 0, NAN);
        const Threshold lax{&metricNamed("max_error"), false, 1};
        QCOMPARE(lax.verdictOn(measured(engine, whole, holed)), Threshold::Verdict::BrokenByNonFinite);
        const Measures filled = measured(engine, holed, whole);
        QCOMPARE(lax.verdictOn(filled), Threshold::Verdict::Holds);
        QCOMPARE(filled.errors.differingPixels, 1);
        const Image empty = numbered({20, 20}, dataFormat(Depth::F32), [](int, int, int) { return NAN; });
        QCOMPARE((Threshold{&metricNamed("ssim"), true, 1}.verdictOn(measured(engine, empty, empty))),
                 Threshold::Verdict::Holds);
    }

    void dataIsReadAsThePictureThatItMeets() {
        FETCH_ENGINE();
        const auto scaled = [](double scale) {
            return [=](int x, int y, int c) { return scale * scene(1, 4)(x, y, c); };
        };
        const Image picture = numbered({30, 30}, {.hasAlpha = false, .channels = 3}, scaled(1));
        const Image fractions = numbered({30, 30}, dataFormat(Depth::F32, 3), scaled(1 / 255.0));
        const Image levels = numbered({30, 30}, dataFormat(Depth::F32, 3), scaled(1));
        QCOMPARE(measured(engine, picture, fractions).errors.differingPixels, 0);
        QVERIFY_THROWS_EXCEPTION(Error, measured(engine, picture, levels));
        QCOMPARE(measured(engine, picture, levels, {.range = Interval{0, 255}}).errors.differingPixels, 0);
    }
};

QTEST_APPLESS_MAIN(RangesTest)
#include "ranges_test.moc"
