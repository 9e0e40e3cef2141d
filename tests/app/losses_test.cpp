// What a conversion cannot keep, it says; and what it can keep, it does.
#include "app/program.h"
#include "io/color/icc_profile.h"
#include "io/handmade_files.h"
#include "support/numbers.h"

#include <QJsonArray>
#include <QTest>

using namespace texel;
using namespace texelview;
using namespace texelview::io::test;
using namespace test_images;

namespace {

QByteArray greyPngWith(const QByteArray& chunk) {
    return pngFile(1, 1, 8, chunk + pngChunk("IDAT", deflated("0033")));
}

/// One pixel of 8-bit samples. `extra` is 1 for premultiplied alpha, and 2 for straight.
QByteArray tiffPixel(quint32 model, quint32 extra, const char* hex) {
    const QByteArray samples = QByteArray::fromHex(hex);
    QMap<quint32, quint32> tags{{256, 1}, {257, 1}, {258, 8}, {262, model}, {277, quint32(samples.size())}};
    if (extra != 0)
        tags[338] = extra;
    return tiffFile(tags, samples);
}

} // namespace

class LossesTest : public QObject {
    Q_OBJECT

private slots:
    void aLossIsSaidOnlyWhereThereIsOne_data() {
        QTest::addColumn<QByteArray>("losing");
        QTest::addColumn<QByteArray>("whole");
        QTest::addColumn<QByteArray>("steps");
        const auto row = [](const char* remark, const QByteArray& losing, const QByteArray& whole,
                            const QByteArray& steps = {}) {
            QTest::newRow(remark) << losing << whole << steps;
        };
        row("0 to 4095 became 0 to 65535", "P6 1 1 4095 \1\1\1\1\1\1", "P6 1 1 65535 \1\1\1\1\1\1");
        const QByteArrayList cards{"BITPIX=8", "NAXIS=2", "NAXIS1=1", "NAXIS2=1"};
        row("the fields of its header", fitsFile(cards + QByteArrayList{"OBJECT='M31'"}, "x"),
            fitsFile(cards, "x"));
        row("exceeds its alpha", tiffPixel(2, 1, "c8000032"), tiffPixel(2, 1, "32000032"));
        row("is damaged",
            greyPngWith(pngChunk("zTXt", QByteArray("Software\0\0", 10) + deflated("6162636465").chopped(5))),
            greyPngWith(pngChunk("zTXt", QByteArray("Software\0\0", 10) + deflated("6162636465"))));
    }
    void aLossIsSaidOnlyWhereThereIsOne() {
        QFETCH(QByteArray, losing);
        QFETCH(QByteArray, whole);
        QFETCH(QByteArray, steps);
        const Files files;
        files.add("losing", losing);
        files.add("whole", whole);
        const Run said(files, "process losing -o a.tif " + steps);
        QVERIFY2(said.status == 0 && said.output.contains(QTest::currentDataTag()),
                 qPrintable(said.output + said.errors));
        const Run silent(files, "process whole -o b.tif " + steps);
        QCOMPARE(silent.outcome() + silent.output, "0");
    }

    void twelveBitsKeepTheirNumbersAsData() {
        const Files files;
        files.add("a.pgm", QByteArray("P5 1 1 4095 \1\1"));
        QCOMPARE(Run(files, "process a.pgm -o a.tif --data").outcome(), "0");
        QCOMPARE(files.image("a.tif").number(0, 0, 0), 257);
    }

    void aValuePastTheMaximumIsDamage() {
        const Files files;
        for (const QByteArray contents : {"P5 1 1 100 e", "P2 1 1 100 101", "P5 1 1 300 \2\1"}) {
            files.add("a.pgm", contents);
            QVERIFY2(Run(files, "info a.pgm").refused("out of range"), contents);
        }
    }

    void commentsKeepTheirBytes() {
        const Files files;
        files.add("plain.jpg", grey({8, 8}, 9));
        const QByteArray comment = "\xa9 Ren\xe9";
        files.add("a.jpg", files.bytes("plain.jpg").insert(2, bigEndian({0xfffe, 2 + 6}, 2) + comment));
        files.add("a.gif", QByteArray::fromHex("47494638396101000100800000000000ffffff21fe06") + comment +
                               QByteArray::fromHex("002c00000000010001000002024401003b"));
        for (const QByteArray name : {"a.jpg", "a.gif"}) {
            QCOMPARE(Run(files, "process -o b.jpg --overwrite " + name).outcome(), "0");
            QVERIFY2(files.bytes("b.jpg").contains(comment), name);
        }
    }

    void carriedExifDoesNotChangeTheColours() {
        const Files files;
        // The camera's directory, at 26, gives Adobe RGB as the colour space.
        const QByteArray exif =
            QByteArray::fromHex("4d4d002a00000008 0001 8769 0004 00000001 0000001a 00000000"
                                "0001 a001 0003 00000001 00020000 00000000");
        files.add("plain.png", flat({8, 8}, {{0, 0.8, 0, 1}}));
        files.add("a.png", files.bytes("plain.png").insert(33, pngChunk("eXIf", exif)));
        QCOMPARE(Run(files, "process a.png -o b.jpg --quality 100").outcome(), "0");
        QVERIFY(files.image("b.jpg").format().space == ColorSpace{});
    }

    void aProfileWithABrokenTableIsPassedOver() {
        const Files files;
        QByteArray profile = io::makeProfile({TransferCurve({.gamma = 1.5})});
        const qsizetype red = profile.indexOf("rXYZ");
        QVERIFY(red > 0);
        profile.replace(red, 4, "A2B0");
        files.add("plain.png", grey({2, 2}, 51));
        files.add("a.png",
                  files.bytes("plain.png")
                      .insert(33, pngChunk("iCCP", QByteArray("p\0\0", 3) + qCompress(profile).mid(4))));
        QVERIFY(Run(files, "info a.png").output.contains("profile is broken"));
        QVERIFY(samePixels(files.image("a.png"), grey({2, 2}, 51)));
    }

    void inksGoToOpenExrInTheirOrderAndAllHaveStatistics() {
        const Files files;
        files.add("inks.tif", tiffPixel(5, 0, "01020304"));
        QCOMPARE(Run(files, "process inks.tif --data -o inks.exr").outcome(), "0");
        const Image read = io::readImage(files.filePath("inks.exr"), {.takenAs = io::TakenAs::Data}).image;
        QCOMPARE(read.format().channels, 4);
        for (int c = 0; c < 4; ++c)
            QCOMPARE(read.number(0, 0, c), c + 1);

        files.add("alpha.tif", tiffPixel(5, 2, "0102030405"));
        QCOMPARE(Run(files, "info alpha.tif --stats --json")
                     .json()["stats"]
                     .toObject()["A"]
                     .toObject()["max"]
                     .toInt(),
                 5);
    }

    void aDrawingThatFitsLosslessIsNotMadeLossy() {
        const Files files;
        files.add("a.png", checkerboard({256, 256}));
        for (const QByteArray limit : {"1k", "20k"}) {
            QCOMPARE(Run(files, "process a.png -o a.webp --overwrite --max-bytes " + limit).outcome(), "0");
            QVERIFY(samePixels(files.image("a.webp"), checkerboard({256, 256})));
        }
    }

    void aSpectrumStaysInDecibelsThroughACrop() {
        const Files files;
        files.add("a.png", grey({16, 16}, 255));
        QCOMPARE(
            Run(files, "process a.png -o b.png --depth 8 --spectrum --crop 4x4+8+8 --dilate 1").outcome(),
            "0");
        QCOMPARE(files.image("b.png").number(0, 0, 0), 255);
    }

    void theFourthChannelOfDataNeverBecomesAlpha() {
        const Files files;
        files.add("a.png", grey({1, 1}, 200));
        files.add("b.npy", npyFile("'|u1'", "1, 1, 4", QByteArray::fromHex("000000c8")));
        QVERIFY(Run(files, "process a.png -o c.png --add b.npy").refused("not alpha"));
    }
};

QTEST_GUILESS_MAIN(LossesTest)
#include "losses_test.moc"
