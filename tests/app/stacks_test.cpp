// Axes, mosaics, composites, overlays, looks and a live image's past, in the window.
#include "app/every_display.h"
#include "app/files.h"
#include "core/figure/figure.h"
#include "core/sources/reading.h"
#include "io/handmade_files.h"
#include "support/numbers.h"

#include <texelview.h>

#include <QAbstractButton>
#include <QSlider>

using namespace texel;
using namespace test_images;
using namespace texelview;

namespace {

/// Floats, each a function of its place among all.
QByteArray arrayOf(const QList<int>& shape, const std::function<int(int)>& valueAt) {
    std::vector<float> values(std::accumulate(shape.begin(), shape.end(), 1, std::multiplies()));
    std::ranges::generate(values, [&, i = 0]() mutable { return float(valueAt(i++)); });
    QByteArray text;
    for (const int length : shape)
        text += QByteArray::number(length) + ',';
    return io::test::npyFile("'<f4'", text,
                             {reinterpret_cast<const char*>(values.data()), 4 * std::ssize(values)});
}

/// 12 channels of 16 by 16, each a checker of 0 and 20 more than the last; the sixth is dead.
int feature(int i) {
    return i / 256 == 5 ? 0 : i % 2 * (35 + 20 * (i / 256));
}

Image halves(double left, double right, Depth depth) {
    return numbered({32, 32}, dataFormat(depth), [=](int x, int, int) { return x < 16 ? left : right; });
}

void click(Driver& user, QPointF pixel) {
    const QPointF at = user.onScreen(0, pixel);
    Driver::drag(&user.window.view(), at, at);
    QVERIFY(user.settle());
}

void pressButton(Driver& user, const char* name) {
    QVERIFY(user.settle());
    QTRY_VERIFY2(user.find<QAbstractButton>(name)->isVisible(), name);
    user.find<QAbstractButton>(name)->click();
    QVERIFY(user.settle());
}

bool showGrey(client::Viewer& viewer, int level) {
    return viewer.show("render", {grey({16, 16}, level).row<uchar>(0), 16, 16, 4}, client::Values::Srgb);
}

QRgb rgbOf(Rgb color) {
    return qRgb(color[0], color[1], color[2]);
}

} // namespace

class StacksTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDisplayRows(); }
    void aPhotographHasNoneOfTheControls() {
        START_WINDOW();
        QVERIFY(user.open(
            {files.add("a.png", opaqueNoise({30, 20})), files.add("b.png", opaqueNoise({30, 20}, 2))}));
        for (const char* name :
             {"axisControls", "channelControls", "overlayControls", "historyControls", "axisPlot"})
            QVERIFY2(!user.find<QWidget>(name)->isVisible(), name);
    }

    void aWrongGuessTakesOneClickAndAPixelIsPlotted() {
        START_WINDOW();
        QVERIFY(user.open({files.add("cube.npy", arrayOf({20, 24, 9}, std::identity()))}));
        QVERIFY(user.notices.join(' ').contains("NYX"));
        QCOMPARE(user.find<QAbstractButton>("axes2")->text(), "YXC");
        pressButton(user, "axes2");
        QVERIFY(user.scene().panes[0].content.picture.size == (Size{24, 20}));
        QCOMPARE(user.find<QSlider>("frames")->maximum(), 9);
        click(user, {2.5, 1.5});
        QVERIFY(user.find<QWidget>("axisPlot")->isVisible());
        const auto& values = user.workspace().axisProfile.profile().curves.at(0).values;
        QCOMPARE(values.size(), 9U);
        QCOMPARE(double(values[8].channels[0]), (24 + 2) * 9 + 8);
    }

    void theMosaicNamesADeadChannelAndOpensATile() {
        START_WINDOW();
        QVERIFY(user.open({files.add("features.npy", arrayOf({1, 12, 16, 16}, feature))}));
        pressButton(user, "mosaicButton");
        const auto mosaic = user.scene().panes[0].content.mosaic;
        QCOMPARE(mosaic->columns, 4);
        QCOMPARE(std::ranges::count(mosaic->flatValues, std::optional<double>()), 11);
        QCOMPARE(mosaic->flatValues[5], 0);
        QCOMPARE(qRed(user.colorAt(0, {16 * 2 + 9.5, 16 + 9.5})), 35 + 20 * 6);
        Driver::mouse(&user.window.view(), QEvent::MouseMove, user.onScreen(0, {41.5, 25.5}), {});
        QTRY_COMPARE(user.text("tile") + ": " + user.text("value00"), "C 7: 155");
        click(user, {41.5, 25.5});
        QVERIFY(!user.scene().panes[0].content.mosaic);
        QCOMPARE(user.find<QSlider>("frames")->value(), 7);
    }

    void aMosaicMarksANanInAnyTile() {
        START_WINDOW();
        QByteArray stack = arrayOf({12, 16, 16}, feature);
        QVERIFY(user.open({files.add("a.npy", stack.replace(stack.size() - 4, 4, "\xff\xff\xff\x7f"))}));
        user.trigger("mosaic");
        QCOMPARE(user.colorAt(0, {63.5, 47.5}), qRgb(255, 0, 255));
    }

    void aMosaicOfErrorsIsDarkWhereTwoStacksAgree() {
        START_WINDOW();
        QVERIFY(user.open({files.add("a.npy", arrayOf({12, 16, 16}, feature)),
                           files.add("b.npy", arrayOf({12, 16, 16}, [](int i) {
                                         return i / 256 == 9 ? 255 : feature(i);
                                     }))}));
        user.trigger("mosaic");
        user.trigger("difference");
        for (int tile = 0; tile < 12; ++tile) {
            const int row = tile / 4;
            QCOMPARE(qGray(user.colorAt(0, {tile % 4 * 16 + 8.5, row * 16 + 8.5})) > 100, tile == 9);
        }
    }

    void aProjectionInTwoColoursIsSavedAndOpensAgain() {
        START_WINDOW();
        // The first channel is bright at the left of one slice, and the second at the right of another.
        const auto cells = [](int i) { return i / 1024 == (i % 32 < 16 ? 2 : 7) ? 100 + i / 1024 : 0; };
        QVERIFY(user.open({files.add("cells.npy", arrayOf({5, 2, 32, 32}, cells))}));
        pressButton(user, "compositeButton");
        pressButton(user, "projectionButton");
        const auto colors = [&] { return QList{user.colorAt(0, {8, 16}), user.colorAt(0, {24, 16})}; };
        QCOMPARE(colors(), (QList{qRgb(0, 255, 0), qRgb(255, 0, 255)}));
        QVERIFY(!user.workspace().images.hasPair());
        Driver::pick(user.window, "channelColor1", "Blue");
        writeComparison(files.filePath("saved.texelview"),
                        user.workspace().images.snapshot(user.scene().view));
        pressButton(user, "channel0");
        QCOMPARE(colors(), (QList{qRgb(0, 0, 0), qRgb(0, 0, 255)}));
        QVERIFY(user.open({files.filePath("saved.texelview")}));
        QCOMPARE(colors(), (QList{qRgb(0, 255, 0), qRgb(0, 0, 255)}));
    }

    void labelsLieOverAPhotographAndLeaveItsPixels() {
        START_WINDOW();
        QVERIFY(user.open({files.add("photo.png", grey({64, 64}, 100)),
                           files.add("labels.npy", halves(0, 3, Depth::I64))}));
        pressButton(user, "layOverButton");
        QCOMPARE(user.scene().panes.size(), 1U);
        QVERIFY(!user.workspace().images.hasPair());
        user.find<QSlider>("overlayOpacity0")->setValue(100);
        const auto colors = [&] { return QList{user.colorAt(0, {16, 40}), user.colorAt(0, {48, 40})}; };
        const QRgb plain = qRgb(100, 100, 100);
        QCOMPARE(colors(), (QList{plain, rgbOf(colorOfLabel(3))}));
        user.workspace().images.at(0).steps().set({{makeStep(StepKind::Rotate, {180})}});
        user.trigger("single");
        QCOMPARE(colors(), (QList{rgbOf(colorOfLabel(3)), plain}));
        user.trigger("showOverlays");
        QCOMPARE(colors(), (QList{plain, plain}));
    }

    void unlikeImagesKeepLooksOfTheirOwn() {
        START_WINDOW();
        const Image depth = numbered({32, 32}, dataFormat(Depth::F32),
                                     [](int x, int y, int) { return y < 12 ? 1e10 : x / 62.0; });
        QVERIFY(
            user.open({files.add("photo.png", opaqueNoise({32, 32})),
                       files.add("bytes.npy", halves(0, 255, Depth::U8)), files.add("depth.npy", depth)}));
        const QRgb ofPhoto = user.colorAt(0, {16.5, 16.5});
        QCOMPARE(qRed(user.colorAt(2, {31.5, 16.5})), 255);
        user.workspace().looks.give({.map = ColorMap::Labels});
        QCOMPARE(user.colorAt(1, {24.5, 16.5}), rgbOf(colorOfLabel(255)));
        QCOMPARE(user.colorAt(0, {16.5, 16.5}), ofPhoto);
        QCOMPARE(user.colorAt(2, {31.5, 16.5}), qRgb(255, 255, 255));
    }

    void classNumbersInAGreyPictureAreSeenAndCounted() {
        START_WINDOW();
        const auto classes = [](int border) {
            return "P5 32 32 255\n" + (QByteArray(border, 0) + QByteArray(32 - border, 3)).repeated(32);
        };
        QVERIFY(user.open({files.add("a.pgm", classes(16)), files.add("b.pgm", classes(24))}));
        QCOMPARE(qRed(user.colorAt(0, {28, 16})), 255);
        QCOMPARE(user.text("verdict"), "25% of the pixels are of another class");
        QCOMPARE(user.text("mIoU"), "0.5833");
    }

    void flowIsJudgedByItsEndpoints() {
        START_WINDOW();
        const auto flow = [](float u, float v) {
            const std::array vector{u, v};
            return QByteArray("PIEH\x10\0\0\0\x10\0\0\0", 12) +
                   QByteArray(reinterpret_cast<const char*>(vector.data()), 8).repeated(256);
        };
        QVERIFY(user.open({files.add("a.flo", flow(1, 1)), files.add("b.flo", flow(4, -3))}));
        QCOMPARE(user.text("EPE").toDouble(), 5.0);
        QCOMPARE(mapCatalog()[int(user.scene().view.map)].name, "endpoint");
    }

    void aMosaicInAFigureIsMeasuredWhole() {
        const Files files;
        const auto paneOf = [&](const QString& name, int lit) {
            const ImageRequest file{
                files.add(name, arrayOf({8, 16, 16}, [=](int i) { return i / 256 == lit ? 4 : 0; }))};
            const Subject subject{readFrame(file.open(), {})};
            return Figure::Pane{.subject = {subject.frame, {}, subject.resultOn(Engine::cpu())}};
        };
        Figure figure{Engine::cpu(), {paneOf("a.npy", 2), paneOf("b.npy", 5)}, {.stack = StackView::Mosaic}};
        figure.measure(parseMetrics("mae"));
        QCOMPARE(figure.panes[1].scores.at(0).value.value_or(0), 1.0);
    }

    void liveEncodedFloatsCanBeSaved() {
        START_WINDOW();
        user.window.live().listen({});
        QVERIFY(user.open({}));
        const std::vector<float> values(1536, 0.2F);
        for (const int frames : {1, 2}) {
            client::Viewer().show("batch", client::Pixels(values.data(), 16, 16, 3).stackOf(frames),
                                  client::Values::Srgb);
            QTRY_VERIFY(user.workspace().images.current() &&
                        user.workspace().images.current()->image().info.frameCount == frames);
            Driver::willChoose(files.filePath(QString("%1.texelview").arg(frames)));
            user.trigger("saveComparison");
        }
        for (const char* name : {"1.texelview", "2.texelview"}) {
            QVERIFY(user.open({files.filePath(name)}));
            QVERIFY(!user.workspace().images.current()->path().isEmpty());
            QCOMPARE(levelShown(user), 51);
        }
    }

    void aSecondPressSpansTheOutliersToo() {
        START_WINDOW();
        QVERIFY(user.open(
            {files.add("depth.npy", arrayOf({32, 32}, [](int i) { return i < 300 ? 1 << 30 : i % 32; }))}));
        for (const int level : {255, 255, 0, 255}) {
            QCOMPARE(qRed(user.colorAt(0, {31.5, 16.5})), level);
            user.press(Qt::Key_U);
        }
    }

    void aLiveStackIsAMosaicAtOnce() {
        START_WINDOW();
        user.window.live().listen({});
        QVERIFY(user.open({}));
        user.workspace().viewModel.set(&ViewState::stack, StackView::Mosaic);
        client::Viewer viewer;
        for (const int lit : {2, 10}) {
            std::vector<float> values(3072);
            std::ranges::generate(values, [&, i = 0]() mutable { return i++ / 256 == lit; });
            QVERIFY(viewer.show("features", client::Pixels(values.data(), 16, 16, 1).stackOf(12)));
            QTRY_VERIFY(user.settle() && !user.scene().panes.empty() &&
                        qRed(user.colorAt(0, {44, lit == 2 ? 12.0 : 44.0})) == 255);
            QCOMPARE(qRed(user.colorAt(0, {44, lit == 2 ? 44.0 : 12.0})), 0);
        }
    }

    void aStepFollowsALiveSecondImage() {
        START_WINDOW();
        user.window.live().listen({});
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 200))}));
        Document* photo = user.workspace().images.current();
        client::Viewer viewer;
        QVERIFY(showGrey(viewer, 0));
        QTRY_COMPARE(user.workspace().images.count(), 2);
        user.workspace().images.setCurrent(photo);
        Driver::willAnswer([](QWidget& menu) {
            QTest::keyClick(&menu, Qt::Key_Down);
            QTest::keyClick(&menu, Qt::Key_Return);
        });
        user.trigger("add-difference");
        user.trigger("single");
        QCOMPARE(levelShown(user), 200);
        QVERIFY(showGrey(viewer, 200));
        QTRY_COMPARE(levelShown(user), 0);
    }

    void aLiveImageGoesBackAndIsComparedWithNow() {
        START_WINDOW();
        user.window.live().listen({});
        QVERIFY(user.open({}));
        client::Viewer viewer;

        for (const int level : {10, 20, 30})
            QVERIFY(showGrey(viewer, level));
        auto* updates = user.find<QSlider>("updates");
        QTRY_VERIFY(updates->isVisible() && updates->maximum() == 2);
        updates->setValue(1);
        QVERIFY(showGrey(viewer, 40));
        QTRY_COMPARE(updates->maximum(), 3);
        QCOMPARE(levelShown(user), 20);
        pressButton(user, "compareWithNow");
        QVERIFY(showGrey(viewer, 50));
        QTRY_COMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{20, 50}));
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(StacksTest)
#include "stacks_test.moc"
