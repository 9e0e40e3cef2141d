#include "engine/trials.h"
#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/reference_steps.h"

using namespace trials;

namespace {

reference::Pixel medianAt(const reference::Picture& source, const Step& step, int x, int y) {
    const int radius = int(step.number("radius"));
    std::array<std::vector<double>, 4> values;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const int column = reference::edgePixel(x + dx, source.size.width, step.edge);
            const int row = reference::edgePixel(y + dy, source.size.height, step.edge);
            const reference::Pixel pixel =
                column < 0 || row < 0 ? reference::Pixel{} : source.at(column, row);
            for (int c = 0; c < 4; ++c)
                values[c].push_back(pixel[c]);
        }
    }
    reference::Pixel median{};
    for (int c = 0; c < 4; ++c) {
        std::ranges::sort(values[c]);
        median[c] = values[c][values[c].size() / 2];
    }
    return median;
}

Step median(double radius, Edge edge = Edge::Clamp) {
    return with(makeStep(stepKindNamed("median"), {radius}), Filter::Lanczos, edge);
}

} // namespace

class MedianTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }
    void initTestCase() { reference::define("median", medianAt); }

    void matchesItsDefinition() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Edge edge : edges)
            for (const int radius : {0, 1, 3})
                trials.check({37, 22}, {median(radius, edge)});
        trials.check({4, 3}, {median(50, Edge::Mirror)});
        trials.check({37, 22}, {makeStep(StepKind::Flip), median(2), makeStep(StepKind::Blur, {1})});
    }

    void isExactOnOpaqueImages() {
        FETCH_ENGINE();
        for (const Depth depth : depths) {
            const Image source = test_images::hostile({31, 17}, {.depth = depth, .hasAlpha = false}, 3);
            const reference::Picture stored = reference::decode(source, Light::Encoded);
            const Image expected = test_images::painted(source.size(), source.format(), [&](int x, int y) {
                return medianAt(stored, median(2), x, y);
            });
            QVERIFY(test_images::samePixels(engine.process(source, std::array{median(2)}), expected));
        }
    }

    void takesOneChannelOfData() {
        FETCH_ENGINE();
        std::array<std::int16_t, 5> numbers{-300, 7, -9999, 20, 5};
        const Image source =
            Image::wrap(numbers.data(), {5, 1},
                        {.depth = Depth::I16, .channels = 1, .meaning = SampleMeaning::Data}, sizeof numbers);
        const Image result = engine.process(source, std::array{median(1)});
        QVERIFY(
            std::ranges::equal(std::span(result.row<std::int16_t>(0), 5), std::array{-300, -300, 7, 5, 5}));
    }

    void givesTheSameInTiles() {
        FETCH_ENGINE();
        const Image source = test_images::hostile({150, 90}, {}, 5);
        for (const Edge edge : edges) {
            const std::array steps{median(2, edge)};
            QVERIFY(test_images::samePixels(detail::withTiles(engine, {64, 48}).process(source, steps),
                                            engine.process(source, steps)));
        }
    }
};

QTEST_APPLESS_MAIN(MedianTest)
#include "median_test.moc"
