// Which pictures are set against which, and what they are called.
#include "app/driver.h"
#include "app/methods.h"
#include "app/program.h"
#include "app/python.h"
#include "core/figure/panes.h"
#include "core/pairing/names.h"
#include "support/needs.h"

#include <texel/python_metrics.h>

#include <QClipboard>

using namespace texel;
using namespace texelview;

namespace {

const Ranking& rankingOf(Driver& user) {
    const Ranking& ranking = user.window.series().ranking();
    if (!user.find<QAction>("ranking")->isChecked())
        user.trigger("ranking");
    if (!user.settle() ||
        !QTest::qWaitFor([&] { return !ranking.isRunning() && ranking.placesDone() > 0; }, 60000))
        qWarning("the ranking did not end");
    return ranking;
}

QStringList namesIn(const Ranking& ranking) {
    QStringList names;
    for (const Candidate& candidate : ranking.candidates())
        names << candidate.name;
    return names;
}

QStringList addRenders(const Files& files, int count) {
    QStringList paths{files.add("ref/truth.png", grey({16, 16}, 100))};
    for (int i = 1; i <= count; ++i)
        paths << files.add(QString("renders/spp%1.png").arg(i), grey({16, 16}, 100 + i));
    return paths;
}

} // namespace

class CandidatesTest : public QObject {
    Q_OBJECT

private slots:
    void eightRendersAreRankedAgainstOneReference() {
        const Files files;
        const QStringList all = addRenders(files, 8);
        for (const QStringList& opened : {all, {all[0], files.filePath("renders")}}) {
            Driver user(onCpu);
            QVERIFY(user.open(opened));
            const Ranking& ranking = rankingOf(user);
            QCOMPARE(ranking.places(), 1);
            QCOMPARE(ranking.candidates().size(), 8U);
            for (int i = 1; const Candidate& candidate : ranking.candidates()) {
                QCOMPARE(candidate.name, QString("spp%1").arg(i));
                QCOMPARE(qRound(255 * candidate.pairs[0].measures.value().errors.maxError), i++);
            }
        }
    }

    void aFunctionInPythonIsAColumnOnceItIsTicked() {
        const Files files;
        QFile module(files.filePath("mine.py"));
        QVERIFY(module.open(QIODevice::WriteOnly));
        module.write("def levels(a, b):\n    return round(255 * float((b - a).max()))\n");
        module.close();
        const QString python = pythonWithNumPy();
        NEED(!python.isEmpty(), "Python with NumPy");
        setMetricPython({python.toStdString(), {files.path().toStdString()}});
        Driver user(onCpu);
        const MetricInfo& metric = metricNamed("mine:levels");
        QVERIFY(user.open(addRenders(files, 3)));
        user.trigger("measure-mine:levels");
        const Ranking& ranking = rankingOf(user);
        QCOMPARE(user.find<QLabel>(labelOf(metric))->text(), "1");
        QCOMPARE(ranking.candidates().size(), 3U);
        for (double levels = 1; const Candidate& candidate : ranking.candidates())
            QCOMPARE(candidate.pairs[0].measures.value()[metric.key], levels++);
        endMetricHelpers();
    }

    void aLargerFolderIsRankedFileByFile() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({addRenders(files, 12)[0], files.filePath("renders")}));
        QCOMPARE(rankingOf(user).summary(), "12 differ");
    }

    void twoFoldersGetOneLineAndTheMeansSayWhatTheyCover() {
        const Files files;
        for (int i = 1; i <= 9; ++i) {
            files.add(QString("a/%1.png").arg(i), grey({16, 16}, i));
            if (i > 2)
                files.add(QString("b/%1.png").arg(i), grey({16, 16}, i > 7 ? 0 : i));
        }
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("a"), files.filePath("b")}));
        QTRY_COMPARE_WITH_TIMEOUT(user.text("summary"), "2 differ, 2 missing, 5 identical", 60000);
        QCOMPARE(rankingOf(user).places(), 9);
        QCOMPARE(user.text("rankingScope"), "Means of 7 of 9 pairs");
        user.trigger("copyLaTeX");
        const QString latex = QApplication::clipboard()->text();
        QVERIFY2(latex.startsWith("\\begin{tabular}{llrrr}"), qPrintable(latex));
        QVERIFY(latex.contains("% b, Mean: Not measured: 2 of 9 pairs."));
    }

    void variantsMeetACleanImageBesideTheirOriginal() {
        const Files files;
        const Image clean = test_images::photoLike({48, 40}, {.hasAlpha = false});
        files.add("shoot/other.png", opaqueNoise({48, 40}));
        Driver user(onCpu);
        QVERIFY(
            user.open({files.add("shoot/noisy.png", disturbed(clean, 9)), files.add("clean.png", clean)}));
        ImageSet& images = user.workspace().images;
        user.steps().add(makeStep("median", {{"radius", 2.0}}));
        images.addVariant(images.at(0), {{makeStep(StepKind::Blur, {1.5})}});
        images.setSide(0, {&images.at(1)});
        const QStringList names{"noisy", "Median 2", "Gaussian blur σ 1.5"};
        QCOMPARE(namesIn(rankingOf(user)), names);
        QCOMPARE(rankingOf(user).places(), 1);
        QCOMPARE(user.scene().panes.size(), 4U);
        QCOMPARE(labelsOf(panesOf(images.snapshot({}))), QStringList{"clean"} + names);
    }

    void aResizedVariantKeepsItsScores() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", test_images::photoLike({64, 48}, {.hasAlpha = false}))}));
        ImageSet& images = user.workspace().images;
        images.addVariant(images.at(0), {{makeStep(StepKind::Scale, {0.5})}});
        const std::optional<double> ranked =
            rankingOf(user).candidates().at(0).pairs[0].measures.value()["psnr"];
        user.trigger("ranking");
        QVERIFY(user.settle());
        QCOMPARE(user.scene().panes.at(1).content.footer.scores.at(0).value, ranked);
        QCOMPARE(Run(files, "process a.png -o back.png --scale 0.5").outcome(), "0");
        QCOMPARE(Run(files, "process back.png -o full.png --scale 2").outcome(), "0");
        QCOMPARE(Run(files, "compare a.png full.png --json --backend cpu").json()["psnr"].toDouble(), ranked);
    }

    void aPictureIsNotScoredAgainstItsSpectrum() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", opaqueNoise({32, 32}))}));
        user.trigger("add-spectrum");
        QVERIFY(user.settle());
        QVERIFY(user.workspace().comparison.whyNotComparable().contains("spectrum"));
        QVERIFY(!rankingOf(user).candidates().at(0).pairs[0].measures);
    }

    void methodsAreAllNamedInOneWay() {
        const auto namesOf = [](const Paths& all) {
            QStringList names;
            for (const Path& path : all)
                names << methodAmong(path, all);
            return names.join(' ');
        };
        QCOMPARE(namesOf({"/truth/cat.png", "/ours/cat.png", "/theirs/cat_x4.png"}), "truth ours theirs");
        QCOMPARE(namesOf({"/old/out/1.png", "/new/out/1.png"}), "old/out new/out");
        QCOMPARE(namesOf({"/a/cat.png", "/b/dog.png"}), "cat dog");
        QCOMPARE(namesOf({"/a/cat.png", "/a/cat.jpg"}), "cat.png cat.jpg");
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(CandidatesTest)
#include "candidates_test.moc"
