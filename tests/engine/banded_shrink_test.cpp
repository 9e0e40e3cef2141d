#include "engine/trials.h"

#include <texel/banded_shrink.h>
#include <texel/error.h>
#include <texel/parallel.h>

using namespace trials;

namespace {

/// Bands of 37 rows or columns, from all threads.
Image inBands(const Image& source, bool areColumns, bool isBackwards, const std::vector<Step>& steps,
              const RunOptions& options = {}) {
    constexpr int thickness = 37;
    BandedShrink shrink({source.size(), source.format(), areColumns}, steps, options);
    const int count = ((areColumns ? source.width() : source.height()) + thickness - 1) / thickness;
    parallelFor(count, [&](int index, int) {
        const int start = thickness * (isBackwards ? count - 1 - index : index);
        shrink.add(source.part(
            intersection(Rect::of(source.size()), areColumns ? Rect{start, 0, thickness, source.height()}
                                                             : Rect{0, start, source.width(), thickness})));
    });
    return shrink.finish();
}

Step resize(double width, double height = 0) {
    return makeStep(StepKind::Resize, {width, height});
}

} // namespace

class BandedShrinkTest : public QObject {
    Q_OBJECT

    const Image source_ = test_images::hostile({2403, 2101}, {}, 4);

    /// Floats show a sum that was taken in another order.
    void verifyAsWhole(const std::vector<Step>& steps) {
        for (const RunOptions& options :
             {RunOptions{.depth = Depth::F32}, RunOptions{.light = Light::Encoded}}) {
            const Image expected = Engine::cpu().process(source_, steps, options);
            for (const bool areColumns : {false, true}) {
                const Image result = inBands(source_, areColumns, options.depth.has_value(), steps, options);
                QVERIFY(result.format() == expected.format() && result.origin() == expected.origin());
                QVERIFY2(test_images::samePixels(result, expected), toString(result.size()).c_str());
            }
        }
    }

private slots:
    void equalsTheWholeRunAtAnyRatio() {
        for (const Step& step :
             {resize(1001), resize(333), resize(120), resize(71), resize(1300, 90), resize(90, 2101)})
            verifyAsWhole({step});
    }

    void equalsItWithEachFilterAndEdge() {
        for (const Filter filter : filters)
            for (const Edge edge : {Edge::Clamp, Edge::Mirror, Edge::Transparent})
                verifyAsWhole({with(resize(edge == Edge::Mirror ? 700 : 201), filter, edge)});
    }

    void laterStepsGetUnroundedPixels() {
        const Image second = test_images::hostile({200, 150}, {}, 1);
        verifyAsWhole({resize(200), makeStep(StepKind::Sharpen, {6, 1}), makeStep(StepKind::Rotate, {10})});
        verifyAsWhole({resize(200, 150), test_images::withImage(StepKind::Add, second)});
        verifyAsWhole({resize(300), makeStep(StepKind::Crop, {101, 77, 31, 45})});
    }

    void leavesOtherWorkAlone() {
        const BandedSource source{source_.size(), source_.format()};
        for (const std::vector<Step>& steps :
             std::vector<std::vector<Step>>{{},
                                            {resize(2000)},
                                            {makeStep(StepKind::Blur, {30})},
                                            {makeStep(StepKind::Gain, {2}), resize(100)},
                                            {with(resize(600), Filter::Lanczos, Edge::Wrap)}}) {
            QVERIFY(!BandedShrink::suits(source, steps));
            QVERIFY_THROWS_EXCEPTION(Error, BandedShrink(source, steps));
        }
        QVERIFY(
            !BandedShrink::suits({source.size, {.meaning = SampleMeaning::Data}}, std::array{resize(100)}));
    }

    void aMissingBandIsAnError() {
        BandedShrink shrink({source_.size(), source_.format()}, std::array{resize(100)});
        shrink.add(source_.part({0, 1, source_.width(), source_.height() - 1}));
        QVERIFY_THROWS_EXCEPTION(Error, shrink.finish());
    }
};

QTEST_APPLESS_MAIN(BandedShrinkTest)
#include "banded_shrink_test.moc"
