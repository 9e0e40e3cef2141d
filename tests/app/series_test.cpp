#include "core/ranking/score_table.h"
#include "core/steps/variants.h"
#include "driver.h"
#include "methods.h"
#include "program.h"
#include "support/numbers.h"
#include "ui/dialogs/figure_dialog.h"
#include "ui/widgets/plot.h"

#include <QAction>
#include <QApplication>
#include <QByteArray>
#include <QChar>
#include <QClipboard>
#include <QDialog>
#include <QFile>
#include <QJsonValue>
#include <QLineEdit>
#include <QLineF>
#include <QList>
#include <QObject>
#include <QPointF>
#include <QPushButton>
#include <QRect>
#include <QRegularExpression>
#include <QString>
#include <QStringList>
#include <QTest>
#include <QToolButton>
#include <QTreeView>
#include <QWidget>

using namespace texel;
using namespace texelview;

namespace {

[[nodiscard]] bool ranks(Driver& user) {
    const Ranking& ranking = user.window.series().ranking();
    return user.settle() && QTest::qWaitFor(
                                [&] {
                                    return !ranking.isRunning() && ranking.places() > 0 &&
                                           ranking.placesDone() == ranking.places();
                                },
                                60000);
}

QString openFiles(Driver& user) {
    QStringList names;
    for (const Document* document : user.settle() ? user.workspace().images.all() : std::vector<Document*>())
        names << document->path().shown().section('/', -2);
    return names.join(' ');
}

QStringList folders(const Files& files, const QStringList& names) {
    QStringList paths;
    for (const QString& name : names)
        paths << files.filePath(name);
    return paths;
}

QString copied(Driver& user, const QString& format) {
    user.trigger("copy" + format);
    return QApplication::clipboard()->text();
}

/// Frame 138 is the worst, and every tenth differs a little.
void addFrames(const Files& files, int count) {
    for (int i = 1; i <= count; ++i) {
        const QString number = QString("_%1.png").arg(i, 4, 10, QChar('0'));
        files.add("run/ref" + number, grey({16, 16}, i));
        files.add("run/test" + number, grey({16, 16}, i + (i == 138 ? 50 : i % 10 == 0 ? 3 : 0)));
    }
}

const MainWindow::Options onBest{
    .settings = {.backend = {Engine::cudaMayWork() ? BackendKind::Cuda : BackendKind::Cpu}}};

} // namespace

class SeriesTest : public QObject {
    Q_OBJECT

private slots:
    void fourMethodsHaveTheNumbersOfTheCommand() {
        const Files files;
        addMethods(files);
        Driver user(onBest);
        QVERIFY(user.open(folders(files, {"truth", "poor", "good", "bad", "fair"})));
        user.press(Qt::Key_Right);
        QCOMPARE(openFiles(user), "truth/dog.png poor/dog.png good/dog.png bad/dog.png fair/dog.png");
        const Scene scene = user.scene();
        for (int i = 1; i < 5; ++i) {
            QCOMPARE(scene.panes[i].content.footer.scores.at(0).isBest, i == 2);
            QCOMPARE(scene.panes[i].content.footer.bytes,
                     stampOf(user.workspace().images.at(i).path()).bytes);
        }

        user.trigger("ranking");
        QVERIFY(ranks(user));
        const Run run(files, {"compare", "truth", "poor", "good", "bad", "fair", "--json", "--backend",
                              Engine::cudaMayWork() ? "cuda" : "cpu"});
        const QString csv = copied(user, "CSV");
        for (const QJsonValue candidate : run.json()["candidates"].toArray()) {
            const QString row = QString("\"%1\",\"Mean\",").arg(candidate["name"].toString());
            const QStringList cells = csv.section(row, 1).split(',');
            for (int i = 0; const char* key : {"psnr", "ssim", "flip"})
                QCOMPARE(cells.value(i++).toDouble(), candidate["mean"][key].toDouble());
        }

        auto* table = user.find<QTreeView>("rankingTable");
        table->sortByColumn(1, Qt::AscendingOrder);
        QVERIFY(copied(user, "Markdown")
                    .contains(QRegularExpression(R"(\| good \| \*\*.*\n\| fair .*\n\| poor .*\n\| bad )")));
        emit table->clicked(table->model()->index(2, 0, table->model()->index(3, 0)));
        QVERIFY(user.settle());
        QCOMPARE(user.workspace().images.side(1).document->path().shown().section('/', -2), "bad/owl.png");
    }

    void filesPickedFromOneFolderAreRankedAsTheyAre() {
        const Files files;
        for (const auto& [name, level] :
             {std::pair{"a.png", 0}, {"b.png", 1}, {"c.png", 2}, {"other.png", 99}})
            files.add(name, grey({16, 16}, level));
        Driver user(onCpu);
        QVERIFY(user.open(folders(files, {"a.png", "b.png", "c.png"})));
        user.trigger("ranking");
        const Ranking& ranking = user.window.series().ranking();
        for (Document* edited : user.workspace().images.all()) {
            user.workspace().images.setCurrent(edited);
            QVERIFY(ranks(user));
            QCOMPARE(ranking.places(), 1);
            QCOMPARE(qRound(ranking.candidates().at(1).pairs[0].measures.value().errors.maxError * 255), 2);
            QCOMPARE(ranking.verdictAt(0), Ranking::Verdict::Unknown);
        }
    }

    void aMissingFileIsMarkedAndStopsNothing() {
        const Files files;
        addMethods(files);
        QFile::remove(files.filePath("good/dog.png"));
        Driver user(onCpu);
        QVERIFY(user.open(folders(files, {"truth", "good", "bad"})) && ranks(user));
        const Ranking& ranking = user.window.series().ranking();
        QCOMPARE(ranking.verdictAt(1), Ranking::Verdict::Unmeasured);
        QVERIFY(!standingsOf(ranking.candidates(), ranking.metrics())[0].means[0].isBest);
        user.trigger("nextDiffering");
        QCOMPARE(openFiles(user), "truth/dog.png good/dog.png bad/dog.png");
        QVERIFY(!user.scene().panes[1].content.picture);
        QVERIFY(user.scene().panes[2].content.footer.scores.at(0).value);
        files.add("good/dog.png", files.image("truth/dog.png"));
        QTRY_COMPARE_WITH_TIMEOUT(ranking.verdictAt(1), Ranking::Verdict::Differs, 20000);
    }

    void foldersPairByPrefixAndNumber() {
        const Files files;
        for (const char* name : {"a/cat.png", "a/dog.png", "b/cat_x2.png", "b/cat_x4.png", "b/dog_x2.png",
                                 "b/dog_x4.png", "c/f1.png", "c/f2.png", "c/f3.png", "d/g1.png", "d/g3.png"})
            files.add(name, grey({8, 8}, 1));
        Driver user(onCpu);
        QVERIFY(user.open(folders(files, {"a/cat.png", "b/cat_x4.png"})));
        user.press(Qt::Key_Right);
        QCOMPARE(openFiles(user), "a/dog.png b/dog_x4.png");
        QVERIFY(user.open(folders(files, {"c", "d"})));
        user.press(Qt::Key_End);
        QCOMPARE(openFiles(user), "c/f3.png d/g3.png");
    }

    void theWorstOfTwoHundredFramesIsFoundByItsPlot() {
        const Files files;
        addFrames(files, 200);
        Driver user(onBest);
        QVERIFY(user.open(folders(files, {"run/ref_0001.png", "run/test_0001.png"})) && ranks(user));
        auto* plot = user.find<Plot>("framePlot");
        QVERIFY(plot->isVisible());
        const std::vector<double> curve = plot->shown().series.at(0).values;
        QCOMPARE(std::ranges::max_element(curve) - curve.begin(), 137);
        user.trigger("worstFrame");
        QCOMPARE(openFiles(user), "run/ref_0138.png run/test_0138.png");
        user.trigger("nextDiffering");
        QCOMPARE(openFiles(user), "run/ref_0140.png run/test_0140.png");
        Driver::drag(plot, {plot->xOf(100), 20}, {plot->xOf(33), 20});
        QCOMPARE(levelShown(user), 33);
    }

    void theWorstFrameIsWaitedForWhileTheRankingFills() {
        const Files files;
        addFrames(files, 200);
        Driver user(onBest);
        const Ranking& ranking = user.window.series().ranking();
        int measuredWhenAsked = -1;
        connect(&ranking, &Ranking::wasReset, &user.window, [&] {
            if (ranking.places() < 200)
                return;
            measuredWhenAsked = ranking.placesDone();
            user.trigger("worstFrame");
        });
        QVERIFY(user.open(folders(files, {"run/ref_0001.png", "run/test_0001.png"})));
        QVERIFY(ranks(user));
        QCOMPARE(measuredWhenAsked, 0);
        QTRY_COMPARE(openFiles(user), "run/ref_0138.png run/test_0138.png");
    }

    void playingShowsEveryFrameInOrderAndLoops() {
        const Files files;
        addFrames(files, 6);
        Driver user(onBest);
        QVERIFY(user.open(folders(files, {"run/ref_0001.png", "run/test_0001.png"})));
        user.trigger("difference");
        QString order;
        connect(&user.window.browser(), &Browser::arrived, &user.window,
                [&] { order += QString::number(user.window.browser().position() + 1); });
        Player& player = user.window.series().player();
        user.trigger("play");
        QTRY_VERIFY_WITH_TIMEOUT(order.size() >= 9, 20000);
        QCOMPARE(order.left(9), "234561234");
        user.trigger("loop");
        QTRY_VERIFY_WITH_TIMEOUT(!player.isPlaying(), 20000);
        QCOMPARE(openFiles(user), "run/ref_0006.png run/test_0006.png");
        order.clear();
        user.trigger("play");
        QTRY_VERIFY_WITH_TIMEOUT(!player.isPlaying(), 20000);
        QCOMPARE(order, "123456");
    }

    void theFramesOfSeveralFilesAdvanceTogether() {
        const Files files;
        for (int offset = 0; const char* name : {"a.npy", "b.npy", "c.npy"}) {
            QByteArray stack =
                QByteArray("\x93NUMPY\1\0\x76\0", 10) +
                QByteArray("{'descr': '|u1', 'fortran_order': False, 'shape': (5, 12, 12, 1), }")
                    .leftJustified(117) +
                '\n';
            for (int frame = 1; frame <= 5; ++frame)
                stack += QByteArray(144, char(100 + 10 * frame + (frame == 4 ? offset : 0)));
            files.add(name, stack);
            offset += 3;
        }
        Driver user(onCpu);
        QVERIFY(user.open(folders(files, {"a.npy", "b.npy", "c.npy"})) && ranks(user));
        user.trigger("worstFrame");
        QCOMPARE(QList({levelShown(user, 0), levelShown(user, 1), levelShown(user, 2)}),
                 QList({140, 143, 146}));
        user.trigger("loop");
        user.trigger("play");
        QTRY_VERIFY_WITH_TIMEOUT(!user.window.series().player().isPlaying(), 20000);
        QCOMPARE(levelShown(user, 2), 150);
    }

    void aVariantDoesNotSeemToLackASharedStep() {
        const Step blur = makeStep(StepKind::Blur, {2});
        const Step sharpen = makeStep(StepKind::Sharpen, {1});
        QCOMPARE(distinctionsOf({{{blur}}, {{blur, sharpen}}, {}}),
                 (QStringList{"Gaussian blur σ 2", "Gaussian blur σ 2 + Sharpen σ 1", "no steps"}));
    }

    void aSweepMakesVariantsThatWalkTogether() {
        const Files files;
        addMethods(files);
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("truth")}));
        user.steps().add(makeStep(StepKind::Blur, {2}));
        Driver::willAnswer([](QWidget& dialog) {
            auto* values = dialog.findChild<QLineEdit*>("values");
            QCOMPARE(values->text(), "1, 2, 4, 8");
            values->setText("1, -4");
            QVERIFY(!dialog.findChild<QPushButton*>("accept")->isEnabled());
            values->setText("0.5, 2, 4");
            static_cast<QDialog&>(dialog).accept();
        });
        user.trigger("sweep");
        user.press(Qt::Key_Right);
        QCOMPARE(openFiles(user), "truth/dog.png truth/dog.png truth/dog.png");
        const ImageSet& images = user.workspace().images;
        QVERIFY(images.at(0).image().source == images.at(2).image().source);
        QCOMPARE(user.label(3), "σ 4");
        QVERIFY(user.scene().panes[2].content.footer.scores.at(0).isBest);
        user.trigger("flipMap");
        QVERIFY(user.settle());
        QVERIFY(!user.scene().panes[0].content.isMap && user.scene().panes[3].content.isMap);
    }

    void aPairIsIdenticalOnlyIfAllItsLayersAre() {
        const Files files;
        const auto addRender = [&](const QString& name, double distance) {
            Format depth = test_images::dataFormat(Depth::F32);
            depth.layer = depth.channelNames[0] = "Z";
            std::vector<io::Picture> layers{
                {test_images::photoLike({16, 16}, {.depth = Depth::F32, .hasAlpha = false})},
                {test_images::numbered({16, 16}, depth, [=](int, int, int) { return distance; })}};
            io::makeFolder(Path(files.filePath(name)).folder());
            io::writePages(files.filePath(name), {1, [&](int) { return layers; }}, {});
        };
        for (const char* name : {"a/1.exr", "a/2.exr", "b/1.exr"})
            addRender(name, 5);
        addRender("b/2.exr", 6);
        Driver user(onCpu);
        QVERIFY(user.open(folders(files, {"a", "b"})) && ranks(user));
        const Ranking& ranking = user.window.series().ranking();
        QCOMPARE(ranking.verdictAt(0), Ranking::Verdict::Identical);
        QCOMPARE(ranking.verdictAt(1), Ranking::Verdict::Differs);
        QCOMPARE(ranking.candidates()[0].pairs[1].title(), "2.exr · layer Z");
    }

    void aFloatPairGetsMetricsThatSeeBrightLights() {
        const Files files;
        files.add("a.png", grey({32, 32}, 255));
        QCOMPARE(Run(files, "process a.png -o a.exr --gain 4").outcome() +
                     Run(files, "process a.png -o b.exr --gain 40").outcome(),
                 "00");
        Driver user(onCpu);
        QVERIFY(user.open(folders(files, {"a.exr", "b.exr"})));
        const auto& measures = user.workspace().comparison.comparer().measures();
        QVERIFY((*measures)["flip"] > 0.1 && (*measures)["relmse"] > 80);
        user.find<QAction>("measure-ssim")->setChecked(true);
        user.trigger("measure-ssim");
        QVERIFY(user.settle());
        QVERIFY(!(*measures)["ssim"]);
    }

    void alignmentAndMaskWorkInTheWindow() {
        const Files files;
        const Image scene = opaqueNoise({80, 60});
        files.add("a.png", scene.part({10, 10, 60, 40}).clone());
        files.add("b.png", scene.part({7, 12, 60, 40}).clone());
        Driver user(onBest);
        QVERIFY(user.open(folders(files, {"a.png", "b.png"})));
        const auto differing = [&] {
            return user.settle() ? user.workspace().comparison.comparer().measures()->errors.differingPixels
                                 : -1;
        };
        user.trigger("align");
        QCOMPARE(differing(), 0);
        user.trigger("wipe");
        QVERIFY(QLineF(user.onScreen(0, {20, 20}), user.onScreen(1, {23, 18})).length() < 1.5);
        user.trigger("align");
        QVERIFY(differing() > 0);
        Driver::willChoose(files.add("most.png", test_images::painted({60, 40}, {}, [](int x, int) {
                                         return reference::Pixel{{x > 0 ? 1.0 : 0.0, 0, 0, 1}};
                                     })));
        user.trigger("mask");
        QVERIFY(differing() > 0 && differing() <= 40);
    }

    void aFigureFromTheDialogIsThatOfItsSavedComparison() {
        const Files files;
        addMethods(files);
        Driver user(onCpu);
        QVERIFY(user.open(folders(files, {"truth/cat.png", "good/cat.png", "bad/cat.png"})));
        Driver::willChoose(files.filePath("window.png"), [](QWidget& open) {
            auto* picture = open.findChild<PictureView*>();
            QTRY_VERIFY(!picture->picture().isNull());
            const QRect pane = FigureLayout(static_cast<FigureDialog&>(open).figure()()).picture(1);
            Driver::drag(picture, picture->placeOf(pane.topLeft() + QPointF(pane.width(), pane.height()) / 4),
                         picture->placeOf(pane.center()));
            auto* label = open.findChild<QWidget*>("labels")->findChildren<QLineEdit*>().at(1);
            label->selectAll();
            QTest::keyClicks(label, "Ours & <co>");
        });
        user.trigger("figure");
        QVERIFY(user.settle());
        const ViewState& view = user.workspace().viewModel.state();
        QCOMPARE(view.figure.insets.size(), 1);
        const auto [x, y, width, height] = view.figure.insets[0];
        QCOMPARE(QRect(x, y, width, height), QRect(12, 10, 12, 10));
        writeComparison(files.filePath("c.texelview"), user.workspace().images.snapshot(view));
        QCOMPARE(Run(files, "figure c.texelview -o command.png").outcome(), "0");
        QVERIFY(files.image("command.png").size() == files.image("window.png").size());
        QCOMPARE(Run(files, "compare command.png window.png --min-psnr 35").outcome(), "0");
    }

    void namesStayTextInEveryTable() {
        const MetricInfo* psnr = &metricNamed("psnr");
        const ScoreTable table{{"Candidate"}, {psnr}, {{{R"(=a|b_c & 5% \x)"}, {{psnr, 31.256, true}}}}};
        QCOMPARE(table.toCsv(), "candidate,psnr,remarks\r\n\"'=a|b_c & 5% \\x\",31.256,\"\"\r\n");
        const QString markdown = R"(| =a\|b\_c \& 5% \\x | **31.26** |)";
        QCOMPARE(table.toMarkdown().section('\n', 2, 2), markdown);
        const QString latex = R"(=a\textbar{}b\_c \& 5\% \textbackslash{}x & \textbf{31.26} \\)";
        QCOMPARE(table.toLatex().section('\n', 4, 4), latex);
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(SeriesTest)
#include "series_test.moc"
