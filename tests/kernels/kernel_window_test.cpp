// A kernel of the user's own, in the window and on the command line.

#include "app/driver.h"
#include "app/program.h"
#include "io/recipes/kernel_files.h"
#include "kernels/texts.h"
#include "steps/cuda/compiled_kernel.h"
#include "support/engines.h"
#include "support/needs.h"
#include "ui/steps/step_card.h"
#include "ui/widgets/slider_scale.h"

#include <QPlainTextEdit>

using namespace texel;
using namespace texelview;
using kernels::around;

namespace {

QByteArray recipeFor(const QByteArray& file) {
    return R"({"version": 1, "steps": [{"step": "cuda", "file": ")" + file + R"(", "p2": 3}]})";
}

/// As most editors do: under another name first.
void save(const Files& files, const QString& name, const std::string& text) {
    std::filesystem::rename(files.add(name + '~', QByteArray::fromStdString(text)).toStdString(),
                            files.filePath(name).toStdString());
}

Step stepFor(const Path& file) {
    Step step = makeStep("cuda", {{"file", file.bytes()}});
    io::allowKernel(file);
    io::loadStepFile(step);
    return step;
}

std::string textInUse(Driver& user) {
    const auto& source = user.steps().steps().at(0).kernel;
    return source ? source->text : std::string();
}

QString failureInCard(Driver& user) {
    return user.window.findChild<StepCard*>()->findChild<QLabel*>("failure")->text();
}

} // namespace

class KernelWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        setKernelSettings({.isInteractive = true});
        files_.add("a.png", opaqueNoise({120, 90}));
        files_.add("grey.png", grey({40, 30}, 100));
    }

    void aFileRunsItsKernelOnlyWithConsent() {
        save(files_, "sent.cu", around(""));
        files_.add("sent.json", recipeFor("sent.cu"));
        QVERIFY(Run(files_, "process a.png -o no.png --recipe sent.json").refused("--allow-kernels"));
        QVERIFY(Run(files_, "a.png --recipe sent.json --screenshot no.png").refused("--allow-kernels"));
        files_.add(
            "sent.texelview",
            R"({"version": 1, "images": [{"file": "a.png", "steps": [{"step": "cuda", "file": "sent.cu"}]}, {"file": "a.png", "steps": []}],)"
            R"("a": {"image": 2, "result": true}, "b": {"image": 1, "result": true}, "current": 1, "view": {"mode": "side"}})");
        for (const char* line : {"compare sent.texelview", "figure sent.texelview -o says-why.png",
                                 "sent.texelview --screenshot no.png"}) {
            const Run run(files_, line);
            QVERIFY2(run.refused("--allow-kernels"), qPrintable(run.outcome()));
        }
        QVERIFY(!QFile::exists(files_.filePath("no.png")));
        const Run allowed(files_, "process a.png -o yes.png --recipe sent.json --allow-kernels");
        QVERIFY2(engines::cuda() ? allowed.outcome() == "0" : allowed.refused("it needs an NVIDIA GPU"),
                 qPrintable(allowed.outcome()));
    }

    void theWindowAsksBeforeItReadsOne() {
        save(files_, "asked.cu", around(""));
        Driver user(onCpu);
        QVERIFY(user.open({files_.filePath("a.png")}));
        user.window.opener().applyRecipe(files_.add("asked.json", recipeFor("asked.cu")));
        QVERIFY(user.settle());
        QCOMPARE(textInUse(user), "");
        QVERIFY2(failureInCard(user).contains("only once you agree"), qPrintable(failureInCard(user)));
        takeOffer(user);
        QTRY_COMPARE(textInUse(user), around(""));
        QVERIFY(user.settle());
        QVERIFY(!failureInCard(user).contains("agree"));
    }

    void flagsAndRecipesSayTheSame() {
        save(files_, "k, 2.cu", around(""));
        QCOMPARE(Run(files_, {"process", "--edge", "transparent", "--cuda", "k, 2.cu", "--params", "1,-2",
                              "--save-recipe", "own.json"})
                     .outcome(),
                 "0");
        const io::Recipe recipe = io::readRecipe(files_.filePath("own.json"));
        QCOMPARE(io::commandLineFor(recipe, "a.png", {}),
                 "texelview process a.png --edge transparent --params 1,-2,0,0 --cuda '" +
                     files_.filePath("k, 2.cu") + "'");
        QVERIFY(Run(files_, {"process", "a.png", "-o", "no.png", "--cuda", "k, 2.cu", "--backend", "cpu"})
                    .refused("--backend cpu"));
        QVERIFY(Run(files_, {"process", "a.png", "-o", "no.png", "--edge", "wrap", "--cuda", "k, 2.cu"})
                    .refused("clamp or transparent"));
        QVERIFY(Run(files_, "process a.png -o no.png --cuda absent.cu").refused("absent.cu"));
        QVERIFY(Run(files_, "process a.png -o no.png --cuda a.png").refused("no text"));
    }

    void aFileIsTheSameHoweverItWasSaved() {
        const std::string text = "// σ\n" + around("");
        save(files_, "plain.cu", text);
        save(files_, "marked.cu", "\xEF\xBB\xBF" + text);
        QCOMPARE(io::readKernel(files_.filePath("marked.cu")).source->text,
                 io::readKernel(files_.filePath("plain.cu")).source->text);
    }

    void headersAreFoundAsNvccFindsThem() {
        const auto helper = kernels::compilerFor(75);
        NEED(helper, "NVRTC");
        save(files_, "tree/k.cu",
             "#include \"inc/a.cuh\"\n#include \"inc/b.cuh\"\n#include \"b.cuh\"\n" +
                 around("v.x = one + two;"));
        save(files_, "tree/inc/a.cuh", "#pragma once\n#include \"b.cuh\"\n#include \"../inc/a.cuh\"\n");
        save(files_, "tree/inc/b.cuh", "#pragma once\nconstexpr int one = 1;\n");
        save(files_, "tree/b.cuh", "#pragma once\nconstexpr int two = 2;\n");
        const auto kernel =
            detail::compileKernel(*helper, "k.cu", *io::readKernel(files_.filePath("tree/k.cu")).source);
        QCOMPARE(QString::fromStdString(kernel.failure + kernel.log), "");
    }

    void aSaveReachesTheStepAndItsUndo() {
        save(files_, "live.cu", "#include \"parts/own.cuh\"\n" + around(""));
        save(files_, "parts/own.cuh", "// one");
        Driver user(onCpu);
        QVERIFY(user.open({files_.filePath("a.png")}));
        Step step = stepFor(files_.filePath("live.cu"));
        user.steps().add(step);
        step.set("p1", 1.0);
        user.steps().replace(0, step);

        save(files_, "parts/own.cuh", "// two");
        QTRY_COMPARE(user.steps().steps()[0].kernel->headers.at("parts/own.cuh"), "// two");
        files_.add("live.cu", QByteArray::fromStdString(around("// in place")));
        QTRY_COMPARE(textInUse(user), around("// in place"));
        user.steps().undo();
        QCOMPARE(user.steps().steps().at(0).number("p1"), 0);
        QCOMPARE(textInUse(user), around("// in place"));

        QFile::remove(files_.filePath("live.cu"));
        QTRY_VERIFY(user.notices.join(' ').contains("as it last was"));
        save(files_, "live.cu", around("// back"));
        QTRY_COMPARE(textInUse(user), around("// back"));
    }

    void newKernelWritesAnExample() {
        Driver user(onCpu);
        QVERIFY(user.open({files_.filePath("a.png")}));
        Driver::willChoose(files_.filePath("mine.cu"));
        user.trigger("newKernel-gain");
        QVERIFY(user.settle());
        QVERIFY(textInUse(user).find("void filter") != std::string::npos);
        QCOMPARE(files_.bytes("mine.cu").toStdString(), kernels::example("gain"));
        QCOMPARE(user.steps().steps().at(0).number("p1"), 2);
    }

    void aSliderGrowsToHoldWhatIsTyped() {
        SliderScale scale{describe(stepKindNamed("cuda")).parameters[1]};
        scale.bringInReach(30);
        QCOMPARE(scale.parameter.usualRange, (Interval{0, 100}));
        scale.bringInReach(-2);
        QCOMPARE(scale.parameter.usualRange, (Interval{-100, 100}));
    }

    void theWindowOutlivesEveryMistake() {
        NEED_GPU(engines::cuda());
        save(files_, "try.cu", around("v.x = p.y;"));
        Driver user({.settings = {.backend = {BackendKind::Auto}}});
        QVERIFY(user.open({files_.filePath("grey.png")}));
        user.steps().add(stepFor(files_.filePath("try.cu")));
        QVERIFY(user.settle());
        const Document& document = *user.workspace().images.current();
        const auto red = [&] {
            return document.engine().value().download(document.result().surface).number(0, 0, 0);
        };
        const auto isSaved = [&](const std::string& text) {
            save(files_, "try.cu", text);
            return QTest::qWaitFor([&] { return textInUse(user) == text; }) && user.settle();
        };
        QVERIFY(user.find<QWidget>("p1")->isHidden());
        QVERIFY(!user.find<QWidget>("p2")->isHidden());
        QVERIFY2(user.text("kernelCost").contains("× a copy"), qPrintable(user.text("kernelCost")));

        const std::pair<std::string, const char*> mistakes[]{
            {around("v.x = nothing;"), "Line 3: identifier"},
            {kernels::outOfBounds, "out of bounds"},
            {around("surf2Dwrite(v, result, x * 16, y + 1);"), "out of bounds"},
            {kernels::endless, "did not end"}};
        for (const auto& [text, cause] : mistakes) {
            QVERIFY(isSaved(text));
            QVERIFY2(failureInCard(user).contains(cause), qPrintable(failureInCard(user)));
            QCOMPARE(red(), 0);
            QVERIFY(isSaved(around("v.x = 1;")));
            QCOMPARE(red(), 255);
            QVERIFY(isSaved(around("v.x = 0;")));
            QVERIFY(document.engine().value().isCuda());
        }
        QVERIFY(isSaved(around(R"(if (x + y == 0) printf("<b>%d\n", width); else return;)")));
        QCOMPARE(user.find<QPlainTextEdit>("kernelOutput")->toPlainText(), "<b>40");
        QVERIFY(user.text("kernelRemarks").contains("1199 pixels unwritten"));
    }

    void commandsShowWhatItPrints() {
        NEED_GPU(engines::cuda());
        save(files_, "prints.cu", around(R"(if (x + y == 0) printf("p is %.1f\n", p.x);)"));
        for (const char* backend : {"auto", "cuda"}) {
            const Run run(files_, {"compare", "a.png", "a.png", "--json", "--cuda", "prints.cu", "--params",
                                   "2", "--backend", backend});
            QVERIFY2(run.errors.startsWith("p is 2.0\n"), qPrintable(run.outcome()));
            QCOMPARE(run.json()["differing_pixels"], 0);
        }
    }

private:
    Files files_;
};

TEXELVIEW_WINDOW_TEST_MAIN(KernelWindowTest)
#include "kernel_window_test.moc"
