// Choosing from a folder of photographs, correcting them and exporting them.
#include "app/driver.h"
#include "app/files.h"
#include "core/steps/step_edits.h"

#include <QListView>

#include <random>

using namespace texel;
using namespace texelview;

namespace {

/// Landscapes and portraits, of two cameras.
void addShoot(const Files& files) {
    const Size sizes[]{{300, 200}, {200, 300}, {300, 200}, {150, 200}};
    for (int i = 0; i < 4; ++i)
        files.add(QString("IMG_000%1.png").arg(i + 1), grey(sizes[i], 10 * (i + 1)));
}

QString flagsOf(Driver& user) {
    return user.settle() ? io::commandLineFor(user.steps().recipe(), "a", {}).section(' ', 3) : "busy";
}

QString flagsAfter(Driver& user, Qt::Key key) {
    user.press(key);
    return flagsOf(user);
}

QString openNames(Driver& user) {
    QStringList names;
    for (const Document* document : user.settle() ? user.workspace().images.all() : std::vector<Document*>())
        names << document->name();
    return names.join(' ');
}

const Step wideCrop = makeStep(StepKind::Crop, {270, 180, 30, 0});

} // namespace

class ShootTest : public QObject {
    Q_OBJECT

private slots:
    void applyToAllFitsTheCropAndKeepsWhatIsAPhotosOwn() {
        const Files files;
        addShoot(files);
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("IMG_0003.png")}));
        user.steps().set({{makeStep(StepKind::Crop, {50, 50, 1, 2}), makeStep("exposure", {{"stops", 2.0}}),
                           makeStep(StepKind::Blur, {1})}});
        QCOMPARE(flagsAfter(user, Qt::Key_Home), "");
        QVERIFY(user.workspace().images.isEdited(files.filePath("IMG_0003.png")));
        user.steps().set({{wideCrop, makeStep("exposure", {{"stops", 1.0}})}});
        user.find<QAbstractButton>("applyToAll")->click();
        QVERIFY(user.settle());
        QCOMPARE(flagsAfter(user, Qt::Key_Right), "--crop 180x270+20+0 --exposure 1");
        QCOMPARE(flagsAfter(user, Qt::Key_Right), "--crop 50x50+1+2 --blur 1 --exposure 1");
        user.trigger("undo");
        QCOMPARE(flagsOf(user), "--crop 50x50+1+2 --exposure 2 --blur 1");
        Driver::willAnswer(Driver::runBatch);
        user.trigger("batch");
        QVERIFY(files.image("results/IMG_0004.png").size() == (Size{120, 180}));
        QVERIFY(files.image("results/IMG_0003.png").size() == (Size{50, 50}));
    }

    void applyingAgainReplacesTheLastTimeAndCanBeUndone() {
        const Files files;
        addShoot(files);
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("IMG_0001.png")}));
        for (const Step& step : {wideCrop, makeStep(StepKind::Blur, {3})}) {
            user.steps().set({{step}});
            user.trigger("applyToAll");
            QVERIFY(user.settle());
        }
        const Path third = files.filePath("IMG_0003.png");
        QCOMPARE(user.workspace().images.stepsByFile()[third].steps, user.steps().steps());
        takeOffer(user);
        QCOMPARE(user.workspace().images.stepsByFile()[third].steps, std::vector{wideCrop});
    }

    void typedStepsGoToAllAndTheirCropComesBackAsItWas() {
        const Files files;
        addShoot(files);
        Driver user({.settings = {.recipe = {{wideCrop}}, .backend = {BackendKind::Cpu}}});
        QVERIFY(user.open({files.filePath("IMG_0001.png")}));
        QCOMPARE(flagsAfter(user, Qt::Key_End), "--crop 120x180+30+0");
        Driver::willAnswer(Driver::runBatch);
        user.trigger("batch");
        QVERIFY(files.image("results/IMG_0002.png").size() == (Size{180, 270}));
        user.trigger("firstImage");
        QCOMPARE(flagsOf(user), "--crop 270x180+30+0");
        QCOMPARE(user.notices, QStringList());
    }

    void onlyFramesAndComparedFoldersShareTheirSteps_data() {
        QTest::addColumn<QStringList>("names");
        QTest::addColumn<QStringList>("opened");
        QTest::addColumn<bool>("shares");
        QTest::addColumn<bool>("plays");
        QTest::newRow("a burst") << QStringList{"a/DSC_0001.jpg", "a/DSC_0002.jpg"} << QStringList{"a"}
                                 << false << false;
        QTest::newRow("a render") << QStringList{"a/f_0001.png", "a/f_0002.png"} << QStringList{"a"} << true
                                  << true;
        QTest::newRow("two folders") << QStringList{"a/1.png", "a/2.png", "b/1.png", "b/2.png"}
                                     << QStringList{"a", "b"} << true << false;
    }
    void onlyFramesAndComparedFoldersShareTheirSteps() {
        QFETCH(QStringList, names);
        QFETCH(QStringList, opened);
        QFETCH(bool, shares);
        QFETCH(bool, plays);
        const Files files;
        for (const QString& name : names)
            files.add(name, grey({16, 16}, 9));
        Driver user(onCpu);
        QVERIFY(user.open(opened.replaceInStrings(QRegularExpression("^"), files.path() + '/')));
        user.steps().add(makeStep(StepKind::Blur, {1}));
        QCOMPARE(flagsAfter(user, Qt::Key_Right), shares ? "--blur 1" : "");
        QCOMPARE(user.find<QWidget>("player")->isVisible(), plays);
    }

    void aCarriedCropFitsAnyImageAndKeepsItsShape() {
        std::mt19937 random(3);
        const auto between = [&](int least, int most) { return least + int(random() % (most - least + 1)); };
        for (int draw = 0; draw < 2000; ++draw) {
            const Size from{between(100, 900), between(100, 900)};
            const Size to{between(100, 900), between(100, 900)};
            const Size crop{between(50, from.width), between(50, from.height)};
            const Step step = withRectangle(
                makeStep(StepKind::Crop), {between(0, 900), between(0, 900), crop.width, crop.height}, from);
            const io::Recipe carried = SharedSteps{{{step}}, from}.after({}, to);
            const Size size = resultSize(to, carried.steps);
            const double ratio =
                double(std::min(crop.width, crop.height)) / std::max(crop.width, crop.height);
            QCOMPARE_LE(
                std::abs(std::min(size.width, size.height) - ratio * std::max(size.width, size.height)), 1);
        }
    }

    void aBatchTakesOwnStepsAndThenCommonOnes() {
        const Files files;
        addShoot(files);
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("IMG_0001.png")}));
        user.steps().add(wideCrop);
        QCOMPARE(flagsAfter(user, Qt::Key_Right), "");
        user.steps().add(makeStep(StepKind::Scale, {0.1}));
        Driver::willAnswer([](QWidget& dialog) {
            Driver::pick(dialog, "commonSteps", "This image's");
            Driver::runBatch(dialog);
        });
        user.trigger("batch");
        const auto widthOf = [&](int i) {
            return files.image(QString("results/IMG_000%1.png").arg(i)).width();
        };
        QCOMPARE((QList{widthOf(1), widthOf(2), widthOf(3)}), (QList{27, 20, 30}));
    }

    void carriedStepsCostNoPhotoItsOwn() {
        const Files files;
        addShoot(files);
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("IMG_0002.png")}));
        user.steps().add(makeStep(StepKind::Blur, {2}));
        QCOMPARE(flagsAfter(user, Qt::Key_Left), "");
        user.steps().add(makeStep(StepKind::Blur, {1}));
        user.trigger("keepSteps");
        QCOMPARE(flagsAfter(user, Qt::Key_Right), "--blur 1");
        user.trigger("keepSteps");
        QCOMPARE(flagsAfter(user, Qt::Key_Left), "--blur 1");
        QCOMPARE(flagsAfter(user, Qt::Key_Right), "--blur 1");
        user.trigger("undo");
        QCOMPARE(flagsOf(user), "--blur 2");
    }

    void aShootThatIsOpenedAgainOffersItsSteps() {
        const Files files;
        addShoot(files);
        Driver user(onCpu);
        for (double sigma = 1; const QString& path :
                               {files.filePath("IMG_0002.png"), files.add("other/a.png", grey({8, 8}, 1))}) {
            QVERIFY(user.open({path}));
            user.steps().add(makeStep(StepKind::Blur, {sigma++}));
            QVERIFY(user.settle());
        }
        const QDir stored(qEnvironmentVariable("XDG_DATA_HOME") + "/texelview/unsaved");
        QTRY_VERIFY(!QDir(stored.path()).entryList({"offered-*"}).isEmpty());
        QVERIFY(user.open({files.path()}));
        QTRY_VERIFY(user.text("noticeText").contains("before: IMG_0002.png"));
        takeOffer(user);
        QTRY_VERIFY(user.workspace().images.isEdited(files.filePath("IMG_0002.png")));
    }

    void theZoomStaysBetweenImagesOfOneSize() {
        const Files files;
        addShoot(files);
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("IMG_0001.png")}));
        user.workspace().viewModel.set(&ViewState::zoom, 4.0);
        user.window.browser().goTo(2);
        QVERIFY(user.settle());
        QCOMPARE(user.workspace().viewModel.state().zoom, 4);
        user.window.browser().goTo(1);
        QVERIFY(user.settle());
        QVERIFY(!user.workspace().viewModel.state().zoom);
    }

    void keepersAreRememberedExportedAndCopiedWithoutReplacing() {
        const Files files;
        addShoot(files);
        {
            Driver user(onCpu);
            QVERIFY(user.open({files.path()}));
            user.press(Qt::Key_Y);
            auto* strip = user.find<QListView>("filmstrip");
            QTRY_VERIFY(strip->isVisible());
            QTest::mouseClick(strip->viewport(), Qt::LeftButton, {},
                              strip->visualRect(strip->model()->index(2, 0)).topLeft() + QPoint(10, 46));
            QCOMPARE(openNames(user), "IMG_0001.png");
        }
        Driver user(onCpu, false);
        QVERIFY(user.open({files.path()}));
        Driver::willAnswer(Driver::runBatch);
        user.trigger("exportKeepers");
        QCOMPARE(QDir(files.filePath("results")).entryList(QDir::Files),
                 (QStringList{"IMG_0001.png", "IMG_0003.png"}));
        files.add("best/IMG_0001.png", "another");
        Driver::willChoose(files.filePath("best"));
        user.trigger("copyKeepers");
        QVERIFY(user.settle());
        QCOMPARE(files.bytes("best/IMG_0003.png"), files.bytes("IMG_0003.png"));
        QCOMPARE(files.bytes("best/IMG_0001.png"), "another");
        QVERIFY(user.notices.last().contains("was not replaced"));
    }

    void browsingNeverOpensAFileTwice() {
        const Files files;
        QStringList paths;
        for (const char name : QByteArray("abcdefghij"))
            paths << files.add(QString(name) + ".png", grey({16, 16}, name));
        Driver user(onCpu);
        QVERIFY(user.open(paths));
        const QString before = openNames(user);
        user.press(Qt::Key_Right);
        QCOMPARE(openNames(user), before);
        QCOMPARE(user.workspace().images.current()->name(), "b.png");
    }

    void bWalksPastAWithItsOwnSteps() {
        const Files files;
        addShoot(files);
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("IMG_0001.png")}));
        user.steps().add(makeStep(StepKind::Blur, {1}));
        QCOMPARE(flagsAfter(user, Qt::Key_Right), "");
        auto* strip = user.find<QListView>("filmstrip");
        Driver::chooseInMenu(strip->viewport(), strip->visualRect(strip->model()->index(0, 0)).center(),
                             "Compare as B");
        QCOMPARE(flagsOf(user), "--blur 1");
        user.press(Qt::Key_Right);
        QCOMPARE(openNames(user), "IMG_0002.png IMG_0003.png");
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(ShootTest)
#include "shoot_test.moc"
