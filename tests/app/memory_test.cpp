// Work that fits under a cap on memory, piece by piece, is done under that cap.
#include "app/program.h"

#include <QTest>

using namespace texel;

class MemoryTest : public QObject {
    Q_OBJECT

    Files files_;

    Run capped(int megabytes, const QString& line) const {
        // A vendor named here is loaded with libGLX, and takes 100 MB of the cap.
        return Run::inShell(files_,
                            QString("unset __GLX_VENDOR_LIBRARY_NAME; ulimit -v %1; tv %2 --backend cpu")
                                .arg(megabytes * 1000)
                                .arg(line));
    }

private slots:
    void initTestCase() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("AddressSanitizer reserves more address space than any cap here");
#endif
        files_.add("large.jpg", grey({4000, 3000}, 60));
        for (int i = 0; i < 60; ++i)
            files_.add(QString("many/%1.jpg").arg(i), files_.bytes("large.jpg"));
    }

    void sixImagesWithSixBlursEach() {
        QCOMPARE(
            capped(
                2000,
                "many/[0-5].jpg $(printf -- '--blur %s ' 1 2 3 4 5 6) --size 900x500 --screenshot grid.png")
                .outcome(),
            "0");
        QCOMPARE(files_.image("grid.png").row<uchar>(375)[4 * 750], 60);
    }

    void aBatchWhoseFilesFitAlone() {
        files_.add("six/0.jpg", grey({2800, 2100}, 60));
        for (int i = 1; i < 4; ++i)
            files_.add(QString("six/%1.jpg").arg(i), files_.bytes("six/0.jpg"));
        int cap = 500;
        while (cap < 700 && capped(cap, "process six/0.jpg -o alone.jxl").outcome() != "0")
            cap += 20;
        QVERIFY(cap < 700);
        // The other workers' stacks need a little.
        QCOMPARE(capped(cap + 20, "process six -o encoded --format jxl").outcome(), "0");
        QCOMPARE(capped(700, "process many/[0-3].jpg -o blurred --blur 1 --blur 2 --blur 3").outcome(), "0");
        QVERIFY(capped(700, "process large.jpg -o large.jxl").refused("not enough memory"));
    }

    void sixtySecondImages() {
        QCOMPARE(capped(1200, "process large.jpg -o sum.pfm $(printf -- '--add %s ' many/*) --crop 1x1+0+0")
                     .outcome(),
                 "0");
        QVERIFY(std::abs(*files_.image("sum.pfm").row<float>(0) / TransferCurve::srgb().toLinear(60 / 255.0) -
                         61) < 0.01);
    }

    void aTableOnOneLine() {
        files_.add("line.cube", QByteArray("0 ").repeated(33'000'000));
        const Run run = capped(600, "process large.jpg -o never.png --lut line.cube");
        QVERIFY2(run.refused("line 1: expected 3 numbers"), qPrintable(run.outcome()));
    }

    void aReportShowsTheWorstAndCountsTheRest() {
        for (const unsigned side : {0, 1}) {
            const QString first =
                files_.add(QString("noise%1.bmp").arg(side), opaqueNoise({640, 360}, side + 1));
            for (int i = 0; i < 150; ++i)
                files_.link(QString("side%1/%2.bmp").arg(side).arg(i), qPrintable(first));
        }
        QCOMPARE(capped(500, "compare side0 side1 --report report.html").outcome(), "0");
        const QByteArray page = files_.bytes("report.html");
        QVERIFY(page.size() < 50'000'000);
        const auto shown = page.count("<section");
        QVERIFY(shown > 5 && page.contains("those of " + QByteArray::number(150 - shown) + " more"));
    }
};

QTEST_GUILESS_MAIN(MemoryTest)
#include "memory_test.moc"
