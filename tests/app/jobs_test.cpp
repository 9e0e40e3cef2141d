// Every background job at once, without a window: the load that scripts/sanitize gives ThreadSanitizer.
#include "app/files.h"
#include "model/browse/browser.h"
#include "model/browse/player.h"
#include "model/browse/thumbnails.h"
#include "model/files/recovery.h"
#include "model/files/reloader.h"
#include "model/files/saver.h"
#include "model/rank/ranking.h"
#include "model/view/frame_renderer.h"
#include "model/view/workspace.h"

#include <QSignalSpy>
#include <QTest>

#include <random>

using namespace texel;
using namespace texelview;

class JobsTest : public QObject {
    Q_OBJECT

private slots:
    void randomRequestsEndInTheRightState() {
        const Files files;
        const auto write = [&](const QString& folder, unsigned index, unsigned seed) {
            return files.add(QString("%1/%2.png").arg(folder).arg(index), opaqueNoise({150, 140}, seed));
        };
        for (unsigned i = 0; i < 4; ++i)
            for (const char* folder : {"a", "b"})
                write(folder, i, i);
        Workspace workspace({BackendKind::Cpu});
        Opener opener(workspace.images, workspace.viewModel, workspace.engines, workspace.notifier);
        Browser browser(workspace.images, workspace.viewModel, workspace.stage, workspace.notifier, opener);
        const Reloader reloader(workspace.images, workspace.notifier);
        const Recovery recovery(workspace.images, workspace.viewModel, workspace.notifier,
                                files.filePath("unsaved"));
        const Thumbnails thumbnails(browser, {16, 16}, nullptr);
        Saver saver(workspace.images, workspace.stage, workspace.engines);
        FrameRenderer renderer(workspace.stage.framesAhead());
        constexpr Size frame{200, 100};
        connect(&workspace.stage, &Stage::changed, &renderer, [&] {
            if (const auto scene = workspace.stage.scene(frame))
                renderer.request(Engine::cpu(), *scene, {}, false);
        });
        connect(&renderer, &FrameRenderer::ready, &browser, [&] { browser.frameWasShown(frame, {}); });
        QStringList failures;
        connect(&saver, &Saver::finished, this,
                [&](const Path&, const QString& failure) { failures << failure; });
        connect(&workspace.notifier, &Notifier::posted, this, [&](const QString& text, Severity severity) {
            failures << (severity == Severity::Information ? QString() : text);
        });
        workspace.comparison.setMeasuring(true);
        const std::vector<ImageRequest> pair{{files.filePath("a/0.png")}, {files.filePath("b/0.png")}};
        opener.open(pair, false);
        QTRY_COMPARE(browser.paths().size(), 4);

        std::mt19937 random(5);
        const auto blur = [&] { return makeStep(StepKind::Blur, {double(1 + random() % 9)}); };
        const std::vector<std::function<void()>> requests{
            [&] { workspace.images.current()->steps().set({{blur()}}); },
            [&] { workspace.images.current()->steps().undo(); },
            [&] { browser.goTo(int(random() % 4)); },
            [&] { opener.open(pair, false); },
            [&] { write("b", random() % 4, random()); },
            [&] { workspace.viewModel.chooseMode(ViewMode(random() % viewModeNames.size())); },
            [&] { workspace.viewModel.setCursor(QPointF(0.5, double(random() % 100) / 100)); },
            [&] { workspace.comparison.comparer().findDifference(1); },
            [&] { thumbnails.index(int(random() % 4)).data(Qt::DecorationRole); },
            [&] {
                saver.saveResult(*workspace.images.current(), files.filePath("saved.jpg"),
                                 {.write = {.overwrite = true}});
            }};
        for (int turn = 0; turn < 400; ++turn) {
            requests[random() % requests.size()]();
            QTest::qWait(int(random() % 4));
        }

        QTRY_VERIFY_WITH_TIMEOUT(!opener.isRunning() && !saver.isRunning(), 60000);
        Document& last = workspace.images.at(1);
        const Step step = blur();
        last.steps().set({{step}});
        const Image expected = Engine::cpu().process(io::readImage(last.path()).image, {&step, 1});
        QTRY_VERIFY_WITH_TIMEOUT(
            last.isCurrent() &&
                test_images::samePixels(Engine::cpu().download(last.result().surface), expected),
            60000);
        QCOMPARE(failures.join(""), "");
    }

    void aRankingFillsAroundPlayingAndPauses() {
        const Files files;
        constexpr int frames = 24;
        for (int i = 0; i < frames; ++i) {
            files.add(QString("a/%1.png").arg(i), grey({64, 64}, i));
            files.add(QString("b/%1.png").arg(i), grey({64, 64}, 2 * i));
        }
        Workspace workspace({BackendKind::Cpu});
        Opener opener(workspace.images, workspace.viewModel, workspace.engines, workspace.notifier);
        Browser browser(workspace.images, workspace.viewModel, workspace.stage, workspace.notifier, opener);
        Sequence sequence(workspace.images, browser, opener);
        Player player(sequence, browser, workspace.engines, workspace.notifier);
        Ranking ranking(workspace.images, workspace.viewModel, workspace.comparison, workspace.engines,
                        browser, sequence);
        player.waitFor(workspace.stage);
        player.framesPerSecond = 200;
        ranking.setWanted(true);
        const QSignalSpy arrivals(&browser, &Browser::arrived);
        opener.open({{files.filePath("a/0.png")}, {files.filePath("b/0.png")}}, false);
        QTRY_COMPARE(sequence.count(), frames);

        std::mt19937 random(6);
        const std::vector<std::function<void()>> requests{
            [&] { player.setPlaying(!player.isPlaying()); }, [&] { player.seek(int(random() % frames)); },
            [&] { ranking.setPaused(random() % 2 == 0); },
            [&] { workspace.viewModel.setMatching(&Matching::border, int(random() % 3)); }};
        for (int turn = 0; turn < 200; ++turn) {
            requests[random() % requests.size()]();
            QTest::qWait(int(random() % 12));
        }
        QVERIFY(!arrivals.isEmpty());

        player.setPlaying(false);
        ranking.setPaused(true);
        workspace.viewModel.setMatching(&Matching::border, 5);
        QVERIFY(QSignalSpy(&ranking, &Ranking::wasReset).wait(60000));
        QVERIFY(ranking.isRunning());
        QCOMPARE(ranking.placesDone(), 0);
        ranking.setPaused(false);
        QVERIFY(QSignalSpy(&ranking, &Activity::ended).wait(60000));
        QCOMPARE(ranking.placesDone(), frames);
        for (int i = 0; const PairResult& pair : ranking.candidates().at(0).pairs) {
            QCOMPARE(pair.measures.value().pixels, 54 * 54);
            QCOMPARE(qRound(pair.measures->errors.maxError * 255), i++);
        }
    }

    void aWholeEndsOnceAfterAllThatItsPartsSetOff() {
        JobQueue first;
        JobQueue second;
        Activity whole;
        whole.include({&first, &second});
        QString order;
        connect(&first, &Activity::ended, this, [&] {
            order += "first ";
            second.add([&](const JobContext& context) { context.deliver([&] { order += "second "; }); });
        });
        connect(&whole, &Activity::ended, this, [&] { order += "whole "; });
        first.add([](const JobContext&) {});
        Activity waiting;
        waiting.after(whole, [&] { order += "after"; });
        QVERIFY(QSignalSpy(&waiting, &Activity::ended).wait(60000));
        QCOMPARE(order, "first second whole after");
    }

    void aBatchSharesItsFilesAmongThreads() {
        const Files files;
        std::vector<Conversion> conversions(24);
        for (int i = 0; i < std::ssize(conversions); ++i)
            conversions[i] = {files.add(QString("%1.png").arg(i), grey({300, 200}, i)),
                              files.filePath(QString("%1.tif").arg(i))};
        int reports = 0;
        const BatchOutcome outcome = runBatch(conversions, {.recipe = {{makeStep(StepKind::Scale, {0.5})}}},
                                              {}, [&](const BatchProgress&) { ++reports; });
        QCOMPARE((QList{outcome.written, reports}), (QList{24, 24}));
        for (int i = 0; i < std::ssize(conversions); ++i)
            QVERIFY(test_images::samePixels(io::readImage(conversions[i].output).image, grey({150, 100}, i)));
    }
};

QTEST_GUILESS_MAIN(JobsTest)
#include "jobs_test.moc"
