#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/numbers.h"

#include <texel/metrics.h>
#include <texel/statistics.h>

#include <map>

using namespace texel;
using namespace test_images;

namespace {

double meanIntersectionOverUnion(const Image& a, const Image& b) {
    std::map<double, std::pair<double, double>> bothAndEither;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const bool agree = a.number(x, y, 0) == b.number(x, y, 0);
            bothAndEither[a.number(x, y, 0)].first += agree;
            bothAndEither[a.number(x, y, 0)].second += 1;
            bothAndEither[b.number(x, y, 0)].second += !agree;
        }
    }
    double sum = 0;
    for (const auto& [label, counts] : bothAndEither)
        sum += counts.first / counts.second;
    return sum / double(bothAndEither.size());
}

} // namespace

class MiouTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void matchesItsDefinitionForFewClassesAndForMany() {
        FETCH_ENGINE();
        for (const Engine& each : {engine, detail::withTiles(engine, {128, 64})}) {
            for (const Depth depth : plainDepths) {
                for (const int side : {40, 3}) {
                    const auto cells = [&](int shift) {
                        return numbered({301, 77}, dataFormat(depth), [&](int x, int y, int) {
                            const int cell = (x + shift) / side + 200 * (y / side) - 1;
                            return cell;
                        });
                    };
                    const auto found =
                        Measurer(each, each.upload(cells(0)), each.upload(cells(1))).value("miou");
                    QCOMPARE_LE(std::abs(found.value() - meanIntersectionOverUnion(cells(0), cells(1))),
                                1e-9);
                }
            }
        }
    }

    void fractionsAreNoClasses() {
        FETCH_ENGINE();
        const auto row = [&](double step) {
            return engine.upload(
                numbered({4, 2}, dataFormat(Depth::F32), [&](int x, int, int) { return 2 - x * step; }));
        };
        QVERIFY(!Measurer(engine, row(1), row(0.5)).value("miou"));
        QCOMPARE(labelsIn(engine, row(1), 4), (std::vector<std::int64_t>{-1, 0, 1, 2}));
        QVERIFY(labelsIn(engine, row(1), 3).empty());
        QVERIFY(labelsIn(engine, row(0.5), 9).empty());
    }
};

QTEST_APPLESS_MAIN(MiouTest)
#include "miou_test.moc"
