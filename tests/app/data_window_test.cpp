// Depth maps, stacks and renders in the window.
#include "app/every_display.h"
#include "io/handmade_files.h"
#include "io/layered_exr.h"
#include "support/numbers.h"
#include "ui/widgets/plot.h"

#include <QClipboard>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QSlider>
#include <QToolButton>
#include <QTreeWidget>

using namespace texel;
using namespace texelview;
using namespace test_images;

namespace {

/// From 100 at the left to 610 at the right.
Image depthRamp() {
    return numbered({256, 64}, dataFormat(Depth::F32), [](int x, int, int) { return 100 + 2 * x; });
}

QList<int> levelsAt(Driver& user, const QList<int>& columns) {
    QList<int> levels;
    for (const int x : columns)
        levels << qGreen(user.colorAt(0, {x + 0.5, 8.5}));
    return levels;
}

} // namespace

class DataWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDisplayRows(); }

    void depthIsReadableAtOnceAndItsRangeCanBeSet() {
        START_WINDOW();
        QVERIFY(user.open({files.add("depth.npy", depthRamp())}));
        user.press(Qt::Key_0);
        QCOMPARE(levelsAt(user, {0, 100, 255}), (QList{0, 100, 255}));
        QCOMPARE(user.find<QLineEdit>("range00")->text() + ' ' + user.find<QLineEdit>("range01")->text(),
                 "100 610");
        QVERIFY(user.text("statusImage").contains("float32"));

        type(user.find<QLineEdit>("range01"), "202");
        QCOMPARE(levelsAt(user, {0, 20, 51}), (QList{0, 100, 255}));

        auto* plot = user.find<Plot>("histogram");
        Driver::drag(plot, {plot->xOf(400), 40}, {plot->xOf(500), 40});
        QCOMPARE(levelsAt(user, {145, 205}), (QList{0, 255}));

        user.trigger("autoRange");
        user.trigger("colormap-viridis");
        QCOMPARE(user.colorAt(0, {0.5, 8.5}), qRgb(68, 1, 84));
        QVERIFY(samePixels(user.workspace().images.current()->image().pixels(), depthRamp()));
    }

    void plotsHaveTrueValuesAndCopyAsCsv() {
        START_WINDOW();
        QVERIFY(user.open({files.add("depth.npy", depthRamp())}));
        user.workspace().viewModel.set(&ViewState::line, QLineF(0.5, 3.5, 10.5, 3.5));
        QVERIFY(user.settle());
        user.find<QToolButton>("profileCsv")->click();
        const QStringList lines = QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
        QCOMPARE((QStringList{lines.value(1), lines.value(6), lines.last()}),
                 (QStringList{"0,100", "5,110", "10,120"}));
        QCOMPARE(user.find<Plot>("histogram")->shown().series.at(0).values, std::vector<double>(256, 64));
    }

    void aNoisyRenderIsDebuggedLayerByLayer() {
        START_WINDOW();
        QVERIFY(user.open({writeLayeredExr(files.filePath("render.exr"), {"R", "G", "B", "Z", "diffuse.R"},
                                           [](const QString& channel, int x, int y) {
                                               if (channel == "Z")
                                                   return float(10 + x);
                                               return x == 30 && y == 9                     ? 5000.0F
                                                      : x == 4 && y == 20 && channel == "G" ? NAN
                                                                                            : 0.25F;
                                           })}));
        QTRY_COMPARE(user.text("most0") + ' ' + user.text("nan1"), "5000 1");
        const auto placeFoundBy = [&](const char* button) {
            user.find<QToolButton>(button)->click();
            return user.settle() ? user.workspace().viewModel.state().marker : std::nullopt;
        };
        QVERIFY(placeFoundBy("find-nan") == (Point{4, 20}));
        QVERIFY(placeFoundBy("find-brightest") == (Point{30, 9}));
        QCOMPARE(user.text("value00"), "5000");
        QCOMPARE(user.find<QTreeWidget>("metadataList")->findItems("<b>path tracer</b>", {}, 1).size(), 1);

        auto* layers = user.find<QListWidget>("layers");
        QCOMPARE(layers->count(), 3);
        layers->setCurrentItem(layers->findItems("Z", {}).value(0));
        user.trigger("fit");
        QVERIFY(user.settle());
        QCOMPARE(user.text("least0") + ' ' + user.text("most0"), "10 57");
        QCOMPARE(levelsAt(user, {0, 47}), (QList{0, 255}));

        user.workspace().viewModel.set(&ViewState::region, Rect{2, 0, 3, 5});
        QTRY_COMPARE(user.text("mean0"), "13");
    }

    void theNextNanMayBeInB() {
        START_WINDOW();
        const auto render = [&](const char* name, float odd) {
            return writeLayeredExr(files.filePath(name), {"R", "G", "B"}, [&](const QString&, int x, int y) {
                return x == 4 && y == 20 ? odd : 0.25F;
            });
        };
        QVERIFY(user.open({render("expected.exr", 1), render("actual.exr", NAN)}));
        user.trigger("nextNan");
        QVERIFY(user.settle());
        QVERIFY(user.workspace().viewModel.state().marker == (Point{4, 20}));
    }

    void aStackHasASlider() {
        START_WINDOW();
        QByteArray samples;
        for (quint32 i = 0; i < 5 * 64; ++i)
            samples += io::test::bigEndian({10 * i}, 2);
        QVERIFY(user.open({files.add("stack.npy", io::test::npyFile("'>u2'", "5, 8, 8", samples))}));
        user.find<QSlider>("frames")->setValue(4);
        QVERIFY(user.settle());
        QCOMPARE(user.text("least0") + ' ' + user.text("most0"), "1920 2550");
    }

    void aPasteKeepsDepthAndProfile() {
        START_WINDOW();
        const Image deep = hostile({20, 10}, {Depth::U16, {TransferCurve({.gamma = 1.8})}}, 3);
        files.add("deep.png", deep);
        auto* offer = new QMimeData;
        offer->setData("image/png", files.bytes("deep.png"));
        QApplication::clipboard()->setMimeData(offer);
        QVERIFY(user.open({}));
        user.trigger("paste");
        QVERIFY(user.settle());
        const Image& pasted = user.workspace().images.current()->image().pixels();
        QVERIFY(samePixels(pasted, deep));
        QCOMPARE(qRound(1000 * pasted.format().space.curve.toLinear(0.5)), 287);
    }

    void theFirstNanOfAThirdImageIsFound() {
        START_WINDOW();
        const auto add = [&](const char* name, double odd) {
            return files.add(
                name, test_images::numbered({16, 16}, test_images::dataFormat(Depth::F32),
                                            [=](int x, int y, int) { return x == 3 && y == 9 ? odd : 0; }));
        };
        QVERIFY(user.open({add("a.npy", 1), add("b.npy", 2), add("c.npy", NAN)}));
        user.workspace().comparison.findNonFinite(*user.workspace().images.at(2).image().source);
        QTRY_VERIFY(user.workspace().viewModel.state().marker == (Point{3, 9}));
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(DataWindowTest)
#include "data_window_test.moc"
