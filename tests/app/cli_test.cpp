#include "app/program.h"
#include "support/engines.h"

#include <QJsonArray>

#include <csignal>

#include <sys/resource.h>

using namespace texel;
using test_images::samePixels;

class CliTest : public QObject {
    Q_OBJECT

private slots:
    void processRunsStepsInOrder_data() { engines::addBackendRows(); }
    void processRunsStepsInOrder() {
        QFETCH(bool, onCuda);
        NEED_GPU(!onCuda || engines::cuda());
        const Files files;
        const Image image = test_images::hostile({61, 47}, {}, 3);
        files.add("-in [1].png", image);
        const QString line = "process -o out.png --scale 1.5,0.8 --filter BILINEAR --edge=mirror --rotate "
                             "-30 --blur 1.2 --resize 40x --depth 16 --backend %1 -- \"-in [1].png\"";
        QCOMPARE(Run(files, qPrintable(line.arg(onCuda ? "cuda" : "cpu"))).outcome(), "0");
        std::vector steps{makeStep(StepKind::Scale, {1.5, 0.8}), makeStep(StepKind::Rotate, {-30}),
                          makeStep(StepKind::Blur, {1.2}), makeStep(StepKind::Resize, {40})};
        for (Step& step : std::span(steps).subspan(1)) {
            step.filter = Filter::Bilinear;
            step.edge = Edge::Mirror;
        }
        QCOMPARE(files.image("out.png").format().depth, Depth::U16);
        QVERIFY(reference::judge(files.image("out.png"), image, steps).error <= 1);
    }

    void refusesWithOneLine_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) { QTest::newRow(line) << line << cause; };
        row("process missing.png -o out.png", "missing.png");
        row("process text.png -o out.png", "text.png");
        row("process cut.png -o out.png", "cut.png");
        row("process a.png", "-o OUT");
        row("process a.png -o out.xyz", "out.xyz");
        row("process a.png -o nowhere/out.png", "nowhere");
        row("process a.png -o b.png", "b.png: the file already exists; use --overwrite");
        row("process a.png -o out.png --blur -1", "--blur: sigma must be from 0 to 1000");
        row("process a.png -o out.png --blur 1,5", "a point for decimals");
        row("process a.png -o out.png --blur nan", "not a number");
        row("process a.png -o out.png --blur --scale 2", "--blur: needs a value");
        row("process a.png -o out.png --scale 0", "--scale");
        row("process a.png -o out.png --scale 10000", "600000x400000");
        row("process a.png -o out.png --resize 0x0", "--resize");
        row("process a.png -o out.png --filter sinc", "nearest, bilinear");
        row("process a.png -o out.png --blurr 2", "--blurr");
        row("process a.png -o out.jpg --depth 16", "--depth 16");
        row("process a.png -o out.png --backend cuda --device 99", "--backend cuda");
        row("process a.png sub/a.png -o out", "would both be written");
        row("compare a.png b.png", "60x40 and b.png is 30x20");
        row("compare a.png sub", "a.png");
        row("compare a.png a.png --strip", "not an option of compare");
        row("compare a.png b.png --report b.png --overwrite", "would replace");
        row("process b.png -o out.png --save-recipe b.png --overwrite", "would replace");
        row("a.png --blend b.png --screenshot b.png --overwrite", "would replace");
        row("process a.png -o b.png --save-recipe new.json", "b.png");
        row("process a.png -o out.png --format jpg", "contradicts");
        row("a.png --screenshot out.jpg --depth 16", "--depth 16");
        row("info cut.png", "cut.png");
        row("cut.png --screenshot out.png", "cut.png");
        row("a.png --screenshot a.png --overwrite", "would replace");
        row("a.png b.png --view difference --screenshot out.png", "30x20");
    }
    void refusesWithOneLine() {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const Files files;
        files.add("a.png", opaqueNoise({60, 40}));
        files.add("sub/a.png", grey({1, 1}, 0));
        files.add("b.png", grey({30, 20}, 7));
        files.add("text.png", "hello");
        files.add("cut.png", files.bytes("a.png").chopped(300));
        const QStringList before = QDir(files.path()).entryList(QDir::AllEntries | QDir::Hidden);
        const Run run(files, qPrintable(line));
        QVERIFY2(run.refused(cause), qPrintable(run.outcome()));
        QCOMPARE(QDir(files.path()).entryList(QDir::AllEntries | QDir::Hidden), before);
        QVERIFY(samePixels(files.image("b.png"), grey({30, 20}, 7)));
    }

    void infoDescribesFilesAndTheBackEnd() {
        const Files files;
        files.add("a.tif", test_images::hostile({7, 5}, {Depth::U16}, 1));
        const QJsonObject file = Run(files, "info a.tif --json").json();
        QCOMPARE(
            (QJsonArray{file["width"], file["height"], file["depth"], file["has_alpha"], file["format"]}),
            (QJsonArray{7, 5, 16, true, "tiff"}));
        const QJsonObject machine = Run(files, "info --json").json();
        QCOMPARE(machine["backend"], engines::cuda() ? "cuda" : "cpu");
        QCOMPARE(machine["why_not_cuda"].isNull(), engines::cuda() != nullptr);
    }

    void screenshotsAreTrueAtAnyDesktopScale_data() {
        QTest::addColumn<QByteArray>("scale");
        QTest::addColumn<QString>("display");
        for (const char* scale : {"1", "1.25", "1.5", "2"})
            for (const char* display : {"auto", "opengl"})
                QTest::addRow("%s %s", scale, display) << QByteArray(scale) << display;
    }
    void screenshotsAreTrueAtAnyDesktopScale() {
        QFETCH(QByteArray, scale);
        QFETCH(QString, display);
        const Files files;
        const Image image = opaqueNoise({201, 100});
        files.add("a.png", image);
        qputenv("QT_SCALE_FACTOR", scale);
        const Run run(
            files, qPrintable("a.png --zoom 100 --size 403x302 --screenshot out.png --display " + display));
        qunsetenv("QT_SCALE_FACTOR");
        QCOMPARE(run.outcome(), "0");
        const Surface shot = Engine::cpu().upload(files.image("out.png"));
        QVERIFY(shot.size() == (Size{403, 302}));
        QVERIFY(samePixels(Engine::cpu().download(shot, {101, 101, 201, 100}), image));
    }

    void limitsAreRefusedWithinAGigabyte() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer reserves more address space than that");
#endif
        const Files files;
        files.add("a.png", grey({60, 40}, 9));
        files.add("claim.pgm", "P5 100000 100000 255 abc");
        const auto capped = [&](const QString& line) {
            return Run(files, line.split(' '), {}, [] {
                const rlimit gigabyte{1 << 30, 1 << 30};
                setrlimit(RLIMIT_AS, &gigabyte);
            });
        };
        QVERIFY(capped("process claim.pgm -o out.png").refused("100000x100000"));
        QVERIFY(capped("process a.png -o out.png --scale 10000").refused("600000x400000"));
        QVERIFY(capped("process a.png -o out.png --scale 500 --backend cpu").refused("not enough memory"));
        QCOMPARE(capped("process a.png -o out.png --scale 5 --backend cpu").outcome(), "0");
    }

    void extremeShapesGoAllTheWay() {
        const Files files;
        for (const Size size : {Size{40000, 8}, Size{3, 600000}}) {
            files.add("a.png", grey(size, 90));
            QCOMPARE(
                Run(files, "process a.png -o b.png --blur 30 --sharpen 1 --rotate 180 --overwrite").outcome(),
                "0");
            QCOMPARE(Run(files, "compare a.png b.png --max-differing 0").outcome(), "0");
            QCOMPARE(Run(files, "b.png --size 101x101 --screenshot shot.png --overwrite").outcome(), "0");
            QCOMPARE(files.image("shot.png").row<uchar>(50)[4 * 50], 90);
        }
    }

    void compareGivesFiguresAndExitStatus() {
        const Files files;
        files.add("a.png", grey({20, 20}, 100));
        files.add("b.png", grey({20, 20}, 151));
        const QJsonObject same = Run(files, "compare a.png a.png --json").json();
        QCOMPARE((QJsonArray{same["psnr"], same["ssim"], same["flip"], same["differing_pixels"]}),
                 (QJsonArray{QJsonValue(), 1, 0, 0}));
        QCOMPARE(Run(files, "compare a.png a.png --min-psnr 90 --max-error 0 --max-differing 0").outcome(),
                 "0");
        const Run run(files, "compare a.png b.png --max-error 0.2 --map map.png");
        QCOMPARE(run.outcome(), "0");
        QVERIFY(run.output.contains("13.98 dB"));
        QVERIFY(files.image("map.png").row<uchar>(3)[0] > 0);
        for (const char* threshold : {"--min-psnr 14", "--min-ssim 0.99", "--max-flip 0.1",
                                      "--max-error 0.19", "--max-differing 399"})
            QCOMPARE(Run(files, qPrintable(QString("compare a.png b.png ") + threshold)).outcome(), "1");
    }

    void compareListsFoldersWorstFirst() {
        const Files files;
        for (const char* name :
             {"a/same.png", "b/same.png", "a/=1+1 <b>%1.png", "a/near.png", "a/lonely.png", "a/broken.png"})
            files.add(name, grey({20, 20}, 100));
        files.add("b/=1+1 <b>%1.png", grey({20, 20}, 200));
        files.add("b/near.tif", grey({20, 20}, 101));
        files.add("b/broken.png", "no");
        const Run run(files, "compare a b --json --min-psnr 30 --csv out.csv --report out.html");
        QVERIFY2(run.refused("broken.png"), qPrintable(run.outcome()));
        QStringList statuses;
        for (const auto& pair : run.json()["pairs"].toArray())
            statuses << pair.toObject()["status"].toString();
        QCOMPARE(statuses, (QStringList{"error", "missing", "fail", "pass", "identical"}));
        QVERIFY(files.bytes("out.csv").contains("\n\"'=1+1 <b>%1.png\",fail,8.1"));
        QVERIFY(files.bytes("out.html").contains("=1+1 &lt;b&gt;%1.png") &&
                !files.bytes("out.html").contains("<b>%1"));
    }

    void compareMissesNoFileOfAFolder() {
        const Files files;
        for (const char* name : {"a/same.png", "b/same.png", "first/x.png"})
            files.add(name, grey({4, 4}, 1));
        files.add("second/x.png", grey({4, 4}, 2));
        QVERIFY(QFile::link(files.filePath("first"), files.filePath("a/linked")) &&
                QFile::link(files.filePath("second"), files.filePath("b/linked")));
        QCOMPARE(Run(files, "compare a/ b --max-differing 0").outcome(), "1");
    }

    void marksStayOffImagesThatLeaveThemRoom() {
        const Files files;
        const Image wide = opaqueNoise({200, 100});
        files.add("wide.png", wide);
        files.add("tall.png", grey({100, 240}, 5));
        const auto part = [&](Rect region) {
            return Engine::cpu().download(Engine::cpu().upload(files.image("shot.png")), region);
        };
        QCOMPARE(Run(files, "wide.png wide.png --size 400x160 --screenshot shot.png").outcome(), "0");
        QVERIFY(samePixels(part({0, 30, 200, 100}), wide));
        QCOMPARE(
            Run(files, "tall.png tall.png --view difference --size 500x240 --screenshot shot.png --overwrite")
                .outcome(),
            "0");
        QVERIFY(samePixels(part({200, 0, 100, 240}), grey({100, 240}, 0)));
    }

    void aBatchCarriesOnPastABadFileAndResumes() {
        const Files files;
        files.add("in/a.png", grey({20, 20}, 1));
        files.add("in/b.png", "no");
        files.add("in/c.d.png", grey({20, 20}, 3));
        QVERIFY(Run(files, "process in -o out/new --format TIF --scale 0.5").refused("in/b.png"));
        QVERIFY(samePixels(files.image("out/new/c.d.tif"), grey({10, 10}, 3)));

        files.add("in/b.png", grey({20, 20}, 2));
        const Run resumed(files, {"process", "-", "-o", "out/new", "--format", "tif", "--skip-existing"},
                          "\xEF\xBB\xBFin/a.png\r\n\r\nin/b.png\r\n");
        QCOMPARE(resumed.outcome(), "0");
        QCOMPARE((QList{files.image("out/new/a.tif").width(), files.image("out/new/b.tif").width()}),
                 (QList{10, 20}));
    }

    void anInterruptedBatchLeavesOnlyWholeFiles() {
        const Files files;
        const QString first = files.add("in/0.png", opaqueNoise({1500, 1500}));
        for (int i = 1; i < 2000; ++i)
            QFile::link(first, files.filePath(QString("in/%1.png").arg(i)));
        QProcess process;
        // Reading the step's image starts threads before the batch does.
        process.start(Run::program(), {"process", files.filePath("in"), "-o", files.filePath("out"), "--blur",
                                       "3", "--add", first});
        const auto written = [&] {
            return QDir(files.filePath("out")).entryList(QDir::Files | QDir::Hidden);
        };
        QTRY_VERIFY_WITH_TIMEOUT(written().size() > 1, 60000);
        kill(pid_t(process.processId()), SIGINT);
        QVERIFY(process.waitForFinished(60000));
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(process.exitCode(), 2);
        for (const QString& name : written())
            QCOMPARE(files.image("out/" + name).width(), 1500);
    }
};

QTEST_GUILESS_MAIN(CliTest)
#include "cli_test.moc"
