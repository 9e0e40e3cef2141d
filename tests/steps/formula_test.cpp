#include "engine/trials.h"
#include "plan/tiled_queue.h"
#include "support/engines.h"
#include "support/reference_filters.h"

#include <texel/formula.h>

using namespace trials;

namespace {

Step formula(const std::string& text, const std::vector<double>& sliders = {}, Edge edge = Edge::Clamp) {
    Step step = with(makeStep(stepKindNamed("formula"), sliders), Filter::Lanczos, edge);
    step.set("expression", text);
    return step;
}

Image numbers(std::vector<float> values, int channels = 1) {
    const Format format{.depth = Depth::F32, .channels = channels, .meaning = SampleMeaning::Data};
    return Image::wrap(values.data(), {int(values.size()) / channels, 1}, format,
                       values.size() * sizeof(float))
        .clone();
}

/// A random expression, as text and as its value where v is 0.75.
std::pair<std::string, double> anyExpression(Trials& trials, int depth) {
    if (depth == 0)
        return trials.pick(std::array<std::pair<std::string, double>, 4>{
            {{"v", 0.75}, {"0.5", 0.5}, {"p2", -2}, {"v(1,0)", 0.75}}});
    const auto part = [&] { return anyExpression(trials, int(trials.between(0, depth - 0.01))); };
    const auto [a, x] = anyExpression(trials, depth - 1);
    const auto [b, y] = part();
    const auto [c, z] = part();
    return trials.pick(std::array<std::pair<std::string, double>, 8>{
        {{'(' + a + '+' + b + ')', x + y},
         {'(' + b + '-' + a + ')', y - x},
         {'(' + a + '-' + b + ')', x - y},
         {'(' + b + '/' + "(2+abs(" + a + ")))", y / (2 + std::abs(x))},
         {"min(" + b + ',' + a + ')', std::min(x, y)},
         {"mix(" + c + ',' + a + ",sin(" + b + "))", std::lerp(z, x, std::sin(y))},
         {'(' + b + ">0.123?" + a + ':' + c + ')', y > 0.123 ? x : z},
         {"(-" + a + ')', -x}}});
}

} // namespace

class FormulaTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void everyOperationHasItsValue() {
        FETCH_ENGINE();
        const std::pair<const char*, double> cases[]{{"1+2*3", 7},
                                                     {"-2^2", -4},
                                                     {"2^3^2", 512},
                                                     {"2^-1", 0.5},
                                                     {"7%3", 1},
                                                     {"-1%3", 2},
                                                     {"8/4/2", 1},
                                                     {"1<2==1", 1},
                                                     {"1||0&&0", 1},
                                                     {"!v", 0},
                                                     {"-!-!v", -1},
                                                     {"!!!v", 0},
                                                     {"-+-v", 3},
                                                     {"0?1:0?2:3", 3},
                                                     {"v>=3", 1},
                                                     {"v!=3", 0},
                                                     {"v<=2", 0},
                                                     {"clamp(v,0,2)", 2},
                                                     {"mix(2,4,.25)", 2.5},
                                                     {"floor(-.5)", -1},
                                                     {"round(2.6)", 3},
                                                     {"sqrt(v*3)", 3},
                                                     {"log(exp(2))", 2},
                                                     {"log2(8)", 3},
                                                     {"pow(-2,3)", -8},
                                                     {"cos(pi)", -1},
                                                     {"atan2(1,1)*4/pi", 1},
                                                     {"max(v,1e1)", 10},
                                                     {"x+10*w+100*h+y", 131},
                                                     {"v(-1,0)+v(8,8)", 6},
                                                     {"p1+p4", 5},
                                                     {"isnan(v)", 0}};
        for (const auto& [text, expected] : cases) {
            const Image result = engine.process(numbers({1, 3, 5}), std::array{formula(text, {1, 2, 3, 4})});
            QVERIFY2(std::abs(result.number(1, 0, 0) - expected) < 1e-5 * std::max(1.0, std::abs(expected)),
                     text);
        }
    }

    void anyTreeHasItsValue() {
        FETCH_ENGINE();
        Trials trials(engine);
        for (int trial = 0; trial < 300; ++trial) {
            const auto [text, expected] = anyExpression(trials, 1 + trial % 6);
            const Image result =
                engine.process(numbers({0.75, 0.75, 0.75, 0.75}, 4), std::array{formula(text, {0, -2})});
            for (int c = 0; c < 4; ++c)
                QVERIFY2(std::abs(result.number(0, 0, c) - expected) < 1e-3, text.c_str());
        }
    }

    void readsNeighboursUnderEveryEdgeRule() {
        FETCH_ENGINE();
        reference::define(
            "formula", reference::formulaDefinition([](const reference::Reader& at, int c, int x, int y) {
                return 0.5 * at(c, -8, 3) + 0.25 * at(1, 1, 0) * at(3, 0, -1) + x / 1500.0 + y / 230.0;
            }));
        for (const Engine& on : {engine, detail::withTiles(engine, {64, 48})}) {
            Trials trials(on);
            for (const Edge edge : edges)
                for (const Depth depth : depths)
                    trials.check(test_images::hostile({150, 23}, {depth}, 2),
                                 {formula("0.5*v(-8,3) + 0.25*g(1,0)*a(0,-1) + (x/w + y/h)/10", {}, edge)});
        }
    }

    void equalLevelsAreEqualWhereverTheyAreRead() {
        FETCH_ENGINE();
        const Image source = test_images::painted({256, 2}, {}, [](int x, int) {
            return reference::Pixel{{x / 255.0, x / 255.0, x / 255.0, 1}};
        });
        Step step = formula("v == v(0, 1) && v == v2");
        step.image = std::make_shared<const SecondImage>(source);
        QVERIFY(test_images::samePixels(engine.process(source, {&step, 1}),
                                        test_images::flat({256, 2}, {{1, 1, 1, 1}})));
    }

    void givesEachChannelItsExpression() {
        FETCH_ENGINE();
        const Image source = test_images::flat({3, 2}, {{0.2, 0.4, 0.6, 1}});
        Step step = formula("b; g2; r; 0.4");
        step.image =
            std::make_shared<const SecondImage>(test_images::flat({3, 2}, {{0, 0.8, 0, 0.5}}, Depth::U16));
        QVERIFY(test_images::samePixels(engine.process(source, {&step, 1}),
                                        test_images::flat({3, 2}, {{0.6, 0.8, 0.2, 0.4}})));
    }

    void seesAndMakesNonFiniteValues() {
        FETCH_ENGINE();
        const Image source = numbers({NAN, INFINITY, -1});
        const Image found = engine.process(source, std::array{formula("isnan(v) ? 7 : v > 1e38")});
        QVERIFY(std::ranges::equal(std::span(found.row<float>(0), 3), std::array{7, 1, 0}));
        const Image made = engine.process(source, std::array{formula("sqrt(v)")});
        QVERIFY(std::isnan(made.number(2, 0, 0)) && std::isinf(made.number(1, 0, 0)));
    }

    void anErrorNamesItsColumn() {
        const std::pair<std::string, int> cases[]{{"", 1},
                                                  {"v +", 4},
                                                  {"v + foo", 5},
                                                  {"(v", 3},
                                                  {"min(v)", 6},
                                                  {"v(9,0)", 3},
                                                  {"v(0,x)", 5},
                                                  {"v v", 3},
                                                  {"r;g", 4},
                                                  {"1e99", 1},
                                                  {"v × 2", 3},
                                                  {std::string(65, '(') + 'v', 65},
                                                  {std::string(4097, '1'), 4097}};
        for (const auto& [text, column] : cases) {
            int found = 0;
            try {
                needsOfFormula(text);
            } catch (const FormulaError& error) {
                found = error.column;
            }
            QCOMPARE(found, column);
        }
    }

    void theLongestFormulasRun() {
        FETCH_ENGINE();
        std::string sum = "v";
        while (sum.size() < 4095)
            sum += "+v";
        QCOMPARE(engine.process(numbers({1}), std::array{formula(sum)}).number(0, 0, 0), 2048);
        std::ranges::replace(sum, '+', '^');
        QCOMPARE(engine.process(numbers({1}), std::array{formula(sum)}).number(0, 0, 0), 1);
        QCOMPARE(
            engine.process(numbers({1}), std::array{formula(std::string(4095, '-') + 'v')}).number(0, 0, 0),
            -1);
    }
};

QTEST_APPLESS_MAIN(FormulaTest)
#include "formula_test.moc"
