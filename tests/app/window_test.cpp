#include "app/every_display.h"
#include "io/qt_image.h"
#include "ui/steps/step_card.h"
#include "ui/widgets/value_editor.h"

#include <QClipboard>
#include <QMimeData>
#include <QPushButton>
#include <QSlider>

using namespace texel;
using namespace texelview;
using test_images::samePixels;

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDisplayRows(); }

    void showsTrueLevelsAndNamesItsPath() {
        START_WINDOW();
        const Image image = opaqueNoise({201, 151});
        QVERIFY(user.open({files.add("a.png", image)}));
        user.press(Qt::Key_0);
        QVERIFY(user.shows(0, image));
        QCOMPARE(user.window.view().path(), display);
        QCOMPARE(user.text("statusPath").contains("interop"), display == DisplayPath::Interop);
        QCOMPARE(user.text("statusDevice").startsWith("CPU"), backend == BackendKind::Cpu);
        QCOMPARE(user.notices, QStringList());
    }

    void offersSamplesWhenEmpty() {
        START_WINDOW();
        QVERIFY(user.open({}));
        auto* sample = user.find<QToolButton>("chart.png");
        QVERIFY(sample && sample->isVisible());
        QTest::mouseClick(sample, Qt::LeftButton);
        QVERIFY(user.settle());
        QCOMPARE(user.scene().panes.size(), 2U);
        QCOMPARE(user.scene().panes[1].content.label, "B  chart.png (result)");
    }

    void stepsAreEditedByMouseAndKeys() {
        START_WINDOW();
        const Image image = opaqueNoise({120, 90});
        QVERIFY(user.open({files.add("a.png", image)}));
        user.press(Qt::Key_0);
        user.press(Qt::CTRL | Qt::Key_B);
        user.press(Qt::CTRL | Qt::Key_L);
        QVERIFY(user.settle());
        type(user.find<ValueEditor>("x")->findChild<NumberBox*>(), "1,5");
        auto* slider = user.find<ValueEditor>("sigma")->findChild<QSlider*>();
        const QPointF handle(6 + (slider->width() - 12.0) * slider->value() / slider->maximum(),
                             slider->height() / 2.0);
        Driver::drag(slider, handle, handle + QPointF(25, 0));
        const std::vector<Step> steps = user.steps().steps();
        QVERIFY(steps[0].numbers()[0] > 3);
        QCOMPARE(steps[1].numbers(), (std::vector{1.5, 1.5}));
        const Engine engine = *user.workspace().engines.engine();
        QVERIFY(user.shows(0, image));
        QVERIFY(user.shows(1, engine.process(image, steps)));
        QVERIFY(user.text("lastRun").startsWith("Last run"));

        const double lastRun = user.workspace().images.current()->lastRun().milliseconds;
        for (const ViewMode mode : {ViewMode::Wipe, ViewMode::SideBySide}) {
            user.workspace().viewModel.chooseMode(mode);
            QVERIFY(user.settle());
            QCOMPARE(user.workspace().images.current()->lastRun().milliseconds, lastRun);
        }

        user.press(Qt::CTRL | Qt::Key_Z);
        QCOMPARE(user.steps().steps()[0].numbers()[0], 2.0);
        user.press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QVERIFY(user.steps().steps() == steps);

        const auto control = [&](int card, const char* name) {
            return user.window.findChildren<StepCard*>().at(card)->findChild<QAbstractButton*>(name);
        };
        QTest::mouseClick(control(0, "down"), Qt::LeftButton);
        QVERIFY(user.steps().steps() == (std::vector{steps[1], steps[0]}));
        QVERIFY(user.settle());
        QTest::keyClick(control(0, "enabled"), Qt::Key_Space);
        QTest::mouseClick(control(1, "reset"), Qt::LeftButton);
        QVERIFY(user.shows(1, engine.process(image, std::vector{makeStep(StepKind::Blur)})));
        QTest::mouseClick(control(1, "close"), Qt::LeftButton);
        QVERIFY(user.shows(1, image));
    }

    void zoomAndPanAreLockedTogether() {
        START_WINDOW();
        QVERIFY(user.open(
            {files.add("a.png", opaqueNoise({400, 300})), files.add("b.png", opaqueNoise({800, 600}))}));
        const QPointF content(300, 200);
        const QPointF mouse = user.onScreen(1, content);
        user.wheel(mouse, 4);
        QVERIFY(user.scene().zoom() > 1);
        QVERIFY((user.onScreen(1, content) - mouse).manhattanLength() < 5);

        const QPointF before = user.onScreen(1, content);
        Driver::drag(&user.window.view(), mouse, mouse + QPointF(30, -20));
        QVERIFY((user.onScreen(1, content) - before - QPointF(30, -20)).manhattanLength() <= 2);
        const Scene scene = user.scene();
        const auto middle = [&](int i) {
            return scene.panes[i].toImage(
                QRectF(scene.panes[i].area.x, 0, scene.panes[i].area.width, scene.size.height).center());
        };
        QVERIFY((middle(0) * 2 - middle(1)).manhattanLength() < 4);

        user.press(Qt::Key_Z);
        QCOMPARE(user.scene().panes[0].placement.width, user.scene().panes[1].placement.width);
    }

    void everyViewIsOneKeyAway() {
        START_WINDOW();
        QVERIFY(user.open({files.add("a.png", grey({80, 60}, 50)), files.add("b.png", grey({80, 60}, 101)),
                           files.add("c.png", grey({80, 60}, 200))}));
        const auto level = [&](int pane, double x = 40) { return qRed(user.colorAt(pane, {x, 30})); };
        QCOMPARE((QList{level(0), level(1), level(2)}), (QList{50, 101, 200}));
        user.press(Qt::Key_3);
        QCOMPARE((QList{level(0), level(1)}), (QList{50, 101}));
        QVERIFY(user.scene().panes[1].area.y > 0);

        user.press(Qt::Key_5);
        QCOMPARE((QList{level(0, 30), level(0, 50)}), (QList{50, 101}));
        Driver::drag(&user.window.view(), user.onScreen(0, {40, 30}), user.onScreen(0, {60, 30}));
        QCOMPARE((QList{level(0, 50), level(0, 70)}), (QList{50, 101}));

        user.press(Qt::Key_6);
        QCOMPARE(level(0), 50);
        user.press(Qt::Key_T);
        QCOMPARE(level(0), 101);
        user.press(Qt::SHIFT | Qt::Key_T);
        QTRY_VERIFY(!user.workspace().viewModel.state().flickerShowsB);

        user.press(Qt::Key_7);
        user.press(Qt::Key_BracketRight);
        const auto [red, green, blue, alpha] = colorScale(MapKind::Absolute)[102];
        QCOMPARE(user.colorAt(0, {40, 30}), qRgb(red, green, blue));
        user.press(Qt::Key_1);
        user.press(Qt::Key_A);
        QCOMPARE(level(0), 255);
    }

    void measuresFollowTheStepsAndAreNeverStale() {
        START_WINDOW();
        QVERIFY(user.open({files.add("a.png", opaqueNoise({120, 90}))}));
        QVERIFY(!user.find<QLabel>("PSNR")->isVisible());
        user.press(Qt::CTRL | Qt::Key_B);
        QCOMPARE(user.text("PSNR"), "…");
        QVERIFY(user.settle());
        const QString whole = user.text("PSNR");
        QVERIFY(whole.endsWith(" dB"));
        Driver::drag(&user.window.view(), user.onScreen(1, {10.5, 10.5}), user.onScreen(1, {39.5, 29.5}),
                     Qt::ShiftModifier);
        QVERIFY(user.settle());
        QVERIFY(user.workspace().viewModel.state().region == (Rect{10, 10, 30, 20}));
        QVERIFY(user.text("PSNR") != whole);

        user.steps().add(makeStep(StepKind::Crop, {60, 45}));
        QVERIFY(user.settle());
        QCOMPARE(user.text("PSNR"), "–");
        const io::Recipe before = user.steps().recipe();
        user.find<QAbstractButton>("resizeB")->click();
        QVERIFY(user.settle() && user.steps().recipe() == before);
        QVERIFY(user.text("PSNR").endsWith(" dB"));
    }

    void findsAndInspectsOnePixel() {
        START_WINDOW();
        Image changed = grey({900, 700}, 100);
        changed.row<uchar>(555)[4 * 777 + 1] = 103;
        QVERIFY(user.open({files.add("a.png", grey({900, 700}, 100)), files.add("b.png", changed)}));
        user.press(Qt::Key_W);
        QVERIFY(user.settle());
        QCOMPARE(user.colorAt(1, {777.5, 555.5}), qRgb(100, 103, 100));
        QCOMPARE((QStringList{user.text("value10"), user.text("value11"), user.text("value12")}),
                 (QStringList{"100", "103", "+3"}));
        Driver::drag(&user.window.view(), user.onScreen(0, {775.5, 555.5}), user.onScreen(0, {779.5, 555.5}),
                     Qt::ControlModifier);
        QVERIFY(user.settle());
        QCOMPARE(user.text("value12"), "0");
        QVERIFY(std::ranges::any_of(user.workspace().comparison.probe().profile()[1],
                                    [](const PixelValue& p) { return p.channels[1] == 103; }));
    }

    void exportsWithoutTouchingTheSource() {
        START_WINDOW();
        const Image image = opaqueNoise({1500, 90});
        QVERIFY(user.open({files.add("a.png", image)}));
        const QByteArray source = files.bytes("a.png");
        user.steps().add(makeStep(StepKind::Blur, {4}));
        const QImage shot = user.look().convertToFormat(QImage::Format_RGBX8888);

        user.press(Qt::CTRL | Qt::Key_C);
        QCOMPARE(QApplication::clipboard()->image().convertToFormat(shot.format()), shot);
        for (const auto& [command, name] : {std::pair{"saveScreenshot", "view.png"},
                                            {"saveResult", "result.tif"},
                                            {"saveResult", "a.png"}}) {
            Driver::willChoose(files.filePath(name));
            user.trigger(command);
            QVERIFY(user.settle());
        }
        QCOMPARE(io::toQImage(files.image("view.png")), shot);
        QVERIFY(reference::judge(files.image("result.tif"), image, user.steps().steps()).error <= 1);
        QVERIFY(user.notices.last().contains("never written to"));
        QCOMPARE(files.bytes("a.png"), source);

        user.window.exporter().exportComparison(files.filePath("full.png"), {false, false});
        QVERIFY(user.settle());
        const Surface full = Engine::cpu().upload(files.image("full.png"));
        QVERIFY(samePixels(Engine::cpu().download(full, {0, 0, 1500, 90}), image));
        QVERIFY(samePixels(Engine::cpu().download(full, {1500, 0, 1500, 90}), files.image("result.tif")));
    }

    void aBadFileLeavesTheWindowAsItWas() {
        START_WINDOW();
        QVERIFY(user.open({files.add("<b>a.png", opaqueNoise({60, 40}))}));
        user.press(Qt::CTRL | Qt::Key_R);
        const QImage before = user.look();
        // Beside the open image, it would bring up the filmstrip.
        Driver::willChoose(files.add("elsewhere/notes.png", "not an image"));
        user.trigger("open");
        QCOMPARE(user.look(), before);
        QCOMPARE(user.notices.size(), 1);
        QVERIFY(user.text("noticeText").contains("notes.png"));

        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(files.add("b.png", grey({60, 40}, 9)))});
        const std::conditional_t<(QT_VERSION < QT_VERSION_CHECK(6, 12, 0)), QPoint, QPointF> at(600, 300);
        QDragEnterEvent enter(at, Qt::CopyAction, &data, {}, {});
        QDropEvent drop(at, Qt::CopyAction, &data, {}, {});
        QApplication::sendEvent(&user.window, &enter);
        QApplication::sendEvent(&user.window, &drop);
        QVERIFY(user.settle());
        QCOMPARE(qRed(user.colorAt(1, {30, 20})), 9);
        QCOMPARE(user.steps().steps().size(), 1U);
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(WindowTest)
#include "window_test.moc"
