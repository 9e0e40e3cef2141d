#include "engine/trials.h"
#include "plan/tiled_queue.h"
#include "support/engines.h"

#include <texel/metrics.h>

using namespace trials;

namespace {

double meanSquaredError(const Image& a, const Image& b) {
    const int channels = a.format().hasAlpha ? 4 : 3;
    double sum = 0;
    for (int y = 0; y < a.height(); ++y)
        for (int x = 0; x < a.width(); ++x)
            for (int c = 0; c < channels; ++c)
                sum += std::pow(reference::storedPixel(b, x, y)[c] - reference::storedPixel(a, x, y)[c], 2);
    return sum * std::pow(traitsOf(a.format().depth).white, 2) / double(channels * a.size().pixels());
}

double measured(const Engine& engine, const Image& a, const Image& b) {
    return Measurer(engine, engine.upload(a), engine.upload(b)).value("mse").value_or(NAN);
}

} // namespace

class MseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void matchesItsDefinition() {
        FETCH_ENGINE();
        for (const Engine& each : {engine, detail::withTiles(engine, {128, 64})}) {
            for (const Depth depth : depths) {
                for (const bool hasAlpha : {false, true}) {
                    const Image a =
                        test_images::hostile({301, 77}, {.depth = depth, .hasAlpha = hasAlpha}, 1);
                    const Image b = test_images::hostile(a.size(), a.format(), 2);
                    QCOMPARE_LE(std::abs(measured(each, a, b) / meanSquaredError(a, b) - 1), 1e-4);
                    QCOMPARE(measured(each, a, a), 0.0);
                }
            }
        }
    }

    void isInTheUnitsOfA() {
        FETCH_ENGINE();
        const Image bytes = test_images::hostile({40, 30}, {}, 1);
        const Image words = test_images::hostile({40, 30}, {Depth::U16}, 2);
        QCOMPARE_LE(std::abs(measured(engine, bytes, words) / meanSquaredError(bytes, words) - 1), 1e-4);
        QCOMPARE_LE(std::abs(measured(engine, words, bytes) / meanSquaredError(words, bytes) - 1), 1e-4);
        // Half the light is level 187.516.
        const Image half = test_images::flat({4, 4}, {{0.5, 0.5, 0.5, 1}}, Depth::F32)
                               .withFormat({.depth = Depth::F32, .hasAlpha = false});
        const Image black = test_images::flat({4, 4}, {{0, 0, 0, 1}}).withFormat({.hasAlpha = false});
        QCOMPARE_LE(std::abs(measured(engine, black, half) / (187.516 * 187.516) - 1), 1e-4);
    }
};

QTEST_APPLESS_MAIN(MseTest)
#include "mse_test.moc"
