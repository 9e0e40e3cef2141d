#include "app/files.h"
#include "core/live/live_server.h"
#include "core/sources/pasted.h"
#include "core/steps/preview.h"
#include "io/folder.h"
#include "model/files/opener.h"
#include "model/view/workspace.h"
#include "support/measured.h"

#include <texel/error.h>
#include <texelview.h>

#include <QSemaphore>
#include <QSignalSpy>
#include <QTest>

#include <future>
#include <random>

using namespace texel;
using namespace texelview;

namespace {

PaneContent content(Size size) {
    return {DisplayImage::of(Engine::cpu().upload(grey(size, 0)))};
}

bool settle(Workspace& workspace, const Opener& opener) {
    return QTest::qWaitFor([&] { return !opener.isRunning() && !workspace.stage.isRunning(); }, 60000);
}

struct NoWindow : LiveWindow {
    void openFile(const Path&, const QString&) override {}
    void closeFile(const Path&) override {}
    void bringForward(const QString&) override {}
    Frame openImage(const QString&, const std::stop_token&) override { throw Error("no window"); }
    void saveScreenshot(const Path&, bool, const std::stop_token&) override { throw Error("no window"); }
};

} // namespace

class ModelTest : public QObject {
    Q_OBJECT

private slots:
    void undoRetracesEveryEdit() {
        std::mt19937 random(7);
        StepStack stack;
        std::vector<io::Recipe> states{stack.recipe()};
        for (int i = 1; i < 200; ++i) {
            const int count = int(stack.steps().size());
            const int index = count > 0 ? int(random() % count) : 0;
            switch (count > 0 ? random() % 5 : 0) {
            case 0: stack.add(makeStep(StepKind::Blur, {double(i)})); break;
            case 1: stack.remove(index); break;
            case 2: stack.move(index, int(random() % count)); break;
            case 3: stack.reset(index, {9, 9}); break;
            default:
                stack.beginGesture();
                for (const double degrees : {0.25, 0.5, double(i)})
                    stack.replace(index, makeStep(StepKind::Rotate, {degrees}));
                stack.endGesture();
            }
            if (stack.recipe() != states.back())
                states.push_back(stack.recipe());
        }
        for (auto state = states.rbegin(); state != states.rend(); ++state, stack.undo())
            QVERIFY(stack.recipe() == *state);
        for (auto state = states.begin(); state != states.end(); ++state, stack.redo())
            QVERIFY(stack.recipe() == *state);
    }

    void theNewestJobWins() {
        LatestJob job;
        QSemaphore gate;
        QList<int> delivered;
        for (int i = 0; i < 5; ++i) {
            job.start([&, i](const JobContext& context) {
                gate.acquire();
                context.deliver([&, i] { delivered << i; });
            });
        }
        gate.release(2);
        QTRY_VERIFY(!job.isRunning());
        QCOMPARE(delivered, QList{4});
    }

    void fitShowsBothImagesAtOneZoom() {
        const Scene scene =
            layOut({800, 300}, {.mode = ViewMode::SideBySide}, {content({100, 50}), content({200, 50})});
        QVERIFY(scene.panes[0].placement == (Placement{100, 100, 200, 100}));
        QVERIFY(scene.panes[1].placement == (Placement{400, 100, 400, 100}));
        QVERIFY(naturalSize(scene.view, {content({100, 50}), content({200, 40})}) == (Size{400, 50}));
    }

    void zoomKeepsThePointUnderTheMouse() {
        const std::vector contents{content({640, 480}), content({300, 900})};
        const Scene scene = layOut({1000, 600}, {.mode = ViewMode::SideBySide, .zoom = 1}, contents);
        for (const QPointF mouse : {QPointF(120, 200), QPointF(800, 410)}) {
            const Scene closer = layOut(scene.size, scene.zoomed(mouse, 8), contents);
            QVERIFY((closer.paneAt(mouse)->toImage(mouse) - scene.paneAt(mouse)->toImage(mouse))
                        .manhattanLength() < 0.25);
        }
    }

    void aPreviewIsExactAt100PercentAndCloseWhenFitted() {
        const Engine engine = Engine::cpu();
        const Surface source = engine.upload(test_images::photoLike({2600, 1800}, {}));
        const io::Recipe recipe{{makeStep(StepKind::Scale, {1.1}), makeStep(StepKind::Rotate, {3}),
                                 makeStep(StepKind::Blur, {8})}};
        const Surface exact = engine.run(source, recipe.steps);
        Pipeline pipeline(engine, 0);

        const DisplayImage part = makePreview(engine, pipeline, source, recipe, {0.4, 0.3, 0.1, 0.1});
        const Rect region{qRound(part.part.x() * part.size.width), qRound(part.part.y() * part.size.height),
                          part.surface.size().width, part.surface.size().height};
        QVERIFY(reference::judge(engine.download(part.surface), engine.download(exact, region), {}).error <=
                1);

        const DisplayImage whole = makePreview(engine, pipeline, source, recipe, {0, 0, 1, 1});
        const Size small = whole.surface.size();
        QVERIFY(!whole.isExact && whole.size == exact.size() && small.pixels() < exact.size().pixels() / 3);
        const std::array shrink{makeStep(StepKind::Resize, {double(small.width), double(small.height)})};
        QVERIFY(errorsOf(engine, whole.surface, engine.run(exact, shrink)).psnr > 40);
    }

    void aPreviewOfAPhotographIsFilteredLikeIt() {
        const Engine engine = Engine::cpu();
        const Surface source = engine.upload(test_images::checkerboard({2600, 1800}, 37, Depth::U8));
        const auto previewWith = [&](std::optional<Filter> filter) {
            Step turn = makeStep(StepKind::Rotate, {3});
            turn.filter = filter;
            Pipeline pipeline(engine, 0);
            return engine.download(makePreview(engine, pipeline, source, {{turn}}, {0, 0, 1, 1}).surface);
        };
        QVERIFY(test_images::samePixels(previewWith({}), previewWith(Filter::Bicubic)));
    }

    void aResultTooLargeIsRefusedAndTheLastOneKept() {
        const Files files;
        Workspace workspace({BackendKind::Cpu});
        Opener opener(workspace.images, workspace.viewModel, workspace.engines, workspace.notifier);
        QSignalSpy notices(&workspace.notifier, &Notifier::posted);
        opener.open({{files.add("a.png", opaqueNoise({451, 300}))}}, false);
        QVERIFY(settle(workspace, opener));
        Document& document = *workspace.images.current();
        document.steps().add(makeStep(StepKind::Scale, {10000}));
        QVERIFY(settle(workspace, opener));
        QVERIFY(notices.size() == 1 && notices[0][0].toString().contains("4510000x3000000"));
        QVERIFY(document.result() && !document.isCurrent());
        QVERIFY(workspace.stage.contents().at(1).label.endsWith("out of date"));
        QSignalSpy withdrawn(&workspace.notifier, &Notifier::withdrawn);
        document.steps().undo();
        QCOMPARE(withdrawn.size(), 1);
        QVERIFY(settle(workspace, opener) && document.isCurrent());
    }

    void panningDoesNotRunTheStepsAgain() {
        const Files files;
        Workspace workspace({BackendKind::Cpu});
        Opener opener(workspace.images, workspace.viewModel, workspace.engines, workspace.notifier);
        opener.open({{files.add("a.png", opaqueNoise({64, 64})), {{makeStep(StepKind::Blur)}}}}, false);
        QVERIFY(settle(workspace, opener));
        const DisplayImage result = workspace.images.current()->result();
        workspace.viewModel.setState(workspace.stage.scene({200, 100}).value_or(Scene{}).zoomed({10, 10}, 9));
        QCOMPARE(workspace.viewModel.state().zoom, 9);
        QVERIFY(settle(workspace, opener) && workspace.images.current()->result() == result);
    }

    void closingAnImageChoosesNewSides() {
        ImageSet images;
        Document& first = images.add({}, {});
        QVERIFY(images.side(0) == (ImageVersion{&first, false}) &&
                images.side(1) == (ImageVersion{&first, true}));
        Document& second = images.add(pastedFrame(grey({2, 2}, 0)), {});
        QVERIFY(images.side(0) == (ImageVersion{&first, true}) &&
                images.side(1) == (ImageVersion{&second, true}));
        images.remove(&first);
        QVERIFY(images.current() == &second && images.side(0) == (ImageVersion{&second, false}));
    }

    // Here, as ThreadSanitizer cannot follow Qt's own threads in a window.
    void sendersShareALiveImageThatIsBeingRead() {
        constexpr int senderCount = 4;
        constexpr int lastLevel = 60;
        const Files files;
        qputenv("TEXELVIEW_SOCKET", files.filePath("live.sock").toUtf8());
        LiveStore store([] {});
        store.setEngine(Engine::cpu(), true);
        NoWindow window;
        const LiveServer server({}, {}, store, window, [](const QString&) {});
        const auto pixelsOf = [](const Image& image) {
            return client::Pixels{image.row<std::uint8_t>(0), image.width(), image.height(), 4,
                                  image.stride()};
        };
        client::Viewer().show("shared", pixelsOf(grey({8, 2 * senderCount}, 0)));
        std::array<std::future<void>, senderCount> senders;
        for (int i = 0; i < senderCount; ++i)
            senders[i] = std::async(std::launch::async, [&, i] {
                for (int level = 1; level <= lastLevel; ++level) {
                    client::Viewer viewer;
                    viewer.show("own", pixelsOf(grey({3, 3}, level)));
                    viewer.update("shared", pixelsOf(grey({8, 2}, level)), 0, 2 * i);
                }
            });
        for (int i = 0; i < senderCount; ++i) {
            while (senders[i].wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
                // No update is seen half done.
                const Image seen = store.at("shared")->read({}).pixels();
                QCOMPARE(seen.number(0, 2 * i, 0), seen.number(7, 2 * i + 1, 0));
            }
            senders[i].get();
            QCOMPARE(store.at("shared")->read({}).pixels().number(7, 2 * i, 0), lastLevel);
        }
        QCOMPARE(store.all().size(), 2);
    }

    void foldersAreInNaturalOrder() {
        const Files files;
        for (const char* name : {"b10.png", "B2.JPG", "a.txt", ".hidden.png", "b1.png", "sub/c.png"})
            files.add(name, QByteArray("x"));
        QCOMPARE(io::imagesIn(files.path()), (Paths{"b1.png", "B2.JPG", "b10.png"}));
        QCOMPARE(io::treeOf(files.path()).images.last(), "sub/c.png");
    }
};

QTEST_GUILESS_MAIN(ModelTest)
#include "model_test.moc"
