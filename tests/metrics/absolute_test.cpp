#include "engine/trials.h"
#include "support/engines.h"
#include "support/numbers.h"

#include <texel/metrics.h>

using namespace trials;
using namespace test_images;

class AbsoluteTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void matchTheirDefinitions() {
        FETCH_ENGINE();
        for (const Depth depth : plainDepths) {
            for (int channels = 1; channels <= 4; ++channels) {
                const Image a = numbered({300, 40}, dataFormat(depth, channels),
                                         [](int x, int, int c) { return x % 50 + 20 + c; });
                // A quarter of the rows are 7 less in the last channel.
                const Image b = numbered(a.size(), a.format(), [&](int x, int y, int c) {
                    return a.number(x, y, c) - (y < 10 && c == channels - 1 ? 7 : 0);
                });
                Measurer measurer(engine, engine.upload(a), engine.upload(b));
                QCOMPARE(measurer.value("max_abs"), 7.0);
                QCOMPARE(measurer.value("mae").value_or(0), 7.0 / 4 / channels);
            }
        }
    }

    void seeOneStepOfTheWidestIntegers() {
        FETCH_ENGINE();
        for (const Depth depth : {Depth::I64, Depth::U64}) {
            const Image a = numbered({1, 1}, dataFormat(depth), [](int, int, int) { return 0x1p62; });
            Image b = a.clone();
            *sampleAt(b, 0, 0, 0) ^= std::byte{1};
            QCOMPARE(Measurer(engine, engine.upload(b), engine.upload(a)).value("max_abs"), 1.0);
        }
    }
};

QTEST_APPLESS_MAIN(AbsoluteTest)
#include "absolute_test.moc"
