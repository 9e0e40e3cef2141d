#include "plan/tiled_queue.h"
#include "support/clips.h"
#include "support/engines.h"
#include "support/numbers.h"
#include "support/test_images.h"

#include <texel/pair.h>

using namespace texel;
using namespace test_images;

namespace {

Surface lumaOf(const Engine& engine, Size size, const clips::Luma& luma, int time, int bits = 8) {
    const int level = 1 << (bits - 8);
    Format format = dataFormat(bits > 8 ? Depth::U16 : Depth::U8);
    format.declaredRange = {0, 256.0 * level - 1};
    format.lumaRange = {16.0 * level, 235.0 * level};
    return engine.upload(numbered(size, format, [&](int x, int y, int) { return luma(x, y, time) * level; }));
}

struct Case {
    Size size;
    int (*candidate)(int, int, int);
    double vmaf;
    double withoutGain;
};

/// libvmaf 3.2's, for the second of the frames at the times 0, 1 and 5.
const Case cases[]{{{320, 192}, clips::wornAt, 79.271, 77.675},
                   {{320, 192}, clips::sharpenedAt, 100.000, 93.683},
                   {{722, 258}, clips::wornAt, 83.185, 81.519},
                   {{242, 130}, clips::wornAt, 79.624, 77.821},
                   {{64, 48}, clips::wornAt, 83.051, 79.207}};

} // namespace

class VmafTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void agreesWithLibvmaf() {
        FETCH_ENGINE();
        for (const auto& [size, candidate, vmaf, withoutGain] : cases) {
            for (const auto& [own, bits] :
                 {std::pair{engine, 8}, {engine, 10}, {detail::withTiles(engine, {128, 64}), 8}}) {
                const auto frameAt = [&, on = own, depth = bits, whole = size](int time) {
                    return lumaOf(on, whole, clips::sceneAt, time, depth);
                };
                Measurer measurer(own, frameAt(1), lumaOf(own, size, candidate, 1, bits),
                                  {.before = frameAt(0), .after = frameAt(5)});
                QCOMPARE_LT(std::abs(*measurer.value("vmaf") - vmaf), 0.05);
                QCOMPARE_LT(std::abs(*measurer.value("vmaf_neg") - withoutGain), 0.05);
            }
        }
    }

    void aStillAgainstItselfIsNotQuitePerfect() {
        FETCH_ENGINE();
        const PairSide picture{engine.upload(photoLike({200, 150}, {.hasAlpha = false}))};
        const Measures measures = Pair(engine, picture, picture).measure({&metricNamed("vmaf")});
        QCOMPARE_LT(std::abs(*measures["vmaf"] - 97.43), 0.02);
    }

    void aPictureIsMeasuredAsTheVideoThatItWouldMake() {
        FETCH_ENGINE();
        const auto asPicture = [&](const clips::Luma& luma) {
            return engine.upload(numbered(clips::usualSize, {.hasAlpha = false}, [&](int x, int y, int c) {
                return c == 3 ? 255 : std::round((std::clamp(luma(x, y, 1), 16, 235) - 16) * 255.0 / 219);
            }));
        };
        const auto asLuma = [&](const clips::Luma& luma) {
            return lumaOf(engine, clips::usualSize, luma, 1);
        };
        QCOMPARE_LT(
            std::abs(*Measurer(engine, asPicture(clips::sceneAt), asPicture(clips::wornAt)).value("vmaf") -
                     *Measurer(engine, asLuma(clips::sceneAt), asLuma(clips::wornAt)).value("vmaf")),
            0.001);
    }

    void aRegionIsMeasuredAsIfItWereTheWhole() {
        FETCH_ENGINE();
        const Rect region{31, 17, 151, 113};
        const auto moved = [&](const clips::Luma& luma) {
            return lumaOf(
                engine, region.size(),
                [&](int x, int y, int time) { return luma(x + region.x, y + region.y, time); }, 1);
        };
        Measurer within(engine, lumaOf(engine, clips::usualSize, clips::sceneAt, 1),
                        lumaOf(engine, clips::usualSize, clips::wornAt, 1), {.region = region});
        QCOMPARE_LT(std::abs(*within.value("vmaf") -
                             *Measurer(engine, moved(clips::sceneAt), moved(clips::wornAt)).value("vmaf")),
                    1e-4);
    }
};

QTEST_APPLESS_MAIN(VmafTest)
#include "vmaf_test.moc"
