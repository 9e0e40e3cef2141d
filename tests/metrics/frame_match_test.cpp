#include "support/clips.h"
#include "support/engines.h"
#include "support/numbers.h"

#include <texel/video.h>

#include <random>

using namespace texel;
using namespace test_images;

namespace {

/// A walk with steps of 1, and noise of that size on each frame.
std::vector<Fingerprint> printsAt(const QList<int>& times, float noise, unsigned seed, unsigned walk = 1,
                                  float step = 1) {
    std::mt19937 random(walk);
    std::normal_distribution<float> normal(0, 0.001F);
    std::vector<Fingerprint> scene(std::ranges::max(times) + 1);
    for (std::size_t time = 1; time < scene.size(); ++time)
        std::ranges::transform(scene[time - 1], scene[time].begin(),
                               [&](float value) { return value + step * normal(random); });
    random.seed(seed);
    std::vector<Fingerprint> prints;
    for (const int time : times)
        for (float& value : prints.emplace_back(scene[time]))
            value += noise * normal(random);
    return prints;
}

} // namespace

class FrameMatchTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void aFingerprintFollowsTheContentAndNotTheSize() {
        FETCH_ENGINE();
        const auto printOf = [&](const Engine& own, int time, int scale) {
            const Image frame =
                numbered({320 * scale, 192 * scale}, {.hasAlpha = false}, [&](int x, int y, int c) {
                    return c == 3 ? 255 : clips::sceneAt(x / scale, y / scale, time);
                });
            return fingerprintOf(own, own.upload(frame));
        };
        const auto distanceTo = [first = printOf(engine, 4, 1)](const Fingerprint& other) {
            return std::inner_product(first.begin(), first.end(), other.begin(), 0.0, std::plus{},
                                      [](float a, float b) { return (a - b) * (a - b); });
        };
        QCOMPARE_LT(8 * distanceTo(printOf(engine, 4, 3)), distanceTo(printOf(engine, 5, 1)));
        QCOMPARE_LT(distanceTo(printOf(Engine::cpu(), 4, 1)), 1e-9);
    }

    void anyShiftWithDropsAndRepeatsIsFound() {
        std::mt19937 random(7);
        for (int trial = 0; trial < 40; ++trial) {
            const int shift = int(random() % 41) - 20;
            const int dropped = 40 + int(random() % 20);
            const int repeated = 80 + int(random() % 20);
            QList<int> times = clips::times(150, 30 - shift);
            times.removeOne(30 + dropped - 1);
            times.insert(repeated - 1, times[repeated - 2]);
            std::vector<Fingerprint> b = printsAt(times, 0.15F, trial);
            // As a logo would.
            for (Fingerprint& print : b)
                print[3] += 0.01F;
            const FrameMatch match = matchFrames(printsAt(clips::times(150, 30), 0, 0), b);
            QCOMPARE(match.shift, shift);
            QCOMPARE(match.dropped, std::vector{dropped});
            QCOMPARE(match.repeated, std::vector{repeated});
            QCOMPARE(match.surplus, 0);
        }
    }

    void nothingIsFoundInStillNoisyOrUnrelatedVideos() {
        const QList<int> times = clips::times(2000);
        QVERIFY(matchFrames(printsAt(times, 1, 1, 1, 0), printsAt(times, 1, 2, 1, 0)).isInStep());
        QVERIFY(matchFrames(printsAt(times, 0, 1, 1, 0), printsAt(times, 0, 2, 1, 0)).isInStep());
        QVERIFY(matchFrames(printsAt(times, 0, 1), printsAt(times, 3, 2)).isInStep());
        QVERIFY(matchFrames(printsAt(times, 0, 1), printsAt(times, 0, 2, 2)).isInStep());
        QVERIFY(matchFrames({}, {}).isInStep());
    }

    void aFreezeOfAnyLengthIsOnlyThat() {
        for (const int length : {1, 2, 4, 9, 20}) {
            for (const int start : {5, 30}) {
                QList<int> times = clips::times(60);
                std::fill_n(times.begin() + start, length, start - 1);
                const FrameMatch match =
                    matchFrames(printsAt(clips::times(60), 0, 0), printsAt(times, 0.1F, 1));
                QCOMPARE(match.shift, 0);
                QCOMPARE(QList<int>(match.dropped.begin(), match.dropped.end()),
                         clips::times(length, start + 1));
                QCOMPARE(match.repeated, match.dropped);
            }
        }
    }

    void aStillStartIsAShiftAndUnreadFramesHideNothing() {
        std::vector<Fingerprint> late = printsAt(QList<int>(7, 0) + clips::times(53), 0.1F, 1);
        std::fill_n(late.begin() + 30, 9, unknownFingerprint());
        const FrameMatch match = matchFrames(printsAt(QList<int>(5, 0) + clips::times(55), 0, 0), late);
        QCOMPARE(match.shift, 2);
        QVERIFY(match.repeated.empty() && match.dropped.empty());
    }

    void aShiftThatNoFrameShowsClearlyIsFoundInAll() {
        QCOMPARE(matchFrames(printsAt(clips::times(300, 2), 0, 0), printsAt(clips::times(300), 2, 2)).shift,
                 2);
    }

    void halfTheRateDropsEveryOtherFrame() {
        QList<int> times = clips::times(200);
        for (int& time : times)
            time *= 2;
        const FrameMatch match = matchFrames(printsAt(clips::times(400), 0, 0), printsAt(times, 0.1F, 1));
        QCOMPARE(match.partners[200], 101);
        QCOMPARE(match.dropped.size(), 199U);
        QCOMPARE(match.surplus, 0);
    }
};

QTEST_APPLESS_MAIN(FrameMatchTest)
#include "frame_match_test.moc"
