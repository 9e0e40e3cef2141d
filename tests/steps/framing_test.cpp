// The steps whose size follows from the image's own: fit, crop-ratio and straighten.
#include "engine/trials.h"
#include "support/engines.h"

#include <numbers>

using namespace trials;

namespace {

Size sizeAfter(Size size, std::string_view name, const std::vector<double>& values) {
    return resultSize(size, std::array{makeStep(stepKindNamed(name), values)});
}

Step middleOf(Size whole, Size part) {
    const Point corner{(whole.width - part.width) / 2, (whole.height - part.height) / 2};
    return makeStep(StepKind::Crop,
                    {double(part.width), double(part.height), double(corner.x), double(corner.y)});
}

} // namespace

class FramingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void fitShrinksAndNeverEnlarges() {
        FETCH_ENGINE();
        QVERIFY(sizeAfter({6000, 4000}, "fit", {2048, 2048}) == (Size{2048, 1365}));
        QVERIFY(sizeAfter({4000, 6000}, "fit", {2048, 2048}) == (Size{1365, 2048}));
        QVERIFY(sizeAfter({600, 400}, "fit", {2048, 2048}) == (Size{600, 400}));
        QVERIFY(sizeAfter({9000, 2}, "fit", {30, 0}) == (Size{30, 1}));
        const Image source = test_images::hostile({90, 60}, {}, 1);
        const Image result = engine.process(source, std::array{makeStep(stepKindNamed("fit"), {40, 40})});
        QCOMPARE_LE(reference::judge(result, source, std::array{makeStep(StepKind::Resize, {40, 27})}).error,
                    1);
    }

    void cropRatioKeepsTheLargestMiddle() {
        FETCH_ENGINE();
        QVERIFY(sizeAfter({400, 300}, "crop-ratio", {3, 2}) == (Size{400, 267}));
        QVERIFY(sizeAfter({300, 400}, "crop-ratio", {3, 2}) == (Size{300, 200}));
        QVERIFY(sizeAfter({300, 400}, "crop-ratio", {3, 2, 1}) == (Size{267, 400}));
        QVERIFY(sizeAfter({5, 5}, "crop-ratio", {1000, 1}) == (Size{5, 1}));
        const Image source = test_images::hostile({91, 60}, {}, 1);
        QVERIFY(test_images::samePixels(
            engine.process(source, std::array{makeStep(stepKindNamed("crop-ratio"), {1, 1})}),
            engine.process(source, std::array{middleOf({91, 60}, {60, 60})})));
    }

    void straightenIsTheLargestCropOfARotationWithNoEmptyCorner() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (int draw = 0; draw < 40; ++draw) {
            const Size size{int(trials.between(20, 120)), int(trials.between(20, 120))};
            const double degrees = draw < 4 ? 90.0 * draw : trials.between(-50, 50);
            const Image source = test_images::hostile(size, {.hasAlpha = false}, draw);
            const Image result =
                engine.process(source, std::array{makeStep(stepKindNamed("straighten"), {degrees})});
            QVERIFY(!result.format().mayBeTransparent());

            const Step rotate = with(makeStep(StepKind::Rotate, {degrees}), Filter::Bicubic, Edge::Clamp);
            QCOMPARE_LE(
                reference::judge(result, source,
                                 std::array{rotate, middleOf(resultSize(size, {&rotate, 1}), result.size())})
                    .error,
                1);
            const auto fits = [&](int more) {
                const double c = std::abs(std::cos(degrees * std::numbers::pi / 180));
                const double s = std::abs(std::sin(degrees * std::numbers::pi / 180));
                const int width = result.width() + more;
                const int height = result.height() + more;
                return width * c + height * s <= size.width + 1e-4 &&
                       width * s + height * c <= size.height + 1e-4;
            };
            QVERIFY(fits(0) && !fits(2));
        }
    }

    void straightenNeedsNoRoomForTheWholeCanvas() {
        FETCH_ENGINE();
        const Step straighten = makeStep(stepKindNamed("straighten"), {20});
        const Image result =
            engine.process(test_images::flat({80000, 20}, {{0.2, 0.2, 0.2, 1}}), {&straighten, 1});
        QCOMPARE(result.height(), 1);
        QCOMPARE(result.number(result.width() / 2, 0, 0), 51);
    }
};

QTEST_APPLESS_MAIN(FramingTest)
#include "framing_test.moc"
