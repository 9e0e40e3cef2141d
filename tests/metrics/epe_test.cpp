#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/numbers.h"

#include <texel/metrics.h>

using namespace texel;
using namespace test_images;

class EpeTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void isTheMeanLengthOverTheVectorsThatAreKnown() {
        FETCH_ENGINE();
        std::mt19937_64 random(1);
        const Image b = anyBits({301, 77}, dataFormat(Depth::F32, 2), random);
        const Image a = numbered(b.size(), b.format(), [](int x, int y, int c) {
            return x == y && c == 1 ? NAN : c * x - y / 7.0;
        });
        const auto errorAt = [&](int x, int y) {
            return std::hypot(b.number(x, y, 0) - a.number(x, y, 0), b.number(x, y, 1) - a.number(x, y, 1));
        };
        double sum = 0;
        for (int y = 0; y < 77; ++y)
            for (int x = 0; x < 301; ++x)
                sum += x == y ? 0 : errorAt(x, y);
        for (const Engine& each : {engine, detail::withTiles(engine, {128, 64})}) {
            Measurer pair(each, each.upload(a), each.upload(b));
            QCOMPARE_LE(std::abs(pair.value("epe").value() * 300 * 77 / sum - 1), 1e-6);
            const auto kind =
                MapKind(std::ranges::find(mapCatalog(), "endpoint", &MapInfo::name) - mapCatalog().begin());
            const Image map = each.download(pair.map(kind));
            QCOMPARE(float(map.number(290, 70, 0)), float(errorAt(290, 70)));
            QCOMPARE(map.number(5, 5, 0), 0.0);
        }
    }
};

QTEST_APPLESS_MAIN(EpeTest)
#include "epe_test.moc"
