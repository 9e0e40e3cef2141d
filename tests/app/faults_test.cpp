#include "app/driver.h"
#include "app/gpu_faults.h"
#include "app/program.h"
#include "app/stand_in_gpu.h"
#include "support/engines.h"
#include "support/measured.h"
#include "support/needs.h"

#include <QLibrary>
#include <QOpenGLContext>
#include <QOpenGLWidget>
#include <QSignalSpy>

#include <random>

using namespace texel;
using namespace texelview;

namespace {

const std::vector userSteps{makeStep(StepKind::Rotate, {180}), makeStep(StepKind::Copy)};

MainWindow::Options withSteps(DisplayPath display = DisplayPath::Auto) {
    return {.settings = {.recipe = {userSteps}}, .display = display};
}

MainWindow::Options onStandIn(const std::shared_ptr<StandInGpu>& gpu) {
    MainWindow::Options options = withSteps(DisplayPath::Raster);
    options.cuda = {true, [gpu](int) { return detail::Access::engine(gpu); }};
    return options;
}

bool hasInterop() {
    return engines::cuda() && nvidiaDrawsWindows();
}

/// The steps are intact, their result is on screen, and the user was told once.
void checkCarriesOn(Driver& user, const Image& image, const QString& notice) {
    QVERIFY(user.settle());
    user.press(Qt::Key_0);
    QVERIFY(user.shows(1, Engine::cpu().process(image, userSteps)));
    QVERIFY(user.steps().steps() == userSteps);
    QCOMPARE(user.notices.size(), 1);
    QVERIFY2(user.notices[0].contains(notice), qPrintable(user.notices[0]));
}

} // namespace

class FaultsTest : public QObject {
    Q_OBJECT

    Files files_;
    const Image image_ = opaqueNoise({150, 100});
    const QString path_ = files_.add("a.png", image_);

    bool holdsTheImage(const QString& screenshot) const {
        const Surface whole = Engine::cpu().upload(files_.image(screenshot));
        return test_images::samePixels(Engine::cpu().download(whole, {0, 50, 150, 100}), image_);
    }

private slots:
    void aDriverTooOld() {
        MainWindow::Options options = withSteps();
        options.cuda = {true, [](int) -> Engine { throw DeviceError("the NVIDIA driver is too old"); }};
        Driver user(options);
        QVERIFY(user.open({path_}));
        checkCarriesOn(user, image_, "too old");
    }

    void aDeviceFailureReportedByManyJobs() {
        const auto gpu = std::make_shared<StandInGpu>();
        Driver user(onStandIn(gpu));
        QVERIFY(user.open({path_}));
        QCOMPARE(user.text("statusDevice"), "Stand-in");
        for (int job = 0; job < 3; ++job)
            user.workspace().notifier.handle(std::make_exception_ptr(DeviceOutOfMemory("out of memory")));
        checkCarriesOn(user, image_, "out of memory");
    }

    void aGpuLostBetweenFrames() {
        const auto gpu = std::make_shared<StandInGpu>();
        Driver user(onStandIn(gpu));
        QVERIFY(user.open({path_}) && !user.look().isNull());
        gpu->isLost = true;
        checkCarriesOn(user, image_, "is lost");
        QVERIFY(user.text("statusDevice").startsWith("CPU"));
    }

    void aDeviceFailureDuringASave() {
        const auto gpu = std::make_shared<StandInGpu>();
        Driver user(onStandIn(gpu));
        QVERIFY(user.open({path_}));
        QCOMPARE(user.text("statusDevice"), "Stand-in");
        Saver saver(user.workspace().images, user.workspace().stage, user.workspace().engines);
        const QSignalSpy finished(&saver, &Saver::finished);
        int attempts = 0;
        saver.saveWhenSettled("out.png", [&] {
            return [fails = ++attempts == 1] {
                if (fails)
                    throw DeviceError("the GPU is lost");
            };
        });
        QTRY_COMPARE(finished,
                     (QList<QVariantList>{{QVariant::fromValue(Path("out.png")), QString(), QStringList()}}));
        QCOMPARE(attempts, 2);
        checkCarriesOn(user, image_, "is lost");
    }

    void interopRefused() {
        Driver user(withSteps(DisplayPath::Interop));
        QVERIFY(user.open({path_}));
        for (int frame = 0; frame < 2; ++frame)
            static_cast<PresenterClient&>(user.window.view()).interopFailed("drawn by another GPU");
        checkCarriesOn(user, image_, "another GPU");
        QCOMPARE(user.window.view().path(), DisplayPath::OpenGl);
    }

    void aWindowDrawnByAnotherDriver() {
        NEED_GPU(engines::cuda());
        NEED(QLibrary("GLX_mesa", 0).load(), "Mesa's GLX");
        qputenv("__GLX_VENDOR_LIBRARY_NAME", "mesa");
        const Run run(files_, "a.png --backend cuda --zoom 100 --size 150x200 --screenshot hybrid.png");
        const Run demanding(files_, "a.png --backend cuda --display interop --screenshot never.png");
        qputenv("__GLX_VENDOR_LIBRARY_NAME", "nvidia");
        QCOMPARE(run.outcome(), "0");
        QVERIFY(holdsTheImage("hybrid.png"));
        QVERIFY2(demanding.refused("is not drawn by"), qPrintable(demanding.outcome()));
    }

    void aLostGlContext() {
        Driver user(withSteps(DisplayPath::Interop));
        QVERIFY(user.open({path_}) && !user.look().isNull());
        // Making it anew takes away the driver's context, and every object in it, behind the canvas's back.
        auto* canvas = user.window.findChild<QOpenGLWidget*>();
        QVERIFY(canvas->context()->create());
        canvas->update();
        QTRY_VERIFY(!user.notices.isEmpty());
        checkCarriesOn(user, image_, "was lost");
        QVERIFY(!user.window.findChild<QOpenGLWidget*>());
    }

    void noOpenGlAtAll() {
        qputenv("QT_XCB_GL_INTEGRATION", "none");
        const Run run(files_, "a.png --display opengl --zoom 100 --size 150x200 --screenshot plain.png");
        const Run demanding(files_, "a.png --display interop --screenshot never.png");
        qunsetenv("QT_XCB_GL_INTEGRATION");
        QCOMPARE(run.outcome(), "0");
        QVERIFY(holdsTheImage("plain.png"));
        QVERIFY2(demanding.refused("no OpenGL"), qPrintable(demanding.outcome()));
    }

    void aReplacedGlContext() {
        Driver user(withSteps(hasInterop() ? DisplayPath::Interop : DisplayPath::OpenGl));
        QVERIFY(user.open({path_}) && !user.look().isNull());
        auto* canvas = user.window.findChild<QOpenGLWidget*>();
        const QPointer<QOpenGLContext> first = canvas->context();
        QWidget other;
        canvas->setParent(&other);
        other.show();
        QVERIFY(QTest::qWaitForWindowExposed(&other));
        canvas->setParent(&user.window.view());
        canvas->show();
        user.press(Qt::Key_0);
        QVERIFY(user.shows(0, image_));
        QVERIFY(!first);
    }

    void closingDuringASave() {
        Driver user(withSteps());
        QVERIFY(user.open({files_.add("large.tif", opaqueNoise({2000, 1500}))}));
        user.window.exporter().exportComparison(files_.filePath("saved.png"), {});
        QVERIFY(!user.window.close());
        QTRY_VERIFY_WITH_TIMEOUT(!user.window.isVisible(), 60000);
        QCOMPARE(files_.image("saved.png").width(), 4000);
    }

    void thousandsOfRandomActions() {
        Driver user(withSteps());
        const QStringList paths{path_, files_.add("b.exr", test_images::hostile({33, 70}, {Depth::F32}, 2)),
                                files_.add("c.png", grey({1, 1}, 5))};
        QVERIFY(user.open(paths));
        QList<QAction*> actions;
        // Those that end in an ellipsis open a dialog.
        for (QAction* action : user.window.actions())
            if (!action->text().endsWith("…") &&
                !QStringList{"quit", "about", "fullScreen"}.contains(action->objectName()))
                actions << action;

        std::mt19937 random(11);
        const auto anyPoint = [&](const QWidget* widget) {
            return QPointF(double(random() % (widget->width() + 1)),
                           double(random() % (widget->height() + 1)));
        };
        for (int turn = 0; turn < 3000; ++turn) {
            const unsigned choice = random() % 100;
            if (user.workspace().images.count() == 0 || choice == 0) {
                QVERIFY(user.open(paths.mid(qsizetype(random() % 3))));
            } else if (user.steps().steps().size() > 4) {
                user.steps().remove(0);
            } else if (choice < 45) {
                actions[qsizetype(random() % actions.size())]->trigger();
            } else if (choice < 55) {
                user.wheel(anyPoint(&user.window.view()), int(random() % 7) - 3);
            } else if (choice < 70) {
                const Qt::KeyboardModifier modifiers[]{Qt::NoModifier, Qt::ShiftModifier,
                                                       Qt::ControlModifier};
                Driver::drag(&user.window.view(), anyPoint(&user.window.view()),
                             anyPoint(&user.window.view()), modifiers[random() % 3]);
            } else {
                const auto controls = user.window.findChild<QWidget*>("sidePanel")->findChildren<QWidget*>();
                QWidget* control = controls[qsizetype(random() % controls.size())];
                const auto* button = qobject_cast<QToolButton*>(control);
                const bool opensPopup = control->inherits("QComboBox") || (button && button->menu()) ||
                                        control->objectName().endsWith("Large") ||
                                        control->inherits("QPushButton") ||
                                        control->toolTip().startsWith("Add images");
                if (control->isVisible() && !opensPopup)
                    Driver::drag(control, anyPoint(control), anyPoint(control));
            }
            QCoreApplication::processEvents();
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
            if (turn % 25 == 0)
                QVERIFY(user.settle());
        }
        QVERIFY(user.open({path_}));
        user.workspace().viewModel.setState({.zoom = 1});
        user.workspace().viewModel.chooseMode(ViewMode::SideBySide);
        QVERIFY(user.shows(0, image_));
    }

    void anImageTooTallForTheGpu() {
        NEED_GPU(hasInterop());
        Driver user(withSteps());
        QVERIFY(user.open({files_.add("tall.png", grey({3, 600000}, 77))}));
        user.press(Qt::Key_0);
        QCOMPARE(qRed(user.colorAt(1, {1.5, 300000})), 77);
        QVERIFY(user.text("statusDevice").endsWith("in tiles"));
        QCOMPARE(user.notices, QStringList());
        // No array holds all that this one pixel depends on.
        user.steps().add(makeStep(StepKind::Resize, {1, 1}));
        QCOMPARE(qRed(user.colorAt(1, {0.5, 0.5})), 77);
        QCOMPARE(user.notices.size(), 1);
        QVERIFY(user.open({path_}));
        QVERIFY(user.workspace().engines.engine()->isCuda());
    }

    void anExportTooTallForTheGpu() {
        NEED_GPU(hasInterop());
        Driver user(withSteps());
        QVERIFY(user.open({files_.add("tall.png", grey({3, 70000}, 77))}));
        user.window.exporter().exportComparison(files_.filePath("export.png"), {false, false});
        QVERIFY(user.settle());
        QVERIFY(test_images::samePixels(files_.image("export.png"), grey({6, 70000}, 77)));
    }

    void aGpuOutOfMemory() {
        NEED_GPU(hasInterop());
        Driver user(withSteps());
        QVERIFY(user.open({path_}));
        const auto held = fillGpuMemory(96 << 20);
        QVERIFY(held);
        user.steps().add(makeStep(StepKind::Scale, {60}));
        QVERIFY(user.settle());
        QVERIFY(user.workspace().images.current()->isCurrent());
        user.steps().undo();
        checkCarriesOn(user, image_, "out of memory");
    }

    void nineLargeImagesStayOnASmallGpu_data() {
        QTest::addColumn<double>("degrees");
        QTest::newRow("upright") << 0.5;
        QTest::newRow("on twice the canvas") << 30.0;
    }
    void nineLargeImagesStayOnASmallGpu() {
        QFETCH(double, degrees);
        NEED_GPU(hasInterop());
        const auto held = fillGpuMemory(std::size_t{6} << 30);
        const std::vector steps{makeStep(StepKind::Rotate, {degrees}), makeStep(StepKind::Blur, {2}),
                                makeStep(StepKind::Sharpen, {1})};
        Driver user({.settings = {.recipe = {steps}, .backend = {BackendKind::Cuda}}});
        QStringList paths;
        for (int i = 0; i < 9; ++i)
            paths << files_.add(QString("8k/%1.jpg").arg(i), grey({7680, 4320}, 10 + 20 * i));
        QVERIFY(user.open(paths));
        for (int i = 0; i < 9; ++i)
            QCOMPARE(qRed(user.colorAt(i, {4000, 3000})), 10 + 20 * i);
        user.workspace().viewModel.set(&ViewState::map, MapKind::Flip);
        user.workspace().viewModel.chooseMode(ViewMode::Difference);
        QVERIFY(!user.look().isNull() && user.workspace().comparison.comparer().mapIsCurrent());
        QVERIFY(user.workspace().comparison.comparer().measures());
        QCOMPARE(user.notices, QStringList());
        QCOMPARE(user.window.view().path(), DisplayPath::Interop);
    }

    void scratchMemoryReclaimsIdleArrays() {
        NEED_GPU(engines::cuda());
        const Engine engine = Engine::cuda();
        const Surface a = engine.upload(grey({7680, 600}, 1));
        const Surface b = engine.upload(grey({7680, 600}, 90));
        engine.upload(test_images::flat({8000, 8000}, {}, Depth::F32));
        const auto held = fillGpuMemory(4 << 20);
        QVERIFY(held);
        QVERIFY(flipOf(engine, a, b) > 0.1);
    }

    void anImageInDeviceMemoryNeverVisitsTheHost() {
        NEED_GPU(engines::cuda());
        const Engine& engine = *engines::cuda();
        Image image = opaqueNoise({90, 70});
        const auto memory = copyToGpu(image.row(0), image.bytes());
        const Image onDevice = Image::wrap(memory.get(), image.size(), image.format(), image.stride(),
                                           MemoryKind::Device, memory);
        const Surface updated =
            engine.update(engine.upload(onDevice), onDevice.part({5, 6, 20, 10}), {60, 50});
        image.paste(image.part({5, 6, 20, 10}), {60, 50});
        QVERIFY(test_images::samePixels(engine.download(updated), image));
    }

    void anErrorOfOtherCodeIsNotTakenForOurs() {
        NEED_GPU(hasInterop());
        QVERIFY(leaveCudaError());
        QVERIFY(test_images::samePixels(engines::cuda()->process(image_, userSteps),
                                        Engine::cpu().process(image_, userSteps)));
        Driver user(withSteps());
        QVERIFY(user.open({path_}));
        QVERIFY(leaveCudaError());
        user.press(Qt::Key_0);
        QVERIFY(user.shows(0, image_));
        QCOMPARE(user.notices, QStringList());
        QCOMPARE(user.window.view().path(), DisplayPath::Interop);
    }

    // Last, as nothing can use the GPU after it.
    void aPoisonedCudaContext() {
        NEED_GPU(hasInterop());
        Driver user(withSteps());
        QVERIFY(user.open({path_}) && !user.look().isNull());
        QVERIFY2(user.window.view().path() == DisplayPath::Interop,
                 qPrintable(user.text("statusDevice") + ' ' + user.notices.join(' ')));
        QVERIFY(poisonCudaContext());
        checkCarriesOn(user, image_, "on the CPU");
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(FaultsTest)
#include "faults_test.moc"
