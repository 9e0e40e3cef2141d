// A photographer's first minutes in the real window.
#include "app/driver.h"
#include "app/files.h"
#include "core/steps/framing.h"
#include "core/steps/step_edits.h"
#include "ui/steps/curve_editor.h"
#include "ui/steps/step_card.h"
#include "ui/widgets/value_editor.h"

#include <QClipboard>
#include <QGraphicsEffect>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>
#include <random>

using namespace texel;
using namespace texelview;

namespace {

QString flagsOf(Driver& user) {
    return io::commandLineFor(user.steps().recipe(), "a", {}).section(' ', 3);
}

void dragOn(Driver& user, QPointF from, QPointF to, Qt::KeyboardModifiers modifiers = {}) {
    QVERIFY(user.settle());
    Driver::drag(&user.window.view(), user.onScreen(0, from), user.onScreen(0, to), modifiers);
}

void click(QWidget* parent, const char* name) {
    auto* button = parent->findChild<QAbstractButton*>(name);
    QVERIFY2(button && button->isVisible(), name);
    button->click();
    QCoreApplication::processEvents();
}

void willType(const QString& text) {
    Driver::willAnswer([text](QWidget& dialog) {
        dialog.findChild<QLineEdit*>()->setText(text);
        static_cast<QDialog&>(dialog).accept();
    });
}

} // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void aLoneImageIsListedOnceAndHasTwoThirdsOfTheWindow() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({200, 100}))}));
        auto* list = user.find<QTreeWidget>("imageList");
        QCOMPARE(list->topLevelItemCount(), 1);
        QCOMPARE(user.label(0), "a.png");
        user.trigger("measures");
        for (const char* name : {"figuresSection", "profileSection", "cameraSection"})
            QVERIFY2(!user.find<QWidget>(name)->isVisible(), name);
        QVERIFY(user.find<QWidget>("histogram")->isVisible() &&
                !user.workspace().comparison.comparer().measures());
        QCOMPARE_GE(3 * user.window.view().width(), 2 * 1280);

        user.trigger("add-blur");
        user.trigger("measures");
        QVERIFY(user.settle() && user.find<QWidget>("figuresSection")->isVisible());
        QCOMPARE(list->topLevelItemCount(), 2);
        QCOMPARE_GE(3 * user.window.view().width(), 2 * 1280);
        const Scene scene = user.scene();
        QCOMPARE_GE(scene.panes[1].placement.x - scene.panes[0].placement.x - scene.panes[0].placement.width,
                    gutter - 1);

        user.trigger("difference");
        QVERIFY(user.open({files.add("b.png", opaqueNoise({20, 10}))}));
        QVERIFY(user.workspace().viewModel.state().mode == ViewMode::Single);
    }

    void aWipeLinesUpWithItsOriginal() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open(
            {files.add("a.png", test_images::painted({200, 100}, {.hasAlpha = false}, [](int x, int y) {
                           return reference::Pixel{{x / 255.0, y / 127.0, 0.5, 1}};
                       }))}));
        user.steps().set({{makeStep(StepKind::Crop, {80, 60, 100, 30}), makeStep(StepKind::Rotate, {90}),
                           makeStep(StepKind::Blur, {1}), makeStep(StepKind::Scale, {0.5})}});
        user.trigger("flicker");
        const QPoint at(user.window.view().width() / 2 + 60, user.window.view().height() / 3);
        const QColor original = user.look().pixel(at);
        user.trigger("flip");
        const QColor result = user.look().pixel(at);
        QVERIFY(user.scene().panes[0].placement == user.scene().panes[1].placement);
        QCOMPARE_LE(std::abs(original.red() - result.red()) + std::abs(original.green() - result.green()), 4);
        user.trigger("side");
        QVERIFY(user.settle() && user.scene().panes[0].content.picture.size == (Size{200, 100}));
    }

    void theViewsExposureBecomesAStep() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 100))}));
        user.trigger("brighter");
        const int shown = levelShown(user);
        click(&user.window, "makeItAStep");
        QCOMPARE(flagsOf(user), "--exposure 0.5");
        QCOMPARE((QList{levelShown(user, 0), levelShown(user, 1)}), (QList{100, shown}));
    }

    void cropsByHandlesWithShiftKeepingTheShape() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({200, 100}))}));
        user.trigger("cropTool");
        dragOn(user, {20, 10}, {120, 70});
        QCOMPARE(flagsOf(user), "--crop 100x60+20+10");
        dragOn(user, {60, 40}, {65, 0});
        dragOn(user, {125, 60}, {75, 20}, Qt::ShiftModifier);
        QCOMPARE(flagsOf(user), "--crop 50x30+25+0");
        user.press(Qt::Key_Right);
        user.press(Qt::SHIFT | Qt::Key_Up);
        user.press(Qt::Key_Return);
        QCOMPARE(flagsOf(user), "--crop 50x29+26+0");
        QVERIFY(user.settle() && user.scene().panes.at(1).content.picture.size == (Size{50, 29}));

        user.trigger("cropTool");
        click(user.find<QWidget>("toolOptions"), "turn-right");
        QCOMPARE(flagsOf(user), "--rotate 90 --crop 29x50+71+26");
        user.press(Qt::Key_Escape);
        QCOMPARE(flagsOf(user), "--crop 50x29+26+0");
    }

    void aRatioAndAnAngleSuitAnyImage() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({200, 100}))}));
        user.trigger("cropTool");
        QWidget* bar = user.find<QWidget>("toolOptions");
        Driver::pick(*bar, "cropRatio", "3:2");
        click(bar, "level");
        dragOn(user, {0, 40}, {200, 60});
        QCOMPARE(flagsOf(user), "--straighten -5.71 --crop-ratio 3:2,auto");
        click(bar, "portrait");
        QCOMPARE(flagsOf(user), "--straighten -5.71 --crop-ratio 2:3");

        QVERIFY(user.settle());

        click(bar, "primary");
        QVERIFY(bar->isHidden());
    }

    void aDraggedCropStaysOnItsCanvasAndKeepsItsRatio() {
        std::mt19937 random(7);
        const auto upTo = [&](int most) { return int(random() % (most + 1)); };
        for (int draw = 0; draw < 2000; ++draw) {
            const Rect from{upTo(100), upTo(60), 30 + upTo(70), 20 + upTo(20)};
            const Qt::Edges edges = std::array<Qt::Edges, 3>{{{}, Qt::LeftEdge, Qt::RightEdge}}[upTo(2)] |
                                    std::array<Qt::Edges, 3>{{{}, Qt::TopEdge, Qt::BottomEdge}}[upTo(2)];
            const Rect to = dragged(from, edges, {upTo(400) - 200, upTo(400) - 200}, 1.5, {200, 100});
            QVERIFY(!to.empty() && intersection(to, {0, 0, 200, 100}) == to);
            QVERIFY(edges ? std::abs(to.width - 1.5 * to.height) <= 1.25 : to.size() == from.size());
        }
    }

    void aPickedGreyBecomesGrey() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", test_images::flat({40, 40}, {{0.7, 0.6, 0.45, 1}}))}));
        user.trigger("add-balance");
        QVERIFY(user.settle());
        click(user.find<QWidget>("card"), "picker");
        dragOn(user, {20, 20}, {20, 20});
        const QColor picked = user.colorAt(1, {9, 9});
        QVERIFY2(picked.saturation() <= 2, qPrintable(picked.name()));
        QCOMPARE_LT(Cast::of(user.steps().steps()[0]).temperature, -20);

        emit user.find<ValueEditor>("temperature")->edited(30);
        QCOMPARE(qRound(Cast::of(user.steps().steps()[0]).temperature), 30);
    }

    void eachChannelHasACurve() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 128))}));
        user.trigger("add-curve");
        QVERIFY(user.settle());
        Driver::pick(user.window, "curveChannel", "Blue");
        auto* editor = user.window.findChild<CurveEditor*>();
        const QPointF middle = QRectF(editor->rect()).center();
        Driver::drag(editor, middle, middle - QPointF(0, (editor->height() - 12) / 4.0));
        QCOMPARE(flagsOf(user), "--curve '0:0,1:1;b=0:0,0.5:0.75,1:1'");
        QCOMPARE(user.colorAt(1, {4, 4}), qRgb(128, 128, 192));
    }

    void stepsAreFoundByTheirEverydayNames() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 128))}));
        for (const char* word : {"vignette", "EXPOSURE", "denoise"}) {
            click(&user.window, "addStep");
            QTest::keyClicks(QApplication::activePopupWidget()->findChild<QLineEdit*>(),
                             word + QString('\r'));
        }
        QCOMPARE(flagsOf(user), "--window 0.4 --exposure 0 --median 1");
    }

    void aCardFoldsAndSaysWhyItFails() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({20, 20}, 128))}));
        user.steps().set({{makeStep(StepKind::Crop, {20, 20}), makeStep(StepKind::Scale, {0.5}),
                           makeStep(StepKind::Crop, {15, 15})}});
        QVERIFY(user.settle());
        const auto cards = user.window.findChildren<StepCard*>();
        QVERIFY(!cards[0]->property("fails").toBool() && cards[2]->property("fails").toBool());
        QVERIFY(cards[2]->findChild<QLabel*>("failure")->text().contains("10x10"));
        cards[2]->findChild<QLabel*>("failure")->parentWidget()->findChild<QPushButton*>()->click();
        QVERIFY(user.settle() && !cards[2]->property("fails").toBool());

        const int open = cards[0]->height();
        click(cards[0], "fold");
        QTRY_COMPARE_LT(cards[0]->height(), open / 2);
    }

    void eachImageKeepsItsOwnStepsWhileBrowsing() {
        const Files files;
        files.add("2.png", grey({20, 20}, 20));
        {
            Driver user(onCpu);
            QVERIFY(user.open({files.add("1.png", grey({20, 20}, 10))}));

            user.trigger("add-blur");
            user.press(Qt::Key_Right);
            QVERIFY(user.settle() && user.steps().steps().empty() && !user.steps().canUndo());
            user.trigger("add-median");
            user.press(Qt::Key_Left);
            QVERIFY(user.settle() && user.steps().canUndo());
            QCOMPARE(flagsOf(user), "--blur 2");
        }
        Driver user(onCpu, false);
        QVERIFY(user.open({}));
        user.trigger("restoreSteps");
        QVERIFY(user.settle());
        user.press(Qt::Key_Right);
        QVERIFY(user.settle());
        QCOMPARE(flagsOf(user), "--median 1");
    }

    void menusActOnWhatIsPointedAt() {
        const Files files;
        files.add("2.png", grey({20, 20}, 20));
        Driver user(onCpu);
        QVERIFY(user.open({files.add("1.png", grey({20, 20}, 10))}));
        auto* strip = user.find<QAbstractItemView>("filmstrip");
        QTRY_VERIFY(strip->isVisible());
        const auto inStrip = [&](int row) {
            return strip->visualRect(strip->model()->index(row, 0)).center();
        };
        Driver::chooseInMenu(strip->viewport(), inStrip(1), "Compare as B");
        QCOMPARE(levelShown(user, 1), 20);

        const QPoint onB = user.onScreen(1, {5, 5}).toPoint();
        Driver::chooseInMenu(&user.window.view(), onB, "Copy the path");
        QCOMPARE(QApplication::clipboard()->text(), files.filePath("2.png"));
        Driver::chooseInMenu(&user.window.view(), onB, "Rename…", [] { willType("<b>Ours"); });
        QCOMPARE(user.label(1), "B  <b>Ours");

        Driver::chooseInMenu(strip->viewport(), inStrip(0), "Rename the file…", [] { willType("2.png"); });
        QVERIFY(user.notices.last().contains("exists") && files.image("2.png").number(0, 0, 0) == 20);
        Driver::chooseInMenu(strip->viewport(), inStrip(0), "Rename the file…", [] { willType("0.png"); });
        QVERIFY(user.settle() && !QFile::exists(files.filePath("1.png")));
        QCOMPARE(user.label(0), "A  0.png");

        Driver::chooseInMenu(user.find<QTreeWidget>("imageList")->viewport(), {20, 8},
                             "Duplicate as variant");
        QCOMPARE(user.workspace().images.count(), 3);
    }

    void aNoticeGoesByItselfAndTheNextIsShown() {
        Driver user(onCpu);
        auto* notice = user.find<NoticeBar>("notice");
        notice->post("Done", Severity::Information);
        QTRY_VERIFY_WITH_TIMEOUT(notice->isHidden(), 60000);
        notice->post("Failed", Severity::Error);
        QVERIFY(notice->isVisible());
    }

    void aHorizonIsDrawnOnTheResultAlone() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({200, 100}))}));
        user.trigger("add-flip");
        user.press(Qt::Key_H);
        QVERIFY(user.settle());
        QCOMPARE(user.scene().panes.size(), 1);
        dragOn(user, {0, 40}, {200, 60});
        QCOMPARE(flagsOf(user), "--flip h --straighten -5.71");
        QVERIFY(user.settle());
        QCOMPARE(user.scene().panes.size(), 2);
    }

    void swappingEqualStepsLeavesNothingBehind() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({16, 16}, 9))}));
        user.trigger("add-blur");
        user.trigger("add-blur");
        QVERIFY(user.settle());
        click(user.window.findChild<StepCard*>(), "down");
        user.trigger("undo");
        QVERIFY(user.settle());
        QCOMPARE(user.notices, QStringList());
    }

    void aPanesMenuExportsThatPaneEvenFromItsFooter() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", grey({40, 30}, 1)), files.add("b.png", grey({40, 30}, 2)),
                           files.add("c.png", grey({40, 30}, 3))}));
        user.trigger("grid");
        QVERIFY(user.settle());
        const Rect area = user.scene().panes.at(1).area;
        const QPoint footer = QPoint(area.x + 20, area.bottom() + 5) / user.window.devicePixelRatio();
        Driver::chooseInMenu(&user.window.view(), footer, "Export…",
                             [&] { Driver::willChoose(files.filePath("out.png")); });
        QVERIFY(user.settle());
        QCOMPARE(files.image("out.png").number(0, 0, 0), 2);
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(EditingTest)
#include "editing_test.moc"
