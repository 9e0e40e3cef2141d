// Files of numbers, through the command line: every value is read, compared and kept.
#include "app/program.h"
#include "io/handmade_files.h"
#include "io/layered_exr.h"
#include "support/numbers.h"

#include <QJsonArray>
#include <QTest>

#include <random>

using namespace texel;
using namespace texelview;
using namespace texelview::io::test;
using namespace test_images;

namespace {

QList<double> numbersOf(const Image& image) {
    QList<double> numbers;
    for (int y = 0; y < image.height(); ++y)
        for (int x = 0; x < image.width(); ++x)
            for (const int channel : image.format().ownChannels())
                numbers << image.number(x, y, channel);
    return numbers;
}

/// Bytes that count up from 0.
QByteArray counting(int count) {
    QByteArray bytes(count, 0);
    std::iota(bytes.begin(), bytes.end(), 0);
    return bytes;
}

/// Of 4 by 3 pixels. `type` is TIFF's: 1 unsigned, 2 signed, 3 float.
QByteArray tiffOf(quint32 model, quint32 bands, quint32 bits, quint32 type, const QByteArray& samples) {
    return tiffFile({{256, 4}, {257, 3}, {258, bits}, {262, model}, {277, bands}, {339, type}}, samples);
}

QString verdictOn(const Files& files, const QString& a, const QString& b) {
    const Run run(files, {"compare", a, b, "--json", "--max-differing", "0"});
    return QString("%1 %2%3").arg(run.status).arg(run.json()["differing_pixels"].toInt()).arg(run.errors);
}

void addRender(const Files& files, const char* name, QStringList channels, const QString& changed = {}) {
    channels << "R"
             << "G"
             << "B";
    writeLayeredExr(files.filePath(name), channels, [&](const QString& channel, int x, int y) {
        return float(channel.size()) + float(channel == changed && x == 5 && y == 7);
    });
}

} // namespace

class DataFilesTest : public QObject {
    Q_OBJECT

private slots:
    void oneChangedSampleOfAWrittenFileIsNoticed() {
        const Files files;
        std::mt19937_64 random(13);
        int tried = 0;
        for (const QString extension : {"png", "tif", "webp", "avif", "jxl", "bmp", "pfm", "exr", "npy"}) {
            for (int type = 0; type < std::ssize(sampleTraits); ++type) {
                const QString a = "a." + extension, b = "b." + extension;
                const bool holdsBands = QStringList{"tif", "exr", "npy"}.contains(extension);
                const bool isData = holdsBands && (type > int(Depth::F32) || random() % 2 == 0);
                const Format format = isData ? dataFormat(Depth(type), 1 + int(random() % 4))
                                             : Format{.depth = Depth(type), .hasAlpha = io::holdsAlpha(a)};
                // AVIF holds 12 of 16 bits.
                if (io::storableDepth(a, format.depth, isData) != format.depth ||
                    (extension == "avif" && type > 0))
                    continue;
                Image image = anyBits({7, 5}, format, random);
                files.add(a, image);
                const int channel = int(random() % format.ownChannels().size());
                *sampleAt(image, int(random() % 7), int(random() % 5), channel) ^= std::byte{1};
                files.add(b, image);
                const QString what = extension + ' ' + traitsOf(format.depth).name.data() + ": ";
                QCOMPARE(what + verdictOn(files, a, b), what + "1 1");
                ++tried;
            }
        }
        QCOMPARE(tried, 34);
    }

    void oneChangedSampleOfAHandmadeFileIsNoticed_data() {
        using Wrap = std::function<QByteArray(const QByteArray&)>;
        QTest::addColumn<int>("bytes");
        QTest::addColumn<Wrap>("wrap");
        const auto tiff = [](const char* name, quint32 model, quint32 bands, quint32 bits, quint32 type) {
            QTest::newRow(name) << int(12 * bands * bits / 8) << Wrap([=](const QByteArray& samples) {
                return tiffOf(model, bands, bits, type, samples);
            });
        };
        tiff("seven grey bands", 1, 7, 16, 1);
        tiff("RGB and three more", 2, 6, 8, 1);
        tiff("RGB of 32 bits", 2, 3, 32, 1);
        tiff("signed 64 bits", 1, 1, 64, 2);
        tiff("RGB doubles", 2, 3, 64, 3);
        tiff("inverted floats", 0, 1, 32, 3);
        tiff("CMYK", 5, 4, 8, 1);
        tiff("Lab", 8, 3, 16, 1);
        const auto after = [](const char* name, int bytes, const QByteArray& header) {
            QTest::newRow(name) << bytes << Wrap([=](const QByteArray& samples) { return header + samples; });
        };
        after("PGM", 24, "P5 4 3 65535\n");
        after("PAM", 24, "P7\nWIDTH 4\nHEIGHT 3\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n");
        after("PFM", 48, "Pf\n4 3\n1\n");
        after("Radiance", 48, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 3 +X 4\n");
        after("FITS", 96, fitsFile({"BITPIX=-64", "NAXIS=2", "NAXIS1=4", "NAXIS2=3"}, {}));
        after("NumPy", 384, npyFile("'>u8'", "3, 4, 4", {}, true));
    }
    void oneChangedSampleOfAHandmadeFileIsNoticed() {
        QFETCH(int, bytes);
        QFETCH(std::function<QByteArray(const QByteArray&)>, wrap);
        const Files files;
        std::mt19937 random(bytes);
        for (int trial = 0; trial < 4; ++trial) {
            // As floats these are finite, and as an alpha never 0.
            QByteArray samples(bytes, 0);
            std::ranges::generate(samples, [&] { return char(0x3c + random() % 4); });
            files.add("a", wrap(samples));
            samples[qsizetype(random() % bytes)] ^= 1;
            files.add("b", wrap(samples));
            QCOMPARE(verdictOn(files, "a", "b"), "1 1");
        }
        QCOMPARE(verdictOn(files, "a", "a"), "0 0");
    }

    void arraysAreReadInEveryLayout() {
        const Files files;
        const auto read = [&](const char* type, const char* shape, bool isFortran = false, int frame = 1) {
            const QString path = files.add("a.npy", npyFile(type, shape, counting(60), isFortran));
            return numbersOf(io::readImage(path, {.frame = frame}).image).mid(0, 6);
        };
        QCOMPARE(read("'|u1'", "2, 3"), (QList<double>{0, 1, 2, 3, 4, 5}));
        QCOMPARE(read("'|u1'", "2, 3", true), (QList<double>{0, 2, 4, 1, 3, 5}));
        QCOMPARE(read("'|u1'", "3, 2, 5"), (QList<double>{0, 10, 20, 1, 11, 21}));
        QCOMPARE(read("'|u1'", "3, 5, 2"), (QList<double>{0, 1, 2, 3, 4, 5}));
        QCOMPARE(read("'|u1'", "5, 2, 6", false, 2), (QList<double>{12, 13, 14, 15, 16, 17}));
        QCOMPARE(read("'>i2'", "1L, 2L"), (QList<double>{1, 515}));
        QCOMPARE(read("'<i2'", "1, 2"), (QList<double>{256, 770}));
    }

    void bitExactStepsKeepEveryType() {
        const Files files;
        std::mt19937_64 random(5);
        for (int type = 0; type < std::ssize(sampleTraits); ++type) {
            files.add("a.npy", anyBits({6, 5}, dataFormat(Depth(type), 1 + type % 4), random));
            QCOMPARE(Run(files, "process a.npy -o b.tif --flip h --rotate 90 --overwrite").outcome(), "0");
            QCOMPARE(Run(files, "process b.tif -o c.npy --data --rotate -90 --flip h --overwrite").outcome(),
                     "0");
            QCOMPARE(files.bytes("c.npy"), files.bytes("a.npy"));
        }
    }

    void fitsHasItsBottomRowFirstAndUnsignedByOffset() {
        const Files files;
        files.add("a.fits",
                  fitsFile({"BITPIX=16", "NAXIS=3", "NAXIS1=1", "NAXIS2=2", "NAXIS3=2", "BZERO=32768"},
                           bigEndian({0x8001, 0x8002, 0x8003, 0x7fff}, 2)));
        QCOMPARE(numbersOf(files.image("a.fits")), (QList<double>{2, 1}));
        QCOMPARE(numbersOf(io::readImage(files.filePath("a.fits"), {.frame = 2}).image),
                 (QList<double>{65535, 3}));
    }

    void badFilesGetOneLine_data() {
        QTest::addColumn<QByteArray>("contents");
        const auto row = [](const char* cause, const QByteArray& contents) {
            QTest::newRow(cause) << contents;
        };
        row("objects", npyFile("'|O'", "2, 2", counting(32)));
        row("records", npyFile("[('x', '<f4')]", "2, 2", counting(16)));
        row("complex", npyFile("'<c8'", "2, 2", counting(32)));
        row("shape (7) is no image", npyFile("'|u1'", "7,", counting(7)));
        row("cut short", npyFile("'<f8'", "30000, 30000", counting(32)));
        row("2000000x3", npyFile("'|u1'", "3, 2000000", {}));
        row("BITPIX", fitsFile({"BITPIX=7", "NAXIS=2", "NAXIS1=2", "NAXIS2=2"}, counting(8)));
        row("is cut short", fitsFile({"BITPIX=-64", "NAXIS=2", "NAXIS1=30000", "NAXIS2=30000"}, counting(8)));
        row("40000x40000", fitsFile({"BITPIX=8", "NAXIS=2", "NAXIS1=40000", "NAXIS2=40000"}, {}));
    }
    void badFilesGetOneLine() {
        QFETCH(QByteArray, contents);
        const Files files;
        files.add("bad", contents);
        const Run run = Run::underMemoryCap(files, "info bad");
        QVERIFY2(run.refused(QTest::currentDataTag()), qPrintable(run.outcome()));
    }

    void everyLayerIsComparedUnlessOneIsChosen() {
        const Files files;
        addRender(files, "a.exr", {"Z", "normal.X", "normal.Y"});
        addRender(files, "b.exr", {"Z", "normal.X", "normal.Y"}, "normal.Y");
        addRender(files, "c.exr", {"Z"});
        const Run first(files, "compare a.exr b.exr --layer RGB --report first.html");
        QVERIFY2(first.output.contains("identical in layer RGB"), qPrintable(first.output));
        QVERIFY(files.bytes("first.html").contains("identical in layer RGB"));

        const Run all(files, "compare a.exr b.exr --json --max-differing 0");
        const QJsonArray pairs = all.json()["pairs"].toArray();
        QCOMPARE((QList<qsizetype>{all.status, pairs.size()}), (QList<qsizetype>{1, 3}));
        QCOMPARE(pairs[0]["layer"], "normal");
        QCOMPARE(pairs[0]["differing_pixels"], 1);
        QVERIFY(Run(files, "compare a.exr c.exr").refused("c.exr has no layer normal"));
    }

    void everyFrameIsComparedUnlessOneIsChosen() {
        const Files files;
        files.add("a.npy", npyFile("'|u1'", "5, 2, 6", counting(60)));
        files.add("b.npy", npyFile("'|u1'", "5, 2, 6", counting(59) + 'x'));
        QVERIFY(Run(files, "compare a.npy b.npy --frame 1").output.contains("identical in frame 1"));
        QCOMPARE(Run(files, "compare a.npy b.npy --json").json()["pairs"][0]["frame"], 5);
    }

    void dataInOpenExrStaysDataAndHalvesSayWhatTheyClip() {
        const Files files;
        files.add("a.npy", numbered({5, 5}, dataFormat(Depth::F32),
                                    [](int x, int, int) { return x == 2 ? NAN : 1e5; }));
        QCOMPARE(Run(files, "process a.npy -o a.exr").outcome(), "0");
        const Run run(files, "process a.exr -o b.exr --blur 2 --depth half");
        QVERIFY2(run.output.contains("clipped: 20."), qPrintable(run.output + run.errors));
        QCOMPARE(numbersOf(files.image("b.exr")).count(65504), 20);
    }

    void identifiersBesideAPictureAreNeverMixed() {
        const Files files;
        Format ids = dataFormat(Depth::U32);
        ids.layer = "object";
        ids.channelNames = {"id"};
        std::vector<io::Picture> layers{
            {test_images::photoLike({8, 4}, {.depth = Depth::F32, .hasAlpha = false})},
            {numbered({8, 4}, ids, [](int x, int, int) { return x < 4 ? 7 : 3000000123; })}};
        io::writePages(files.filePath("a.exr"), {1, [&](int) { return layers; }}, {});
        QCOMPARE(Run(files, "process a.exr -o b.exr --blur 2 --filter lanczos --scale 0.5").outcome(), "0");
        const Image halved = io::readImage(files.filePath("b.exr"), {.layer = "id"}).image;
        QCOMPARE(numbersOf(halved).first(4), (QList<double>{7, 7, 3000000123, 3000000123}));
    }

    void aSecondFileFollowsTheLayer() {
        const Files files;
        addRender(files, "a.exr", {"normal.X"});
        addRender(files, "b.exr", {"normal.X"}, "normal.X");
        QCOMPARE(Run(files, "process a.exr --layer normal --data --difference b.exr -o d.npy").outcome(),
                 "0");
        const QList<double> numbers = numbersOf(files.image("d.npy"));
        QCOMPARE((QList{numbers.count(0), numbers.indexOf(1)}), (QList<qsizetype>{48 * 32 - 1, 7 * 48 + 5}));
    }

    void aNanBreaksAThresholdAndSaysWhere() {
        const Files files;
        for (const auto& [name, odd] : {std::pair{"nan.npy", NAN}, {"inf.npy", INFINITY}})
            files.add(name, numbered({5, 5}, dataFormat(Depth::F32), [odd = odd](int x, int y, int) {
                          return x == 3 && y == 1 ? odd : 0.5;
                      }));
        const Run run(files, "compare nan.npy inf.npy --min-psnr 10");
        QCOMPARE(run.status, 1);
        QVERIFY2(run.output.contains("because of the missing value at 3, 1"), qPrintable(run.output));
    }

    void infoGivesStatisticsOfStoredValues() {
        const Files files;
        const std::array<double, 6> values{-2, 4, 1, NAN, INFINITY, 1};
        files.add("a.npy",
                  numbered({6, 1}, dataFormat(Depth::F64), [&](int x, int, int) { return values[x]; }));
        const QJsonObject info = Run(files, "info a.npy --stats --json").json();
        QCOMPARE(info["sample_type"], "float64");
        QJsonObject stats = info["stats"]["Y"].toObject();
        QCOMPARE(stats.take("std").toDouble(), std::sqrt(4.5));
        for (const auto& [key, value] : {std::pair{"p1", -1.91},
                                         {"p5", -1.55},
                                         {"p25", 0.25},
                                         {"median", 1},
                                         {"p75", 1.75},
                                         {"p95", 3.55},
                                         {"p99", 3.91}})
            QCOMPARE(stats.take(key).toDouble(), value);
        QCOMPARE(stats, (QJsonObject{
                            {"min", -2}, {"max", 4}, {"mean", 1}, {"nan", 1}, {"inf", 1}, {"negative", 1}}));
    }

    void foldersYieldOtherTypesWhenAsked() {
        const Files files;
        files.add("mixed/a.png", grey({4, 4}, 9));
        for (const char* name : {"mixed/b.npy", "arrays/b.npy"})
            files.add(name, npyFile("'|u1'", "2, 3", counting(6)));
        const auto written = [&](const char* line) {
            QDir(files.filePath("out")).removeRecursively();
            return Run(files, line).output.isEmpty()
                       ? QDir(files.filePath("out")).entryList(QDir::Files).join(' ')
                       : "a remark";
        };
        QCOMPARE(written("process mixed -o out"), "a remark");
        QCOMPARE(written("process mixed -o out --all-types"), "a.png b.npy");
        QCOMPARE(written("process arrays -o out"), "b.npy");
    }

    void outputsKeepChannelsOrSayWhatTheyLose() {
        const Files files;
        files.add("depth.png", pngFile(1, 1, 16, pngChunk("IDAT", deflated("000abc"))));
        const auto infoAfter = [&](const QString& output, const QStringList& options) {
            const Run run(files, QStringList{"process", "depth.png", "-o", output} + options);
            const QJsonObject info = Run(files, {"info", output, "--json"}).json();
            return run.outcome() + ' ' + info["channels"].toVariant().toStringList().join("") + ' ' +
                   info["sample_type"].toString();
        };
        QCOMPARE(infoAfter("a.tif", {}), "0 Y uint16");
        QCOMPARE(infoAfter("p.tif", {"--picture"}), "0 RGB uint16");
        QCOMPARE(infoAfter("b.tif", {"--channels", "keep"}), "0 Y uint16");
        QCOMPARE(infoAfter("c.exr", {"--channels", "keep", "--depth", "half"}), "0 Y float16");
        QCOMPARE(numbersOf(files.image("b.tif")), QList<double>{0xabc});

        files.add("signed.npy", npyFile("'>i2'", "1, 2", bigEndian({0x8000, 0x7fff}, 2)));
        QVERIFY(Run(files, "process signed.npy -o signed.png")
                    .output.contains("-32768 to 32767 became 0 to 65535"));
        QCOMPARE(numbersOf(files.image("signed.png")), (QList<double>{0, 65535}));
    }

    void aDeclaredGammaIsAProfile() {
        const Files files;
        const auto lightOf = [&](quint32 gamma) {
            files.add(
                "a.png",
                pngFile(1, 1, 8, pngChunk("gAMA", bigEndian({gamma})) + pngChunk("IDAT", deflated("0033"))));
            const Run run(files, "process a.png -o b.png --strip --overwrite");
            return qRound(1000 * files.image("b.png").format().space.curve.toLinear(0.2));
        };
        QCOMPARE(lightOf(100000), 200);
        QCOMPARE(lightOf(45455), 33);
    }

    void aJpegNeedsAllItsPixelsButNoEndMarker() {
        const Files files;
        files.add("whole.jpg", opaqueNoise({64, 48}));
        files.add("trailer.jpg", files.bytes("whole.jpg").chopped(2) + QByteArray(40, 0) + "SEFT");
        QCOMPARE(verdictOn(files, "whole.jpg", "trailer.jpg"), "0 0");
        files.add("short.jpg", files.bytes("whole.jpg").chopped(200));
        QVERIFY(Run(files, "info short.jpg").refused("cut short"));
    }
};

QTEST_GUILESS_MAIN(DataFilesTest)
#include "data_files_test.moc"
