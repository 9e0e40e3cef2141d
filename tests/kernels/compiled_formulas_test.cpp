#include "engine/trials.h"
#include "kernels/texts.h"
#include "steps/formula/compiled.h"
#include "support/engines.h"
#include "support/needs.h"

#include <texel/pipeline.h>

#include <set>

using namespace trials;

namespace {

/// Between them they have every operation, every source of a value and every number of results.
const std::string everyKind[]{"min(abs(v * p1 - g) * 0.5 + v * v - 0.01, 0.9) * 0.8 + r",
                              "sqrt(v) + exp(-v) * log(1 + v) - log2(2 + g) / 3 + v ^ 2 + exp(2) / 50",
                              "sin(7 * v) * cos(x / w); pow(g, p2) + 2 ^ -b; atan2(y - h / 2, r) % 0.7",
                              "v<g?!r:v<=b; v>.5&&g>=.2||b==0; (v!=v(1,0))*floor(9*v)/round(3+g); max(a,p3)",
                              "mix(v(-8, 3), clamp(v2, 0.1, 0.8), a2(0, 1)) + isnan(v) + (1 - r(1, 1)) / p4"};

Step formula(const std::string& text) {
    Step step = makeStep(stepKindNamed("formula"), {1.2, 0.7, 0.3, 9});
    step.set("expression", text);
    return step;
}

RunResult run(CompileFormulas when, const Surface& source, const Step& step, const RunOptions& options = {}) {
    setKernelSettings({.formulas = when});
    return Pipeline(*engines::cuda(), 0).run(source, {&step, 1}, options);
}

bool haveSameValues(const Surface& first, const Surface& second) {
    const Image a = engines::cuda()->download(first);
    const Image b = engines::cuda()->download(second);
    for (int y = 0; y < a.height(); ++y)
        for (int x = 0; x < a.width(); ++x)
            for (int c = 0; c < a.format().channels; ++c)
                if (const double p = a.number(x, y, c), q = b.number(x, y, c);
                    p != q && !(std::isnan(p) && std::isnan(q)))
                    return false;
    return true;
}

} // namespace

class CompiledFormulasTest : public QObject {
    Q_OBJECT

private slots:
    void everyKindCompilesForEveryLayout() {
        const auto helper = kernels::compilerFor(75);
        NEED(helper, "NVRTC");
        const cuda::SampleLayout layouts[]{{Depth::U8, 4, 1, true, false, false, true, true},
                                           {Depth::U16, 4, 2, true, false, false, true, true},
                                           {Depth::F32, 4, 4, false, false, true, true, true},
                                           {Depth::F16, 2, 2, false, true, true, false, false},
                                           {Depth::I64, 1, 8, false, true, false, false, false}};
        std::set<math::FormulaOp> seen;
        for (std::size_t i = 0; i < 2 * std::size(everyKind); ++i) {
            const detail::FormulaProgram program({formula(everyKind[i / 2]), 8}, {64, 64});
            for (const math::FormulaInstruction& instruction : program.instructions)
                seen.insert(instruction.op);
            const cuda::SampleLayout& layout = layouts[i % std::size(layouts)];
            const cuda::FormulaImage image{{layout}, !layout.isData,           i % 3 == 0, i % 4 == 0,
                                           {},       layout.depth == Depth::U8};
            const cuda::Formula arguments{.images = {image, image},
                                          .edge = edges[i % edges.size()],
                                          .writesUsually = layout.hasOwnKernels};
            const cuda::Band band{{layout}, {layout}};
            helper->startCompiling(
                detail::compilationOf(detail::writeKernel(program, band, arguments).value().text));
            const jit::Compiled compiled = helper->compiled();
            QCOMPARE(QString::fromStdString(compiled.log), "");
            QVERIFY(!compiled.code.empty());
        }
        QCOMPARE(int(seen.size()), int(math::FormulaOp::Mix) + 1);
    }

    void aSliderCompilesNothing() {
        const auto textOf = [](double p1) {
            Step step = formula("v * p1 + 0.5 * p2");
            step.set("p1", p1);
            return detail::writeKernel(detail::FormulaProgram({step, 0}, {8, 8}), {}, {}).value().text;
        };
        QCOMPARE(textOf(0.5), textOf(0.7));
    }

    void bothWaysGiveTheSameValues() {
        NEED_GPU(engines::cuda());
        const Engine& engine = *engines::cuda();
        const Format formats[]{{.hasAlpha = false},
                               {},
                               {.depth = Depth::U16},
                               {.depth = Depth::F32},
                               {.depth = Depth::F32, .premultiplied = true},
                               {.depth = Depth::F32, .meaning = SampleMeaning::Data}};
        Trials trials(engine);
        for (const std::string& text : everyKind) {
            for (const Format& format : formats) {
                const Surface source = engine.upload(test_images::hostile({203, 61}, format, 3));
                Step step = formula(text);
                step.edge = trials.pick(edges);
                step.image = std::make_shared<const SecondImage>(
                    test_images::hostile(source.size(), {.depth = trials.pick(depths)}, 4));
                const RunOptions options{
                    trials.pick(std::array{Light::Linear, Light::Linear, Light::Encoded}),
                    trials.pick(std::array{format.depth, format.depth, Depth::F32, Depth::F16})};
                const RunResult compiled = run(CompileFormulas::AtOnce, source, step, options);
                QCOMPARE(compiled.kernels.size(), 1);
                QVERIFY2(haveSameValues(compiled.surface,
                                        run(CompileFormulas::Never, source, step, options).surface),
                         qPrintable(QString("%1, format %2").arg(text.c_str()).arg(&format - formats)));
            }
        }
    }

    void theKernelTakesOverByItself() {
        NEED_GPU(engines::cuda());
        const Surface source = engines::cuda()->upload(test_images::photoLike({800, 600}, {}));
        const Step step = formula("1 - v * p1");
        const RunResult first = run(CompileFormulas::WhenReady, source, step);
        QVERIFY(first.kernels.empty());
        QTRY_VERIFY_WITH_TIMEOUT(!run(CompileFormulas::WhenReady, source, step).kernels.empty(), 60000);
        QVERIFY(haveSameValues(run(CompileFormulas::WhenReady, source, step).surface, first.surface));
    }
};

QTEST_GUILESS_MAIN(CompiledFormulasTest)
#include "compiled_formulas_test.moc"
