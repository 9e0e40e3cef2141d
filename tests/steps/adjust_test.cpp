// Exposure, white balance, saturation, levels, the channels' curves and changes of space.
#include "engine/trials.h"
#include "plan/plan.h"
#include "support/engines.h"
#include "support/numbers.h"

using namespace trials;
using test_images::dataFormat;
using test_images::numbered;

namespace {

Step named(std::string_view name, const std::vector<double>& values) {
    return makeStep(stepKindNamed(name), values);
}

Step channelCurves() {
    Step step = makeStep(StepKind::Curve, {0, 0.1, 0.5, 0.4, 1, 1});
    step.set("red", NumberRows{{0, 0}, {0.3, 0.5}, {1, 0.9}});
    step.set("blue", NumberRows{{0, 1}, {1, 0}});
    return step;
}

} // namespace

class AdjustTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void eachMatchesItsDefinition() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (const Step& step :
             {named("exposure", {1.3}), named("exposure", {-4}), named("balance", {1.4, 1, 0.6}),
              named("saturation", {0}), named("saturation", {1.6}), named("levels", {0.2, 0.8}),
              named("levels", {0.2, 0.9, 2.2}), named("levels", {1, 0, 0.5}), channelCurves(),
              named("convert", {1}), named("convert", {2}), named("convert", {3})})
            for (int draw = 0; draw < 3; ++draw)
                trials.check({67, 41}, {step});
    }

    void stepsAfterAChangeOfSpaceWorkInIt() {
        FETCH_ENGINE();
        Trials trials(engine);
        const Step curve = makeStep(StepKind::Curve, {0, 0.05, 0.4, 0.5, 1, 1});
        const std::vector steps{curve,
                                named("convert", {2}),
                                named("saturation", {0.7}),
                                curve,
                                makeStep(StepKind::Blur, {1}),
                                named("convert", {3}),
                                named("levels", {0.1, 0.9})};
        for (const Light light : {Light::Linear, Light::Encoded})
            for (const Depth depth : depths)
                trials.check(test_images::hostile({50, 30}, {.depth = depth}, 3), steps, {.light = light});
        QVERIFY(engine.process(test_images::hostile({5, 3}, {}, 3), steps).format().space.curve ==
                TransferCurve::rec709());
    }

    void theyShareOnePass() {
        const std::vector steps{named("exposure", {1}),   named("balance", {1, 1, 2}),
                                named("saturation", {2}), named("levels", {0.1, 1}),
                                channelCurves(),          named("convert", {2})};
        QCOMPARE(detail::makePlan({8, 8}, {}, {}, steps, {}).passes.size(), 1U);
    }

    void theLongestProgramFits() {
        FETCH_ENGINE();
        std::vector<Step> steps{named("convert", {1})};
        for (int i = 0; i < 4; ++i)
            steps.insert(steps.end(), {test_images::tableStep(9, 5),
                                       i < 3 ? named("exposure", {-0.1}) : named("convert", {0})});
        Trials(engine).check(test_images::hostile({30, 20}, {}, 5), steps, {.light = Light::Encoded});
    }

    void aGreyBecomesColourOnlyWhereItMust() {
        FETCH_ENGINE();
        const Image grey =
            numbered({4, 4}, {.hasAlpha = false, .channels = 1}, [](int, int, int) { return 188; });
        QCOMPARE(engine.process(grey, std::array{named("saturation", {2}), named("convert", {1})})
                     .format()
                     .channels,
                 1);
        const Image warm = engine.process(grey, std::array{named("balance", {1, 1, 0})});
        QVERIFY(warm.number(0, 0, 0) == 188 && warm.number(0, 0, 2) == 0);
    }

    void levelsTakeDatasOwnNumbersAndDataHasNoSpace() {
        FETCH_ENGINE();
        const Image depths =
            numbered({4, 1}, dataFormat(Depth::F32), [](int x, int, int) { return 900 + 100 * x; });
        const Image result = engine.process(depths, std::array{named("levels", {1000, 1400, 0.5})});
        QCOMPARE(result.number(0, 0, 0), 0);
        QCOMPARE_LT(std::abs(result.number(3, 0, 0) - 0.25), 1e-5);
        QVERIFY_THROWS_EXCEPTION(Error, engine.process(depths, std::array{named("convert", {1})}));
        QVERIFY_THROWS_EXCEPTION(Error, validate(named("levels", {0.5, 0.5})));
    }
};

QTEST_APPLESS_MAIN(AdjustTest)
#include "adjust_test.moc"
