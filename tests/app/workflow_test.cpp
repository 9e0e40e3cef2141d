// Longer jobs in the real window: tools, recipes, saving and batches.
#include "app/driver.h"
#include "app/program.h"
#include "ui/steps/curve_editor.h"

#include <QClipboard>
#include <QLineEdit>
#include <QPushButton>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>

using namespace texel;
using namespace texelview;

class WorkflowTest : public QObject {
    Q_OBJECT

private slots:

    void valuesAndRegionsAreInReachOfTheKeys() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({50, 40}))}));
        user.press(Qt::Key_V);
        user.press(Qt::SHIFT | Qt::Key_V);
        QVERIFY(user.workspace().viewModel.state().region == (Rect{0, 0, 50, 40}));
        QCOMPARE(user.workspace().viewModel.state().line, QLineF(0.5, 20.5, 49.5, 20.5));
        for (const char* command : {"add-curve", "add-curve", "add-curve", "add-rotate"})
            user.trigger(command);
        user.press(Qt::Key_F6);
        QWidget* box = QApplication::focusWidget();
        QTest::keyClicks(box, "12\r");
        QCOMPARE(user.steps().steps().back().numbers()[0], 12.0);
        QTRY_VERIFY(!box->visibleRegion().isEmpty());
        QVERIFY(user.window.view().hasFocus());
    }

    void choosingAnotherImageFromACardShowsItsSteps() {
        const Files files;
        Driver user({.settings = {.recipe = {{makeStep(StepKind::Blur)}}, .backend = {BackendKind::Cpu}}});
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 1)), files.add("b.png", grey({20, 20}, 2))}));
        user.press(Qt::Key_F6);
        auto* list = user.find<QTreeWidget>("imageList");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualRect(list->model()->index(3, 0)).center());
        QVERIFY(user.settle());
        QCOMPARE(user.workspace().images.current()->name(), "b.png");
        QCOMPARE(user.window.findChildren<QWidget*>("card").size(), 1);
        QVERIFY(user.window.view().hasFocus());
    }

    void anExportsCaptionStaysOffTheImages() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(
            user.open({files.add("a.png", grey({150, 40}, 90)), files.add("b.png", grey({150, 40}, 99))}));
        user.window.exporter().exportComparison(files.filePath("out.png"), {false, true});
        QVERIFY(user.settle());
        const Surface out = Engine::cpu().upload(files.image("out.png"));
        QVERIFY(out.size().height > 70);
        QVERIFY(test_images::samePixels(Engine::cpu().download(out, {0, 0, 150, 40}), grey({150, 40}, 90)));
    }

    void aPastedImageIsKeptWithItsSteps() {
        const Files files;
        {
            Driver user(onCpu);
            QImage pixels(20, 20, QImage::Format_RGB32);
            pixels.fill(qRgb(99, 0, 0));
            QApplication::clipboard()->setImage(pixels);
            user.trigger("paste");
            QVERIFY(user.open({}));
            Driver::willChoose(files.filePath("saved.texelview"));
            user.trigger("saveComparison");
            user.trigger("add-blur");
            QVERIFY(user.open({}));
        }
        Driver user(onCpu, false);
        QVERIFY(user.open({}));
        takeOffer(user);
        QCOMPARE(user.steps().steps().size(), 1U);
        QCOMPARE(levelShown(user, 1), 99);
        QVERIFY(user.open({files.filePath("saved.texelview")}));
        QVERIFY(user.steps().steps().empty());
        QCOMPARE(levelShown(user), 99);
    }

    void editsACurve() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 128))}));
        user.trigger("add-curve");
        QVERIFY(user.settle());
        auto* editor = user.window.findChild<CurveEditor*>();
        const QPointF middle = QRectF(editor->rect()).center();
        Driver::drag(editor, middle, middle - QPointF(0, (editor->height() - 12) / 4.0));
        QCOMPARE(user.steps().steps()[0].numbers(), (std::vector{0.0, 0.0, 0.5, 0.75, 1.0, 1.0}));
        QCOMPARE(levelShown(user, 1), 192);
        QTest::keyClick(editor, Qt::Key_Delete);
        QCOMPARE(levelShown(user, 1), 128);
    }

    void aComparisonReopensAndAsksForAMovedFile() {
        const Files files;
        SavedComparison before;
        {
            Driver user(onCpu);
            QVERIFY(
                user.open({files.add("a.png", grey({20, 20}, 10)), files.add("b.png", grey({20, 20}, 20))}));
            for (const QKeySequence& keys :
                 {QKeySequence("Ctrl+B"), QKeySequence("5"), QKeySequence("0"), QKeySequence("X")})
                user.press(keys);
            Driver::willChoose(files.filePath("saved.texelview"));
            user.trigger("saveComparison");
            before = user.workspace().images.snapshot(user.workspace().viewModel.state());
        }
        QVERIFY(QFile::rename(files.filePath("b.png"), files.filePath("moved.png")));
        before.images[1].path = files.filePath("moved.png");
        Driver user(onCpu, false);
        Driver::willChoose(files.filePath("moved.png"));
        QVERIFY(user.open({files.filePath("saved.texelview")}));
        QVERIFY(user.workspace().images.snapshot(user.workspace().viewModel.state()) == before);
        QVERIFY(!user.find<QAction>("restoreSteps")->isEnabled());
    }

    void pastesSearchesAndRemembers() {
        {
            Driver user(onCpu);
            QVERIFY(user.open({}));
            QImage pixels(20, 20, QImage::Format_RGB32);
            pixels.fill(qRgb(99, 0, 0));
            QApplication::clipboard()->setImage(pixels);
            user.trigger("paste");
            QCOMPARE(levelShown(user), 99);
            QTimer::singleShot(0, [] {
                auto* search = QApplication::activeModalWidget()->findChild<QLineEdit*>();
                QTest::keyClicks(search, "meta pan");
                QTest::keyClick(search, Qt::Key_Return);
            });
            user.trigger("commands");
            QVERIFY(user.find<QWidget>("metadataList")->isVisible());
        }
        Driver next(onCpu, false);
        QVERIFY(next.find<QAction>("metadata")->isChecked());
    }

    void gesturesZoomAndPan() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({2000, 2000}, 10))}));
        user.press(Qt::Key_0);
        QWidget* view = &user.window.view();
        const QPoint at(200, 150);
        const auto under = [&](QPoint point) { return user.scene().panes.at(0).toImage(point); };
        const QPointF content = under(at);
        const auto isAt = [&](QPoint point) { return QLineF(under(point), content).length() < 1; };

        const std::unique_ptr<QPointingDevice> pad(
            QTest::createTouchDevice(QInputDevice::DeviceType::TouchPad));
        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, pad.get(), 2, at, at, at, 0.5, {});
        QApplication::sendEvent(view, &pinch);
        QCOMPARE(user.scene().zoom(), 1.5);
        QVERIFY(isAt(at));
        QWheelEvent scroll(at, at, {30, 20}, {60, 40}, {}, {}, Qt::ScrollUpdate, false,
                           Qt::MouseEventNotSynthesized, pad.get());
        QApplication::sendEvent(view, &scroll);
        QCOMPARE(user.scene().zoom(), 1.5);
        QVERIFY(isAt({230, 170}));
    }

    void everyKeyHasOneMeaningAndEveryControlAName() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 10))}));
        for (const StepInfo& info : stepCatalog())
            user.steps().add(makeStep(info.kind));
        QSet<QString> keys;
        for (const QAction* action : user.window.findChildren<QAction*>()) {
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!keys.contains(key.toString()), qPrintable(key.toString()));
                keys << key.toString();
            }
        }
        for (const QWidget* control : user.window.findChildren<QWidget*>()) {
            const bool isReachable = control->isVisible() && (control->focusPolicy() & Qt::TabFocus) != 0 &&
                                     !control->focusProxy();
            QVERIFY2(!isReachable || !control->accessibleName().isEmpty() ||
                         !control->property("text").toString().isEmpty(),
                     control->metaObject()->className());
        }
    }

    void aGreyedCommandDoesNothing() {
        Driver user(onCpu);
        QVERIFY(user.open({}));
        Driver::willAnswer([](QWidget& palette) {
            auto* list = palette.findChild<QTreeWidget*>();
            const QTreeWidgetItem* item = list->findItems("Next frame", Qt::MatchContains).at(0);
            list->scrollToItem(item);
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(item).center());
            const bool staysOpen = palette.isVisible();
            static_cast<QDialog&>(palette).reject();
            QVERIFY(staysOpen);
        });
        user.trigger("commands");
    }

    void theManualFollowsLinksToTheirHeadings() {
        Driver user(onCpu);
        user.trigger("manual");
        auto* browser = user.window.findChild<QTextBrowser*>();
        QVERIFY(QTest::qWaitForWindowExposed(browser->window()));
        emit browser->anchorClicked(QUrl("performance.md#browsing"));
        QCOMPARE(browser->cursorForPosition({30, 12}).block().text(), "Browsing");
    }

    void aTinyImagesZoomCanBeReadBack() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({1, 1}, 9))}));
        user.press(Qt::SHIFT | Qt::Key_Left);
        QCOMPARE(user.workspace().viewModel.state().zoom, zoomRange.high);
        Driver::willChoose(files.filePath("new.texelview"));
        user.trigger("saveComparison");
        QVERIFY(user.settle());
        const QByteArray unclamped = files.bytes("new.texelview").replace("25600", "27000");
        QVERIFY(unclamped.contains("27000"));
        const SavedComparison saved = readComparison(files.add("old.texelview", unclamped));
        QCOMPARE(saved.view.zoom, zoomRange.high);
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(WorkflowTest)
#include "workflow_test.moc"
