// Kernels, formulas and the spectrum, from the command line and from their cards.
#include "app/driver.h"
#include "app/files.h"
#include "app/program.h"
#include "io/recipes/kernel_text.h"
#include "io/recipes/recipe.h"
#include "io/recipes/step_text.h"

#include <QClipboard>
#include <QPlainTextEdit>
#include <QSlider>
#include <QTableWidget>

#include <numbers>

using namespace texel;
using namespace texelview;
using test_images::samePixels;

class TypedStepsTest : public QObject {
    Q_OBJECT

private slots:
    void aKernelFileIsReadAsPeopleSaveIt() {
        const Files files;
        files.add("in.png", opaqueNoise({20, 14}));
        QCOMPARE(Run(files, "process in.png -o typed.png --kernel 1,2,0;-1,4,1;0,0,1/8").outcome(), "0");
        for (const char* text :
             {"0.125,0.25,0\n-0.125,0.5,0.125\n0,0,0.125", "\ufeff1;2;0\r\n\r\n-1;4;1\r\n0;0;1\r\n/8\r\n",
              "0,125;0,25;0\r-0,125;0,5;0,125\r0;0;0,125\r;;\r",
              "0,125\t0,25\t0\n−0,125\t0,5\t0,125\n0\t0\t0,125\n",
              "# a comment\n  1   2   0 \n -1   4   1\n  0   0   1\n / 8",
              "[[1, 2, 0], [-1, 4, 1], [0, 0, 1]] / 8", "[[1, 2, 0],\n [-1, 4, 1],\n [0, 0, 1]] / 8",
              "[1 2 0; -1 4 1; 0 0 1]/8", "1/8,1/4,0,\n-1/8,1/2,1/8,\n0,0,1/8,\n",
              "sep=,\n\"0,125\",\"0,25\",0\n\"-0,125\",\"0,5\",\"0,125\"\n0,0,\"0,125\""}) {
            files.add("3x3.txt", QByteArray(text));
            QCOMPARE(Run(files, "process in.png -o read.png --overwrite --kernel 3x3.txt").outcome(), "0");
            QVERIFY2(samePixels(files.image("read.png"), files.image("typed.png")), text);
        }
    }

    void whatIsWrongIsNamedWithItsPlace() {
        const Files files;
        files.add("in.png", opaqueNoise({20, 14}));
        files.add("ragged.txt", QByteArray("1 2 1\n\n2 4\n1 2 1"));
        files.add("gap.csv", QByteArray("1,2,1\n2,,2\n1,2,1"));
        for (const auto& [steps, cause] : {std::pair{"--kernel ragged.txt", "ragged.txt: line 3 has 2"},
                                           {"--kernel gap.csv", "line 2: a cell is empty"},
                                           {"--kernel 1,1;1,1", "odd"},
                                           {"--kernel 1,2,1;1,x,1;1,2,1", "row 2"},
                                           {"--kernel 1,2,1/0", "divisor"},
                                           {"--median 51", "0 to 50"},
                                           {"--formula v+*2", "column 3"},
                                           {"--formula v2", "--with"},
                                           {"--params 1", "--formula"}})
            QVERIFY2(Run::inShell(files, QString("set -f; tv process in.png -o out.png ") +
                                             QString(steps).replace(';', "\\;"))
                         .refused(cause),
                     steps);
    }

    void aFormulasOptionsGoBeforeOrAfterIt() {
        const Files files;
        files.add("a.png", grey({4, 4}, 10));
        files.add("b.png", grey({4, 4}, 20));
        for (const char* steps : {"--with b.png --params 2 --formula v+v2*p1 --params 3 --formula v*p1",
                                  "--formula v+v2*p1 --with b.png --params 2 --formula v*p1 --params 3"}) {
            QCOMPARE(
                Run(files,
                    QByteArray("process a.png -o out.png --light encoded --overwrite --save-recipe r.json ") +
                        steps)
                    .outcome(),
                "0");
            QVERIFY2(samePixels(files.image("out.png"), grey({4, 4}, 150)), steps);
        }
        const QString copied =
            io::commandLineFor(io::readRecipe(files.filePath("r.json")), "a.png", {"-o", "again.png"});
        QCOMPARE(Run::inShell(files, "tv" + copied.mid(9)).outcome(), "0");
        QVERIFY(samePixels(files.image("again.png"), grey({4, 4}, 150)));
        QCOMPARE(
            Run(files, "process a.png -o more.png --recipe r.json --params 1.5 --formula v*p1").outcome(),
            "0");
        QVERIFY(samePixels(files.image("more.png"), grey({4, 4}, 225)));
    }

    void aSpectrumIsSavedAsDecibelsAndReadInCycles() {
        const Files files;
        const QString wave = files.add(
            "wave.exr",
            test_images::painted({64, 32}, {.depth = Depth::F32, .hasAlpha = false}, [](int x, int) {
                const double light = 1 + 0.2 * std::cos(std::numbers::pi * x / 4);
                return reference::Pixel{{light, light, light, 1}};
            }));
        QCOMPARE(Run(files, "process wave.exr -o out.npy --spectrum").outcome(), "0");
        QVERIFY(std::abs(files.image("out.npy").number(40, 16, 0) + 20) < 0.01);
        QCOMPARE(Run(files, "process wave.exr -o out.png --spectrum --depth 8").outcome(), "0");
        QCOMPARE(files.image("out.png").number(32, 16, 0), 255);
        QCOMPARE(files.image("out.png").number(0, 0, 0), 0);

        Driver user(onCpu);
        QVERIFY(user.open({wave}));
        user.trigger("add-spectrum");
        QVERIFY(user.settle());
        QCOMPARE(user.scene().panes.at(1).content.values.look.map, ColorMap::Magma);
        QCOMPARE(user.scene().panes.at(0).content.values.look.map, ColorMap::Grey);
        user.workspace().viewModel.setCursor(QPointF(40.5 / 64, 16.5 / 32));
        QTRY_COMPARE(user.text("frequency"), "0.1250, 0.0000 cycles/px");
    }

    void aBadFormulaLeavesTheLastGoodPicture() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 0))}));
        user.trigger("add-formula");
        auto* field = user.find<QPlainTextEdit>("formula");
        const auto slidersShown = [&] {
            return std::ranges::count_if(field->parent()->parent()->findChildren<QSlider*>(),
                                         &QWidget::isVisible);
        };
        QVERIFY(user.settle());
        QCOMPARE(slidersShown(), 0);
        field->selectAll();
        QTest::keyClicks(field, "1 - p3 ) + v");
        QCOMPARE(levelShown(user, 1), 255);
        QCOMPARE(slidersShown(), 1);
        QCOMPARE(field->extraSelections().at(0).cursor.selectionStart(), 7);
        user.trigger("undo");
        QCOMPARE(field->toPlainText(), "v");
        QVERIFY(field->extraSelections().isEmpty());
    }

    void aKernelIsTypedOrPastedIntoItsGrid() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 90))}));
        user.trigger("add-kernel");
        auto* grid = user.find<QTableWidget>("weights");
        for (const char* pasted : {"1\t2\t3\t4\t5\r\n", "1\t2\r\n"}) {
            QApplication::clipboard()->setText(pasted);
            QTest::keySequence(grid, QKeySequence::Paste);
            QCOMPARE(io::stepArgument(user.steps().steps().at(0)), "1,2,3,4,5");
        }
        grid->item(0, 1)->setText("-0,5");
        grid->item(0, 2)->setText("x");
        QCOMPARE(io::stepArgument(user.steps().steps().at(0)), "1,-0.5,3,4,5");
        QCOMPARE(grid->item(0, 2)->text(), "3");
        grid->setFocus();
        QTest::keySequence(grid, Qt::Key_Escape);
        QVERIFY(user.window.view().hasFocus());
    }

    void editsAfterAnUnfinishedFormulaUndoOneByOne() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 0))}));
        user.trigger("add-formula");
        QTest::keyClicks(user.find<QPlainTextEdit>("formula"), "2*");
        user.trigger("add-blur");
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        user.trigger("add-scale");
        user.trigger("undo");
        QCOMPARE(user.steps().steps().size(), 2);
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(TypedStepsTest)
#include "typed_steps_test.moc"
