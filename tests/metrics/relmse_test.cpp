#include "engine/trials.h"
#include "support/engines.h"
#include "support/numbers.h"

#include <texel/metrics.h>

using namespace trials;
using namespace test_images;

class RelMseTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void matchesItsDefinitionInLinearLight() {
        FETCH_ENGINE();
        for (const Depth first : depths) {
            for (const Depth second : depths) {
                const Image a = hostile({301, 37}, {.depth = first}, 1);
                const Image b =
                    hostile(a.size(), {.depth = second, .premultiplied = second == Depth::F32}, 2);
                const reference::Picture lightOfA = reference::decode(a, Light::Linear);
                const reference::Picture lightOfB = reference::decode(b, Light::Linear);
                double sum = 0;
                for (int y = 0; y < a.height(); ++y)
                    for (int x = 0; x < a.width(); ++x)
                        for (int c = 0; c < 3; ++c)
                            sum += std::pow(lightOfB.at(x, y)[c] - lightOfA.at(x, y)[c], 2) /
                                   (std::pow(lightOfA.at(x, y)[c], 2) + 0.01);
                const double measured =
                    Measurer(engine, engine.upload(a), engine.upload(b)).value("relmse").value_or(0);
                QCOMPARE_LT(std::abs(measured * 3 * double(a.size().pixels()) / sum - 1), 1e-4);
            }
        }
    }

    void takesDataAsItIs() {
        FETCH_ENGINE();
        const auto flatOf = [&](double value) {
            return engine.upload(
                numbered({3, 3}, dataFormat(Depth::U16, 2), [=](int, int, int) { return value; }));
        };
        QCOMPARE(Measurer(engine, flatOf(10), flatOf(13)).value("relmse").value_or(0), 9 / 100.01);
    }
};

QTEST_APPLESS_MAIN(RelMseTest)
#include "relmse_test.moc"
