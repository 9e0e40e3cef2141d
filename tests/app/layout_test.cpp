// The pictures come first, whatever is open.
#include "app/driver.h"
#include "app/methods.h"
#include "core/steps/families.h"
#include "io/handmade_files.h"
#include "ui/steps/step_card.h"
#include <QScrollArea>

#include <QLineEdit>
#include <QMenuBar>
#include <QScrollBar>
#include <QSlider>
#include <QTreeWidget>

using namespace texel;
using namespace texelview;

namespace {

QRect placeOf(Driver& user, const QWidget* widget) {
    return {widget->mapTo(&user.window, QPoint()), widget->size()};
}

void checkRoom(Driver& user, QSize size) {
    QVERIFY(user.settle());
    QTRY_VERIFY(!user.window.series().ranking().isRunning());
    QTest::qWait(30);
    const QRect pictures = placeOf(user, &user.window.view());
    QCOMPARE(user.window.size(), size);
    QCOMPARE_GE(2 * pictures.height(), size.height());
    QCOMPARE_GE(3 * pictures.width(), 2 * size.width());
    const auto* readout = user.find<QWidget>("readout");
    QCOMPARE(readout->visibleRegion().boundingRect(), readout->rect());
    QVERIFY(!placeOf(user, user.find<QWidget>("notice")).intersects(pictures));
    for (const QScrollArea* area : user.find<QWidget>("sidePanel")->findChildren<QScrollArea*>())
        if (area->isVisible())
            QCOMPARE_LE(area->widget()->width(), area->viewport()->width());
    const auto bars = user.find<QWidget>("sidePanel")->findChildren<QScrollBar*>();
    QCOMPARE_LE(std::ranges::count_if(bars, &QWidget::isVisible), 1);
}

void checkEntries(const QMenu& menu) {
    const QList<QAction*> actions = menu.actions();
    QCOMPARE_LE(std::ranges::count(actions, false, &QAction::isSeparator), 15);
    for (const QAction* action : actions)
        if (action->menu())
            checkEntries(*action->menu());
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void thePicturesKeepTheirRoom_data() {
        QTest::addColumn<QSize>("size");
        QTest::newRow("1280x720") << QSize(1280, 720);
        QTest::newRow("within 1920x1080 at 2x") << QSize(952, 500);
    }
    void thePicturesKeepTheirRoom() {
        QFETCH(QSize, size);
        const Files files;
        for (int frame = 1; frame <= 30; ++frame)
            for (const char* folder : {"a", "b", "c"})
                files.add(QString("%1/%2.png").arg(folder).arg(frame), grey({16, 16}, frame + *folder));
        QFile::remove(files.filePath("b/3.png"));
        Driver user(onCpu);
        user.window.resize(size);
        QVERIFY(user.open({files.filePath("a"), files.filePath("b"), files.filePath("c")}));
        checkRoom(user, size);
        for (const char* command :
             {"ranking", "add-curve", "add-kernel", "add-formula", "cropTool", "cropTool", "measures",
              "profileRow", "metadata", "filmstrip", "difference", "flicker", "brighter", "ranking"}) {
            user.trigger(command);
            user.find<QTreeView>("rankingTable")->expandAll();
            user.workspace().notifier.post(QString("word ").repeated(40), Severity::Error);
            checkRoom(user, size);
            QVERIFY2(!QTest::currentTestFailed(), command);
        }
    }

    void aStackWithOverlaysLeavesThemTheirRoom_data() { thePicturesKeepTheirRoom_data(); }

    void aStackWithOverlaysLeavesThemTheirRoom() {
        QFETCH(QSize, size);
        const Files files;
        const QByteArray stack =
            io::test::npyFile("'|u1'", "2, 2, 3, 9, 16, 16", QByteArray("texelview").repeated(3072));
        Driver user(onCpu);
        user.window.resize(size);
        QVERIFY(user.open({files.add("a.npy", stack),
                           files.add(QString("b").repeated(90) + ".npy",
                                     io::test::npyFile("'|u1'", "16, 16", QByteArray(256, 1)))}));
        for (const char* command : {"composite", "layOver", "projection", "mosaic"}) {
            user.trigger(command);
            checkRoom(user, size);
            QVERIFY2(!QTest::currentTestFailed(), command);
        }
    }

    void theSettingsOfTheFirstReleaseStillCount() {
        const Driver::FreshStart fresh(true);
        for (const char* key : {"stepsPanel", "measures", "filmstrip"})
            QSettings().setValue(key, false);
        QSettings().setValue("keepSteps", true);
        const Files files;
        files.add("b.png", grey({16, 16}, 2));
        Driver user(onCpu, false);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 1))}));
        QVERIFY(!user.find<QWidget>("sidePanel")->isVisible());
        QVERIFY(!user.find<QWidget>("filmstrip")->isVisible());
        QVERIFY(user.window.browser().carriesSteps());
    }

    void thereAreSixShortMenus() {
        Driver user(onCpu);
        QCOMPARE_LE(user.window.menuBar()->actions().size(), 6);
        for (const QAction* menu : user.window.menuBar()->actions())
            checkEntries(*menu->menu());
    }

    void aShortNoticeLeavesThePicturesWhereTheyAre() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 1))}));
        const QRect before = placeOf(user, &user.window.view());
        user.workspace().notifier.post("Saved", Severity::Information);
        user.workspace().notifier.offer("Undo", [] {});
        QTest::qWait(30);
        QCOMPARE(placeOf(user, &user.window.view()), before);
    }

    void searchesFindTheBlurOrSayThatTheyFindNothing() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 1))}));
        user.find<QAbstractButton>("addStep")->click();
        QTest::keyClicks(QApplication::activePopupWidget()->findChild<QLineEdit*>(), "gaussian\r");
        Driver::willAnswer([](QWidget& palette) {
            auto* search = palette.findChild<QLineEdit*>();
            QTest::keyClicks(search, "xyzzy\r");
            QVERIFY(palette.findChild<QLabel*>("hint")->isVisible());
            search->clear();
            QTest::keyClicks(search, "gaussian\r");
        });
        user.trigger("commands");
        QCOMPARE(user.steps().steps(), std::vector(2, makeStep(StepKind::Blur)));
    }

    void aNewCardTakesTheFocusAndLeavesTheLettersToTheWindow() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({40, 30}))}));
        user.trigger("measures");
        user.trigger("add-blur");
        QTest::keyClicks(QApplication::focusWidget(), "7\r");
        QCOMPARE(user.steps().steps().at(0).number("sigma"), 7);
        user.trigger("add-median");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.steps().steps().size(), 1U);
        QVERIFY(user.settle());
        QVERIFY(!user.find<QWidget>("measurePanel")->isVisible());
        QVERIFY(user.find<QWidget>("foldedVerdict")->isVisible());
        QCOMPARE(user.text("foldedVerdict"), "Clearly different");
    }

    void detailsWaitUnderMoreUnlessTheyWereChanged() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 1))}));
        user.trigger("add-blur");
        QVERIFY(user.settle());
        const QList<QWidget*> details{user.window.findChild<StepCard*>()->findChild<QComboBox*>(),
                                      user.find<QWidget>("light"), user.find<QWidget>("stepTime")};
        const auto shown = [&] { return std::ranges::count_if(details, &QWidget::isVisible); };
        QCOMPARE(shown(), 0);
        user.find<QAbstractButton>("more")->click();
        QCOMPARE(shown(), 3);
        Driver::pick(user.window, "light", "encoded");
        user.find<QAbstractButton>("more")->click();
        QCOMPARE(shown(), 1);
    }

    void oneCardResizesInThreeWaysAndOneCrops() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({300, 200}, 1))}));
        const auto flagsAfter = [&](const char* way) {
            QCoreApplication::processEvents();
            Driver::pick(user.window, "way", way);
            return io::commandLineFor(user.steps().recipe(), "a", {}).section(' ', 3);
        };
        user.steps().set({{makeStep(StepKind::Scale, {0.5})}});
        QCOMPARE(flagsAfter("To a size"), "--resize 150x");
        QCOMPARE(flagsAfter("To fit"), "--fit 150x150");
        QCOMPARE(flagsAfter("By a factor"), "--scale 0.5");
        user.steps().set({{makeStep(StepKind::Crop, {80, 60, 5, 5})}});
        QCOMPARE(flagsAfter("To a ratio"), "--crop-ratio 4:3,auto");
        QCOMPARE(flagsAfter("To a rectangle"), "--crop 267x200+16+0");
    }

    void aPixelOfTheRotateSliderIsAFractionOfADegree() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 1))}));
        for (const double start : {0, 90}) {
            user.steps().set({{makeStep(StepKind::Rotate, {start})}});
            QVERIFY(user.settle());
            auto* slider = user.window.findChild<StepCard*>()->findChild<QSlider*>();
            QTRY_VERIFY(slider->width() > 200);
            const QPointF middle = QRectF(slider->rect()).center();
            Driver::drag(slider, middle, middle + QPointF(10, 0));
            QCOMPARE_GT(user.steps().steps()[0].number("degrees"), start);
            QCOMPARE_LT(user.steps().steps()[0].number("degrees"), start + 1.5);
        }
    }

    void fittedPortraitsLeaveRoomForTheirLabels() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open(
            {files.add("a.png", grey({700, 900}, 200)), files.add("b.png", grey({700, 900}, 200))}));
        for (const int pane : {0, 1}) {
            QCOMPARE_GE(user.scene().panes[pane].placement.y, 22);
            QCOMPARE(qRed(user.colorAt(pane, {30, 30})), 200);
        }
    }

    void theReadoutReadsThePaneUnderThePointer() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({40, 30}, 10)), files.add("b.png", grey({40, 30}, 20)),
                           files.add("c.png", grey({40, 30}, 35))}));
        for (const auto& [pane, value] : {std::pair{1, "20"}, {2, "35"}}) {
            Driver::mouse(&user.window.view(), QEvent::MouseMove, user.onScreen(pane, {5, 5}), {});
            QTRY_COMPARE(user.text("value01"), value);
        }
        QCOMPARE(user.text("value02"), "+25");
    }

    void aNanIsOneClickAway() {
        const Files files;
        Image render = test_images::flat({300, 200}, {{0.5, 0.5, 0.5, 1}}, Depth::F32);
        render.row<float>(150)[4 * 210 + 1] = NAN;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.exr", render)}));
        user.find<QAbstractButton>("findNonFinite")->click();
        QVERIFY(user.settle());
        QVERIFY(user.workspace().viewModel.state().marker == (Point{210, 150}));
        QCOMPARE(user.text("value10").toLower(), "nan");
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(LayoutTest)
#include "layout_test.moc"
