// Whatever is in the tables of steps and metrics must reach the flags, the help, recipes, reports and the
// window.
#include "app/driver.h"
#include "app/program.h"
#include "io/recipes/step_text.h"
#include "support/numbers.h"
#include "ui/steps/step_card.h"

#include <texel/error.h>

using namespace texel;
using namespace texelview;

/// Large enough for every metric.
constexpr Size size{180, 176};

class CatalogsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        // Of few colours, so that they are classes too.
        std::mt19937 random(1);
        for (const char* name : {"a.png", "b.png"})
            files_.add(name, test_images::numbered(size, {.hasAlpha = false}, [&](int, int, int channel) {
                           return channel == 3 ? 255 : 20 + random() % 2 * 200;
                       }));
        files_.add("t.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
        help_ = Run(files_, "--help").output;
    }

    void everyStepIsEverywhere() {
        Driver user(onCpu);
        QVERIFY(user.open({files_.filePath("a.png")}));
        for (const StepInfo& info : stepCatalog()) {
            // It needs a GPU, and tests/kernels has the same for it.
            if (info.has(ParameterType::KernelFile))
                continue;
            const QString name = io::text(info.name);
            Step step = stepToStartWith(info.kind, size);
            if (info.needsFile())
                step.setFile(
                    files_.filePath(info.syntax == Syntax::TableFile ? "t.cube" : "b.png").toStdString());
            io::loadStepFile(step);
            const QString output = name + (resultFormat(size, {}, {&step, 1}).isData() ? ".npy" : ".png");
            QStringList words{"process", "a.png", "-o", output, "--save-recipe", name + ".json", "--" + name};
            if (info.syntax != Syntax::None)
                words << io::stepArgument(step);
            QCOMPARE(Run(files_, words).outcome(), "0");
            QVERIFY(help_.contains("\n  --" + name + ' '));
            QVERIFY(io::readRecipe(files_.filePath(name + ".json")).steps == std::vector{step});

            user.steps().set({{step}});
            QVERIFY(user.settle() && user.find<QAction>("add-" + name) &&
                    user.window.findChild<StepCard*>()->kind() == info.kind);
            const Image shown = Engine::cpu().download(user.workspace().images.current()->result().surface);
            QVERIFY2(test_images::samePixels(shown, files_.image(output)), qPrintable(name));
        }
    }

    void everyMetricIsEverywhere() {
        const QJsonObject plain = Run(files_, "compare a.png b.png --json").json();
        const QJsonObject all =
            Run(files_, "compare a.png b.png --json --metrics ALL --csv t.csv --report r.html").json();
        Driver user(onCpu);
        QVERIFY(user.open({files_.filePath("a.png"), files_.filePath("b.png")}));
        const Engine engine = Engine::cpu();
        Measurer measurer(engine, engine.upload(files_.image("a.png")), engine.upload(files_.image("b.png")));
        for (const MetricInfo& metric : metricCatalog()) {
            const QString key = io::text(metric.key);
            const double value = measurer.value(metric.key).value_or(NAN);
            QCOMPARE(all[key].toDouble(), value);
            QCOMPARE(plain.contains(key), metric.isStandard);
            QVERIFY(help_.contains("\n  " + key + ' ') &&
                    files_.bytes("t.csv").contains((',' + key + ',').toUtf8()));
            QVERIFY(files_.bytes("r.html").contains(("<th>" + labelOf(metric) + "</th>").toUtf8()));
            const auto statusWith = [&](const char* relation) {
                return Run(files_, {"compare", "a.png", "b.png", "--require",
                                    key + relation + io::numberText(value + 0.5)})
                    .status;
            };
            QVERIFY(statusWith(" <= ") == 0 && statusWith(">=") == 1);

            const auto* figure = user.find<QLabel>(labelOf(metric));
            QCOMPARE(figure->isVisible(), metric.isStandard);
            if (!metric.isStandard)
                user.trigger("measure-" + key);
            QVERIFY(user.settle() && figure->isVisible());

            const QString number = figure->text().section(' ', 0, 0);
            QCOMPARE(number, QString::number(value, 'f', int(number.section('.', 1).size())));
            QVERIFY2(std::abs(number.toDouble() / value - 1) < 0.02, qPrintable(number));
        }
        QVERIFY(
            Run(files_, "compare a.png b.png --metrics psnr,nope").refused("\"nope\" is not one of psnr"));
        QVERIFY(Run(files_, "compare a.png b.png --require psnr=3").refused("KEY>=X"));
    }

private:
    Files files_;
    QString help_;
};

TEXELVIEW_WINDOW_TEST_MAIN(CatalogsTest)
#include "catalogs_test.moc"
