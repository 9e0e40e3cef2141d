#include "engine/trials.h"
#include "support/engines.h"

using namespace trials;

namespace {

double toneMapped(double curve, double value) {
    const double c = std::max(value, 0.0);
    const double x = 0.6 * c;
    return curve == 0 ? c / (1 + c)
                      : std::clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
}

} // namespace

class ToneMapTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void matchesItsDefinition() {
        FETCH_ENGINE();
        const std::array values{-3.0, 0.0, 1e-4, 0.18, 1.0, 7.0, 1e5, 1e30};
        for (const bool premultiplied : {false, true}) {
            const double alpha = 0.25;
            const double factor = premultiplied ? alpha : 1;
            const Image source = test_images::painted(
                {8, 1}, {.depth = Depth::F32, .premultiplied = premultiplied}, [&](int x, int) {
                    return reference::Pixel{{values[x] * factor, values[7 - x] * factor, 0, alpha}};
                });
            for (const double curve : {0, 1}) {
                const Image result =
                    engine.process(source, std::array{makeStep(stepKindNamed("tonemap"), {curve})});
                for (int x = 0; x < 8; ++x) {
                    QCOMPARE_LT(std::abs(result.number(x, 0, 0) / factor - toneMapped(curve, values[x])),
                                1e-5);
                    QCOMPARE_LT(std::abs(result.number(x, 0, 1) / factor - toneMapped(curve, values[7 - x])),
                                1e-5);
                    QCOMPARE(result.number(x, 0, 3), alpha);
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(ToneMapTest)
#include "tonemap_test.moc"
