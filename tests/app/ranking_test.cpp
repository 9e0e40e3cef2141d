#include "methods.h"
#include "program.h"
#include "report_driver.h"
#include "support/needs.h"
#include "texel/pair.h"

#include <QFile>
#include <QImage>
#include <QJsonArray>
#include <QJsonObject>
#include <QList>
#include <QObject>
#include <QRegularExpression>
#include <QString>
#include <QStringList>
#include <QTest>
#include <QUrl>
#include <QXmlStreamReader>

using namespace texel;

namespace {

QJsonObject candidate(const Run& run, int index) {
    return run.json()["candidates"].toArray()[index].toObject();
}

double meanOf(const QJsonObject& object, const char* key) {
    return object["mean"].toObject()[key].toDouble(-1);
}

Image withPixel(const Image& image, Point at, int level) {
    Image changed = image.clone();
    changed.row<std::uint8_t>(at.y)[std::ptrdiff_t{4} * at.x] = std::uint8_t(level);
    return changed;
}

} // namespace

class RankingTest : public QObject {
    Q_OBJECT

private slots:
    void candidatesKeepTheirOrderAndHaveMeans() {
        const Files files;
        addMethods(files);
        const Run run(files, "compare truth poor good bad fair --json");
        QCOMPARE(run.outcome(), "0");
        for (int i = 0; const char* name : {"poor", "good", "bad", "fair"}) {
            const QJsonObject own = candidate(run, i++);
            QCOMPARE(own["name"], name);
            double sum = 0;
            for (const char* image : {"cat", "dog", "owl"})
                sum += Run(files, {"compare", QString("truth/%1.png").arg(image),
                                   QString("%1/%2.png").arg(name, image), "--json"})
                           .json()["psnr"]
                           .toDouble();
            QCOMPARE(meanOf(own, "psnr"), sum / 3);
            QCOMPARE(meanOf(Run(files, {"compare", "truth", name, "--json"}).json(), "psnr"), sum / 3);
        }
        QVERIFY(
            Run(files, "compare truth poor good bad fair")
                .output.contains(QRegularExpression("Candidate.*\ngood .*\\*.*\nfair [^*]*\npoor .*\nbad ")));
        QCOMPARE(Run(files, "compare truth good bad --require psnr>=25").status, 1);
    }

    void aCandidateThatLacksSomethingIsListedAndNeverBest() {
        const Files files;
        addMethods(files);
        QFile::remove(files.filePath("good/owl.png"));
        files.add("fair/dog.png", "no");
        files.add("poor/cat.png", opaqueNoise({9, 9}));
        const Run run(files, "compare truth good fair poor nowhere bad --json");
        QVERIFY(run.refused("owl.png is missing"));
        for (int i = 0;
             const char* cause : {"is missing", "not an image", "sizes differ", "nowhere is missing"}) {
            const QJsonObject own = candidate(run, i++);
            QVERIFY2(own["pairs"][0]["remarks"][0].toString().contains(cause), cause);
            QCOMPARE(own["left_out"].toArray().size(), 1);
        }
        QCOMPARE(candidate(run, 4)["measured"], 3);
        QVERIFY(Run(files, "compare truth good fair poor nowhere bad")
                    .output.contains(QRegularExpression("Candidate.*\nbad .*\ngood +2 of 3 [^*]*\n")));
    }

    void anIdenticalPairIsLeftOutOfMeanPsnrAloud() {
        const Files files;
        addMethods(files);
        files.add("good/cat.png", files.image("truth/cat.png"));
        const QJsonObject result = Run(files, "compare truth good --json").json();
        QCOMPARE(meanOf(result, "psnr"),
                 (result["pairs"][0]["psnr"].toDouble() + result["pairs"][1]["psnr"].toDouble()) / 2);
        QCOMPARE(result["left_out"][0], "PSNR leaves out identical pairs: 1.");
    }

    void borderAndMaskLeaveOutWhatTheyCover() {
        const Files files;
        const Image a = grey({30, 20}, 100);
        files.add("a.png", a);
        files.add("b.png", withPixel(withPixel(a, {1, 9}, 0), {12, 9}, 110));
        files.add("mask.png", withPixel(grey({30, 20}, 0), {12, 9}, 1));
        files.add("small.png", grey({3, 2}, 0));
        QCOMPARE(Run(files, "process b.png -o wide.png --depth 16").outcome(), "0");
        QCOMPARE(Run(files, "process b.png -o float.exr").outcome(), "0");
        QCOMPARE(Run(files, "compare a.png b.png --border 1 --json").json()["differing_pixels"], 2);
        QVERIFY(std::abs(Run(files, "compare a.png b.png --border 2 --json").json()["psnr"].toDouble() -
                         10 * std::log10(26 * 16 * 3 * 25.5 * 25.5)) < 1e-3);
        QCOMPARE(Run(files, "compare a.png b.png --mask mask.png --json").json()["differing_pixels"], 1);
        QCOMPARE(
            Run(files, "compare a.png wide.png --mask mask.png --border 2 --json").json()["differing_pixels"],
            0);
        QCOMPARE(
            Run(files, "compare a.png float.exr --mask mask.png --border 2 --max-error 0.0001").outcome(),
            "0");
        QVERIFY(Run(files, "compare a.png b.png --border 10").refused("leaves nothing of 30x20"));
        QVERIFY(Run(files, "compare a.png b.png --mask small.png").refused("small.png is 3x2"));
        QVERIFY(
            Run(files, "compare a.png b.png --mask mask.png --map mask.png --overwrite").refused("mask.png"));
    }

    void everyShiftUpToAQuarterIsFound() {
        std::mt19937 random(7);
        for (const Size size : {Size{40, 28}, {333, 90}, {1100, 700}}) {
            const Image scene = disturbed(grey({size.width * 2, size.height * 2}, 128), 100);
            const auto [across, down] = Point{size.width / 4, size.height / 4};
            for (const Point shift : {Point{},
                                      {across, -down},
                                      {-across, down},
                                      {int(random() % across), -int(random() % down)}}) {
                const auto view = [&](Point by) {
                    return scene.part({2 * across - by.x, 2 * down - by.y, size.width, size.height});
                };
                QVERIFY(findShift(view({}), disturbed(view(shift), 30, 2)) == shift);
            }
        }
        QVERIFY(findShift(grey({64, 64}, 9), grey({64, 64}, 90)) == Point{});
    }

    void theOverlapOfAnAlignedPairIsMeasured() {
        const Files files;
        const Image scene = opaqueNoise({80, 60});
        files.add("a.png", scene.part({10, 10, 60, 40}).clone());
        files.add("b.png", scene.part({7, 12, 60, 40}).clone());
        const QJsonObject result = Run(files, "compare a.png b.png --align --json").json();
        QCOMPARE(result["shift"].toArray(), QJsonArray({3, -2}));
        QCOMPARE(result["differing_pixels"], 0);
    }

    void whatIsLeftOverPairsByItsLongestPrefix() {
        const Files files;
        for (int level = 0; const char* name : {"cat", "cat_big"}) {
            files.add(QString("a/%1.png").arg(name), grey({12, 12}, level += 50));
            for (const char* ending : {"_x2", "_x4"})
                files.add(QString("b/%1%2.png").arg(name, ending), grey({12, 12}, level));
        }
        QCOMPARE(Run(files, "compare a b").status, 2);
        QCOMPARE(Run(files, "compare a b --pair prefix --json").json()["summary"], "4 pairs: 4 identical");
    }

    void junitHasACaseForEachPair() {
        const Files files;
        addMethods(files);
        const QString odd = "<a&\"b\x01>.png";
        files.add("truth/" + odd, grey({12, 12}, 1));
        QCOMPARE(Run(files, "compare truth good bad --min-psnr 25 --junit out.xml").status, 2);
        QXmlStreamReader xml(files.bytes("out.xml"));
        QStringList seen;
        while (!xml.atEnd())
            if (xml.readNext() == QXmlStreamReader::StartElement)
                seen << xml.name().toString() << xml.attributes().value("name").toString();
        QVERIFY(!xml.hasError());
        QCOMPARE(QList({seen.count("testcase"), seen.count("failure"), seen.count("error"),
                        seen.count("<a&\"b?>.png")}),
                 QList<qsizetype>({8, 3, 2, 2}));
    }

    void theReportWorksInABrowser() {
        NEED_PROGRAM("chromium");
        const Files files;
        const Image truth = grey({3000, 1500}, 100);
        files.add("truth.png", truth);
        files.add("<b>one.png", withPixel(truth, {2777, 311}, 255));
        files.add("far.png", grey({3000, 1500}, 140));
        QCOMPARE(Run(files, "compare truth.png far.png <b>one.png --report r.html").outcome(), "0");
        files.add("driven.html", files.bytes("r.html") + reportDriver);
        const Run browser(files,
                          {"--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                           "--user-data-dir=profile", "--window-size=1200,900", "--dump-dom", "driven.html"},
                          {}, {}, "chromium");
        QCOMPARE(
            QUrl::fromPercentEncoding(browser.output.section("<body>", 1).section("</body>", 0, 0).toUtf8()),
            "<b>one.png,far.png;far.png,<b>one.png;true;0;true;255;pixelated");
    }

    void aFigureHasUnsmoothedInsets() {
        const Files files;
        files.add("a.png", withPixel(grey({64, 64}, 100), {11, 21}, 255));
        files.add("b.png", grey({64, 64}, 50));
        QCOMPARE(Run::inShell(files, "unset DISPLAY; tv figure a.png b.png -o f.png --width 900 --inset "
                                     "4x4+10+20 --background '#102030'")
                     .outcome(),
                 "0");
        const QImage figure(files.filePath("f.png"));
        QCOMPARE(figure.width(), 900);
        QCOMPARE(figure.pixel(0, 0), qRgb(0x10, 0x20, 0x30));
        int count = 0;
        for (int y = 0; y < figure.height(); ++y)
            for (int x = 0; x < figure.width(); ++x)
                count += figure.pixel(x, y) == qRgb(255, 100, 100);
        // A sixteenth of an inset that is as wide as its pane, and a little of the pane itself.
        QVERIFY2(count >= 110 * 110 && count < 112 * 112 + 60, qPrintable(QString::number(count)));

        QVERIFY(Run(files, "figure a.png b.png -o f.png").refused("f.png"));
        QVERIFY(Run(files, "figure a.png b.png -o g.png --inset 9x9+60+0").refused("leaves the image"));
        QVERIFY(Run(files, "figure a.png gone.png b.png -o g.png").refused("gone.png"));
        QVERIFY(!files.bytes("g.png").isEmpty());
    }

    void aFigureHasRealText() {
        NEED_PROGRAM("pdftotext");
        const Files files;
        files.add("a.png", grey({64, 64}, 100));
        files.add("b.png", grey({64, 64}, 50));
        QCOMPARE(Run(files, {"figure", "a.png", "b.png", "-o", "f.pdf", "--label", "Truth", "--label",
                             "<i>Ours</i> & σ", "--metrics", "psnr"})
                     .outcome(),
                 "0");
        const QString text = Run(files, {"f.pdf", "-"}, {}, {}, "pdftotext").output;
        QVERIFY2(text.contains("<i>Ours</i> & σ") && text.contains("PSNR 14.1") && !text.contains("SSIM"),
                 qPrintable(text));
    }
};

QTEST_GUILESS_MAIN(RankingTest)
#include "ranking_test.moc"
