// Images past a GPU's largest array, tried on engines whose arrays are made to look tiny.
#include "engine/trials.h"
#include "metrics/surveyor.h"
#include "plan/tiled_queue.h"
#include "runtime/host/survey_job.h"
#include "support/engines.h"
#include "support/measured.h"

#include <texel/view.h>

using namespace texel;
using namespace trials;

namespace {

constexpr Size largest{200, 150};
constexpr std::array<Size, 4> oversizes{{{3, 701}, {911, 5}, {37, 151}, {233, 171}}};

Engine withSmallArrays(const Engine& engine) {
    return detail::withTiles(engine, largest);
}

int largestDifference(const Image& a, const Image& b) {
    int most = a.size() == b.size() ? 0 : 256;
    for (std::size_t i = 0; most < 256 && i < a.bytes(); ++i)
        most = std::max(most, std::abs(a.row<std::uint8_t>(0)[i] - b.row<std::uint8_t>(0)[i]));
    return most;
}

/// A metric that knows nothing of tiles: the products of neighbours among the 8 x 8 means of A's red.
class PyramidSurvey : public detail::Survey {
public:
    int reach() const override { return 2 * grain(); }
    int grain() const override { return 8; }
    detail::Totals onCuda(cuda::SurveyJob&) const override { return {}; }

    detail::Totals onHost(const host::SurveyJob& job) const override {
        const host::MetricRows rows(job.comparison.a, false);
        const Rect region = job.comparison.region;
        const Size coarse{region.width / 8, region.height / 8};
        std::vector<double> means(coarse.pixels());
        std::vector<math::Rgba> row(region.width + 1);
        for (int y = 0; y < 8 * coarse.height; ++y) {
            rows.read(region.x, region.y + y, region.width, row.data());
            for (int x = 0; x < 8 * coarse.width; ++x)
                means[y / 8 * coarse.width + x / 8] += row[x].r / 64;
        }
        double sum = 0;
        for (int y = 2; y < coarse.height; ++y)
            for (int x = 2; x < coarse.width; ++x)
                sum += means[y * coarse.width + x] * means[(y - 2) * coarse.width + x - 2];
        return {{sum}};
    }
};

} // namespace

class TilesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void filtersKeepEveryEdgeRule() {
        FETCH_ENGINE();
        Trials trials(withSmallArrays(engine));
        for (const Edge edge : edges) {
            for (const Filter filter : filters) {
                const std::vector factors{trials.between(0.1, 1.6), trials.between(0.1, 1.6)};
                trials.check(trials.pick(oversizes),
                             {with(makeStep(StepKind::Scale, factors), filter, edge)});
                trials.check(trials.pick(std::array{Size{3, 221}, Size{211, 5}, Size{149, 120}}),
                             {with(makeStep(StepKind::Rotate, {trials.between(-180, 180)}), filter, edge)});
            }
            for (const double sigma : {0.8, 9.0})
                for (const StepKind kind : {StepKind::Blur, StepKind::Sharpen})
                    trials.check(trials.pick(oversizes),
                                 {with(makeStep(kind, {sigma}), Filter::Lanczos, edge)});
        }
    }

    void stepsCrossTheLimitBothWays() {
        FETCH_ENGINE();
        Trials trials(withSmallArrays(engine));
        trials.check({31, 17}, {makeStep(StepKind::Resize, {450, 9}), makeStep(StepKind::Rotate, {90}),
                                makeStep(StepKind::Flip, {1}), makeStep(StepKind::Crop, {7, 100, 1, 333})});
        for (int trial = 0; trial < 6; ++trial)
            trials.check({40, 160}, {trials.anyStep(), trials.anyStep()});
    }

    void perPixelStepsKnowTheirPlace() {
        FETCH_ENGINE();
        Trials trials(withSmallArrays(engine));
        for (const Size size : oversizes)
            trials.check(size, {makeStep(StepKind::Window, {0.3}),
                                test_images::withImage(StepKind::Blend, test_images::hostile(size, {}, 9))});
    }

    void aPixelThatNeedsMoreThanAnArrayIsRefused() {
        FETCH_ENGINE();
        const std::vector steps{makeStep(StepKind::Resize, {1, 1})};
        QVERIFY_THROWS_EXCEPTION(DeviceOutOfMemory,
                                 withSmallArrays(engine).process(test_images::checkerboard({3, 701}), steps));
    }

    void aSpectrumLeftToTheHostCanBeCancelled() {
        FETCH_ENGINE();
        const std::vector steps{makeStep("spectrum")};
        const std::stop_source stop;
        stop.request_stop();
        const Engine tiled = withSmallArrays(engine);
        const Surface source = tiled.upload(test_images::checkerboard({233, 171}));
        QVERIFY_THROWS_EXCEPTION(Cancelled, tiled.run(source, steps, {.stop = stop.get_token()}));
    }

    void metricsAreThoseOfTheWhole() {
        FETCH_ENGINE();
        const Engine tiled = withSmallArrays(engine);
        for (const Size size : {Size{3, 701}, Size{911, 15}, Size{433, 371}}) {
            const Image first = test_images::hostile(size, {}, 1);
            const Image second = engine.process(first, std::vector{makeStep(StepKind::Blur, {0.7})});
            const std::array whole{engine.upload(first), engine.upload(second)};
            const std::array large{tiled.upload(first), tiled.upload(second)};
            for (const Rect region : {Rect::of(size), Rect{1, 2, size.width - 2, size.height - 3}}) {
                const auto both = [&](auto metric) {
                    return std::pair{metric(engine, whole[0], whole[1], {.region = region}),
                                     metric(tiled, large[0], large[1], {.region = region})};
                };
                const auto errors = both(errorsOf);
                QVERIFY(std::abs(errors.first.psnr - errors.second.psnr) < 1e-5);
                QCOMPARE(errors.first.maxError, errors.second.maxError);
                QCOMPARE(errors.first.differingPixels, errors.second.differingPixels);
                const auto ssim = both(ssimOf);
                QVERIFY(std::abs(ssim.first.value_or(9) - ssim.second.value_or(9)) < 1e-6);
                const auto flip = both(flipOf);
                QVERIFY(flip.first > 0.01 && std::abs(flip.first - flip.second) < 1e-6);
                const auto found = both(findDifferences);
                QVERIFY(std::ranges::equal(found.first, found.second, {}, &Difference::position,
                                           &Difference::position));
                QVERIFY(histogram(engine, whole[0], {.region = region}) ==
                        histogram(tiled, large[0], {.region = region}));
                for (const MapKind kind : {MapKind::Signed, MapKind::Ssim, MapKind::Flip}) {
                    const Image expected =
                        engine.download(coloredMapOf(engine, whole[0], whole[1], kind, 1, {region}));
                    const Image actual =
                        tiled.download(coloredMapOf(tiled, large[0], large[1], kind, 1, {region}));
                    // Neighbours on a colour scale are up to three levels apart.
                    QVERIFY(largestDifference(expected, actual) <= 3);
                }
            }
        }
    }

    void aPyramidNeedsNoCodeForTiles() {
        const Image image = test_images::hostile({1013, 611}, {}, 1);
        const auto sumOn = [&](const Engine& engine) {
            const Surface surface = engine.upload(image);
            return detail::Surveyor(engine, surface, surface, {Rect{3, 5, 1003, 599}})
                .totals(PyramidSurvey())
                .sums[0];
        };
        const double whole = sumOn(Engine::cpu());
        QVERIFY(whole > 100 && std::abs(sumOn(withSmallArrays(Engine::cpu())) - whole) < 1e-6);
    }

    void theViewLooksTheSame() {
        FETCH_ENGINE();
        const Engine tiled = withSmallArrays(engine);
        const Image image = test_images::hostile({433, 371}, {}, 1);
        QVERIFY(tiled.needsTiles(image.size()) && !engine.needsTiles(image.size()));
        for (const double zoom : {0.11, 0.4, 0.7, 1.0, 2.5}) {
            const auto view = [&](const Engine& on) {
                const Pane pane{on.upload(image), {-7, -11, 433 * zoom, 371 * zoom}, Rect::of(largest)};
                return on.download(renderView(on, largest, {&pane, 1}));
            };
            QVERIFY(largestDifference(view(engine), view(tiled)) <= 1);
        }
    }
};

QTEST_APPLESS_MAIN(TilesTest)
#include "tiles_test.moc"
