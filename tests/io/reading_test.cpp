#include "io/files/atomic_file.h"
#include "io/handmade_files.h"
#include "io/pixels.h"

#include <QScopeGuard>
#include <QTemporaryDir>
#include <QTemporaryFile>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>

#include <unistd.h>

using namespace texelview::io;
using namespace texelview::io::test;

class ReadingTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    /// The extension is wrong for nearly every test, as reading goes by content.
    QString path_ = folder_.filePath("file.png");

    ImageFile read(const QByteArray& bytes, const ReadOptions& options = {}) const {
        writeFile(path_, bytes, true);
        return readImage(path_, options);
    }

    QByteArray encoded(const QString& extension, const texel::Image& image) const {
        const QString path = folder_.filePath("encoded." + extension);
        writeImage(path, image, {}, {.overwrite = true});
        return contentsOf(path);
    }

    static QByteArray redLevels(const texel::Image& image) {
        QByteArray levels;
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                levels += char(std::lround(255 * pixelAt(image, x, y)[0]));
        return levels.toHex();
    }

private slots:
    void eachCauseHasItsOwnMessage() {
        QCOMPARE(failureOf([&] { readImage(folder_.filePath("none")); }),
                 folder_.filePath("none: no such file"));
        VERIFY_FAILS(readImage(folder_.path()), "it is a folder");
        VERIFY_FAILS(read(""), "the file is empty");
        VERIFY_FAILS(read("BMW parts list"), "not an image");
        VERIFY_FAILS(read("\xff\xd8\xff"), "the JPEG file is damaged");
        VERIFY_FAILS(read("P5 1 1 255 a", {.frame = 2}), "there is no frame 2; the file has 1");
        VERIFY_FAILS(read("P5 1 1 255 a", {.layer = "depth"}), "there is no layer");
    }

    void sizesAreJudgedFromTheHeader_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        for (const quint32 side : {60000, 30000}) {
            const QByteArray text = QByteArray::number(side), little = bigEndian({qbswap(side)});
            const auto add = [&](const char* format, const QByteArray& bytes) {
                QTest::addRow("%s %u", format, side)
                    << bytes << (side == 60000 ? "60000x60000 is too large" : "cut short");
            };
            add("png", pngFile(side, side, 8, pngChunk("IDAT", deflated("0000"))));
            add("tiff", tiffFile({{256, side}, {257, side}, {258, 8}, {262, 1}}, "ab"));
            add("pnm", "P6 " + text + ' ' + text + " 255 abc");
            add("pfm", "PF " + text + ' ' + text + " -1 abc");
            add("hdr", "#?RADIANCE\n\n-Y " + text + " +X " + text + "\nabcd");
            add("bmp", QByteArray::fromHex("424d 00000000 00000000 36000000 28000000") + little + little +
                           QByteArray::fromHex("0100 1800") + QByteArray(30, 0));
            add("gif", "GIF89a" + little.left(2) + little.left(2) + QByteArray(3, 0));
            QByteArray jpeg = encoded("jpg", gradient({8, 8}));
            add("jpeg", jpeg.replace(jpeg.indexOf("\xff\xc0") + 5, 4, bigEndian({side, side}, 2)));
            QByteArray exr = encoded("exr", gradient({8, 8}, {texel::Depth::F32}));
            add("exr", exr.replace(exr.indexOf("dataWindow") + 29, 8,
                                   bigEndian({qbswap(side - 1), qbswap(side - 1)})));
        }
        QByteArray avif = encoded("avif", gradient({8, 8}));
        QTest::newRow("avif") << avif.replace(avif.indexOf("ispe") + 8, 8, bigEndian({60000, 60000}))
                              << "60000x60000 is too large";
    }
    void sizesAreJudgedFromTheHeader() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        writeFile(path_, bytes, true);
        VERIFY_FAILS(readInfo(path_), cause);
        VERIFY_FAILS(readImage(path_), cause);
    }

    void orientationIsAppliedOnce() {
        const std::array upright{"010203040506", "030201060504", "060504030201", "040506010203",
                                 "010402050306", "040105020603", "060305020401", "030602050104"};
        for (quint32 orientation = 1; orientation <= 8; ++orientation) {
            const QByteArray png = pngFile(3, 2, 8,
                                           pngChunk("eXIf", tiffFile({{274, orientation}})) +
                                               pngChunk("IDAT", deflated("00010203 00040506")));
            const QByteArray tiff = tiffFile({{256, 3}, {257, 2}, {258, 8}, {262, 1}, {274, orientation}},
                                             QByteArray::fromHex(upright[0]));
            for (const auto& bytes : {png, tiff}) {
                const ImageFile file = read(bytes);
                QCOMPARE(file.image.width(), orientation < 5 ? 3 : 2);
                QCOMPARE(redLevels(file.image), upright[orientation - 1]);
            }
        }
    }

    void tiffAlphaBecomesStraight() {
        const auto pixel = [&](quint32 photometric, quint32 kind, const char* hex) {
            const QByteArray samples = QByteArray::fromHex(hex);
            return pixelAt(read(tiffFile({{256, 1},
                                          {257, 1},
                                          {258, 8},
                                          {262, photometric},
                                          {277, quint32(samples.size())},
                                          {338, kind}},
                                         samples))
                               .image,
                           0, 0);
        };
        QCOMPARE(pixel(2, 1, "33110033"), (Color{1, 1.0 / 3, 0, 0.2}));
        QCOMPARE(pixel(2, 2, "33ff0033"), (Color{0.2, 1, 0, 0.2}));
        QCOMPARE(pixel(5, 2, "ff00003333"), (Color{0, 0.8, 0.8, 0.2}));
        QCOMPARE(pixel(5, 1, "3311000033"), (Color{0, 2.0 / 3, 1, 0.2}));
        QCOMPARE(pixel(2, 0, "33ff0033"), (Color{0.2, 1, 0, 1}));
        const auto unnamed = read(tiffFile({{256, 1}, {257, 1}, {258, 8}, {262, 2}, {277, 4}}, "3333"));
        QCOMPARE(pixelAt(unnamed.image, 0, 0)[3], 0.2);
    }

    void tiffDamageThatLibtiffLetsPassIsNoticed() {
        const QByteArray tagged =
            encoded("tif", gradient({8, 8}, {.space = {texel::TransferCurve::linear()}}));
        VERIFY_FAILS(read(tagged.chopped(30)), "cut short");
        QVERIFY(read(tagged.chopped(30), {.salvage = true}).damage.contains("cut short"));

        // The stream holds more than the strip needs, so libtiff never gets to its checksum.
        QByteArray stream = deflated("0102030405060708");
        const auto file = [&] {
            return tiffFile({{256, 2}, {257, 1}, {258, 8}, {259, 8}, {262, 1}}, stream);
        };
        QCOMPARE(redLevels(read(file()).image), "0102");
        QCOMPARE(redLevels(read(tiffFile({{256, 1}, {257, 1}, {258, 8}, {259, 8}, {262, 1}, {266, 2}},
                                         QByteArray::fromHex("1e39c6e00000100010")))
                               .image),
                 "07");
        stream.back() = char(stream.back() ^ 1);
        VERIFY_FAILS(read(file()), "corrupt");
    }

    void aTiffThumbnailInFrontIsNotThePicture() {
        // The picture's directory is at 10, and a thumbnail's is appended, to lead there by a link or a tag.
        const QByteArray picture = tiffFile({{256, 2}, {257, 1}, {258, 8}, {262, 1}}, "ab");
        for (const bool isChild : {false, true}) {
            QMap<quint32, quint32> tags{{254, 1}, {256, 1}, {257, 1}, {258, 8}, {262, 1}, {273, 8}, {279, 1}};
            if (isChild)
                tags[330] = 10;
            QByteArray file = picture + tiffFile(tags).mid(8).chopped(4) + bigEndian({isChild ? 0U : 10U});
            const ImageFile shown = read(file.replace(4, 4, bigEndian({quint32(picture.size())})));
            QCOMPARE(redLevels(shown.image), "6162");
            QCOMPARE(shown.info.frameCount, 1);
        }
    }

    void theLocationIsShown() {
        // The main directory ends at 26, where the GPS directory starts; its two angles follow at 80.
        const QByteArray exif =
            tiffFile({{34853, 26}}) + bigEndian({4}, 2) +
            bigEndian({0x10002, 2, 'S' << 24, 0x20005, 3, 80, 0x30002, 2, 'E' << 24, 0x40005, 3, 104, 0}) +
            bigEndian({33, 1, 30, 1, 0, 1, 151, 1, 0, 1, 360, 10});
        const ImageFile file =
            read(pngFile(1, 1, 8, pngChunk("eXIf", exif) + pngChunk("IDAT", deflated("0001"))));
        QCOMPARE(file.metadata.fields.value(0).second, "33.50000° S");
        QCOMPARE(file.metadata.fields.value(1).second, "151.01000° E");
    }

    void pngMetadataInTextChunksIsRead() {
        const QByteArray exif = QByteArray("Exif\0\0", 6) + tiffFile({{274, 6}});
        const auto text = [](const QByteArray& key, const QByteArray& value) {
            return pngChunk("zTXt", key + QByteArray(2, 0) + qCompress(value).mid(4));
        };
        const ImageFile file = read(pngFile(
            2, 1, 8,
            text("Raw profile type exif", "\nexif\n      32\n" + exif.toHex().insert(20, '\n') + '\n') +
                text("XML:com.adobe.xmp", "<x/>") + pngChunk("IDAT", deflated("000102"))));
        QCOMPARE(file.image.height(), 2);
        QCOMPARE(file.metadata.xmp, "<x/>");
    }

    void tiffLabBecomesSrgb() {
        // L* 50, a* -20 and b* 0; the expected levels are from Little CMS.
        for (const quint32 format : {1, 2}) {
            const auto file =
                read(tiffFile({{256, 1}, {257, 1}, {258, 16}, {262, 8}, {277, 3}, {339, format}},
                              QByteArray::fromHex("8000ec000000")));
            const Color color = pixelAt(file.image, 0, 0);
            COMPARE_NEAR(255 * color[0], 77.33, 0.1);
            COMPARE_NEAR(255 * color[1], 128.67, 0.1);
            COMPARE_NEAR(255 * color[2], 118.16, 0.1);
        }
    }

    void hdrEncodingsBecomeLinear() {
        const auto light = [&](quint32 transfer, const char* row) {
            return pixelAt(read(pngFile(1, 1, 16,
                                        pngChunk("cICP", bigEndian({9, transfer, 0, 1}, 1)) +
                                            pngChunk("IDAT", deflated(row))))
                               .image,
                           0, 0)[0];
        };
        // Diffuse white is at 58.07% in PQ and at 75% in HLG.
        COMPARE_NEAR(light(16, "0094a8"), 1, 1e-3);
        COMPARE_NEAR(light(16, "00ffff"), 10000.0 / 203, 1e-4);
        COMPARE_NEAR(light(18, "00bfff"), 1, 1e-3);
    }

    void animatedPngFramesBuildOnEachOther() {
        const auto control = [](quint32 sequence, quint32 width, quint32 x, quint32 disposal) {
            return pngChunk("fcTL", bigEndian({sequence, width, 1, x, 0, 0}) + bigEndian({disposal, 0}, 1));
        };
        const QByteArray file =
            pngFile(3, 1, 8,
                    pngChunk("acTL", bigEndian({4, 0})) + control(0, 3, 0, 0) +
                        pngChunk("IDAT", deflated("00010203")) + control(1, 1, 0, 2) +
                        pngChunk("fdAT", bigEndian({2}) + deflated("000a")) + control(3, 1, 1, 1) +
                        pngChunk("fdAT", bigEndian({4}) + deflated("000b")) + control(5, 1, 2, 0) +
                        pngChunk("fdAT", bigEndian({6}) + deflated("000c")));
        const std::array expected{"010203", "0a0203", "010b03", "01000c"};
        for (int frame = 1; frame <= 4; ++frame) {
            const ImageFile shown = read(file, {.frame = frame});
            QCOMPARE(redLevels(shown.image), expected[frame - 1]);
            QCOMPARE(shown.info.pixelFormat.mayBeTransparent(), frame == 4);
            QCOMPARE(shown.info.frameCount, 4);
        }
        ImageReader open(path_);
        for (const int frame : {2, 3, 4, 1, 4, 3})
            QCOMPARE(redLevels(open.read({.frame = frame}).image), expected[frame - 1]);
    }

    void radianceRunsAndRowOrder() {
        // Bottom row first, each a pixel and a marker that repeats it.
        const auto file =
            read("#?RADIANCE\n\n+Y 2 +X 2\n" + QByteArray::fromHex("80400083 01010101 80808081 01010101"));
        QCOMPARE(pixelAt(file.image, 1, 0), (Color{1, 1, 1, 1}));
        QCOMPARE(pixelAt(file.image, 1, 1), (Color{4, 2, 0, 1}));
    }

    void pamHasAlpha() {
        const auto file =
            read("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 5\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x04\x01");
        QCOMPARE(pixelAt(file.image, 0, 0), (Color{0.8, 0.8, 0.8, 0.2}));
    }

    void exrLayersAreChosen() {
        std::map<std::string, float> values{{"R", 1},        {"G", 2},        {"B", 3},       {"Z", 1e9F},
                                            {"normal.X", 4}, {"normal.Y", 5}, {"normal.Z", 6}};
        const Imath::Box2i window({-5, 7}, {-5, 7});
        Imf::Header header(Imath::Box2i({0, 0}, {9, 9}), window);
        Imf::FrameBuffer frame;
        for (auto& [name, value] : values) {
            header.channels().insert(name, Imf::Channel(Imf::FLOAT));
            frame.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, window));
        }
        {
            Imf::OutputFile file(qPrintable(path_), header);
            file.setFrameBuffer(frame);
            file.writePixels(1);
        }
        QCOMPARE(readInfo(path_).layers, (QStringList{"RGB", "Z", "normal"}));
        QCOMPARE(pixelAt(readImage(path_).image, 0, 0), (Color{1, 2, 3, 1}));
        QCOMPARE(pixelAt(readImage(path_, {.layer = "Z"}).image, 0, 0), (Color{1e9, 1e9, 1e9, 1}));
        QCOMPARE(pixelAt(readImage(path_, {.layer = "normal"}).image, 0, 0), (Color{4, 5, 6, 1}));
        VERIFY_FAILS(readImage(path_, {.layer = "albedo"}), "the file has RGB, Z, normal");
    }

    void exrPartsOpenOnColourAndMustAllBeWhole() {
        std::array headers{Imf::Header(1, 1), Imf::Header(1, 1)};
        const std::array channels{"Z", "diffuse.R"};
        for (const int i : {0, 1}) {
            headers[i].setName(i == 0 ? "depth" : "diffuse");
            headers[i].setType(Imf::SCANLINEIMAGE);
            headers[i].channels().insert(channels[i], Imf::Channel(Imf::FLOAT));
        }
        {
            Imf::MultiPartOutputFile file(qPrintable(path_), headers.data(), 2);
            for (const int i : {0, 1}) {
                Imf::OutputPart part(file, i);
                float value = 3;
                Imf::FrameBuffer frame;
                frame.insert(channels[i], Imf::Slice::Make(Imf::FLOAT, &value, headers[i].dataWindow()));
                part.setFrameBuffer(frame);
                part.writePixels(1);
            }
        }
        QCOMPARE(readImage(path_, {.layer = "depth"}).info.layers, (QStringList{"diffuse", "depth"}));
        VERIFY_FAILS(read(contentsOf(path_).chopped(2), {.layer = "depth"}), "damaged");
    }

    void exrChromaIsRebuilt() {
        {
            const std::vector<Imf::Rgba> pixels(64, {2, 1, 0.5F});
            Imf::RgbaOutputFile file(qPrintable(path_), 8, 8, Imf::WRITE_YC);
            file.setFrameBuffer(pixels.data(), 1, 8);
            file.writePixels(8);
        }
        const Color color = pixelAt(readImage(path_).image, 3, 3);
        COMPARE_NEAR(color[0], 2, 0.04);
        COMPARE_NEAR(color[2], 0.5, 0.04);
    }

    void damageIsAnErrorUnlessSalvaged_data() {
        QTest::addColumn<int>("intactRow");
        for (const char* extension : {"png", "jpg", "webp", "exr"})
            QTest::newRow(extension) << 0;
        for (const char* extension : {"bmp", "pfm"})
            QTest::newRow(extension) << 299;
    }
    void damageIsAnErrorUnlessSalvaged() {
        QFETCH(int, intactRow);
        const QString extension = QTest::currentDataTag();
        const QByteArray whole = encoded(
            extension, noise({200, 300}, {storableDepth("a." + extension, texel::Depth::U8), {}, false}));
        const ImageFile complete = read(whole, {.salvage = true});
        QVERIFY(complete.damage.isEmpty());
        // A JPEG may do without its end marker.
        VERIFY_FAILS(read(whole.chopped(extension == "jpg" ? 4 : 2)), "cut short");
        const ImageFile part = read(whole.left(whole.size() * 2 / 3), {.salvage = true});
        QVERIFY(part.damage.contains("cut short"));
        QCOMPARE(pixelAt(part.image, 5, intactRow), pixelAt(complete.image, 5, intactRow));
        QCOMPARE(pixelAt(part.image, 5, 299 - intactRow)[3], 1);
    }

    void corruptionInTheMiddleIsNoticed() {
        for (const QString extension : {"png", "jpg"}) {
            QByteArray bytes = encoded(extension, noise({200, 300}, {}));
            VERIFY_FAILS(read(bytes.replace(bytes.size() / 2, 100, QByteArray(100, 'x'))), "damaged");
        }
        QByteArray padded = encoded("jpg", gradient({16, 16}));
        QVERIFY(read(padded.insert(padded.size() - 2, QByteArray(40, 0))).image);
    }

    void damagedFilesPrintNothing() {
        QTemporaryFile log;
        QVERIFY(log.open());
        const int terminal = dup(STDERR_FILENO);
        const auto restore = qScopeGuard([&] {
            dup2(terminal, STDERR_FILENO);
            close(terminal);
        });
        dup2(log.handle(), STDERR_FILENO);
        for (const auto& extension : writableExtensions()) {
            const QByteArray whole =
                encoded(extension, noise({20, 20}, {storableDepth("a." + extension, texel::Depth::U8)}));
            for (qsizetype at = 0; at < whole.size(); at += 1 + at / 4)
                failureOf([&] { read(QByteArray(whole).replace(at, 1, "U")); });
        }
        read(encoded("jxl", gradient({8, 8})), {.progress = [](double) { std::fputs("progress", stderr); }});
        QCOMPARE(contentsOf(log.fileName()), "progress");
    }

    void readsReportProgressAndStop() {
        const QByteArray bytes = encoded("jpg", gradient({64, 640}));
        std::vector<double> reported;
        read(bytes, {.progress = [&](double done) { reported.push_back(done); }});
        QVERIFY(reported.size() > 10 && std::ranges::is_sorted(reported) && reported.back() == 1);
        std::stop_source stop;
        QVERIFY_THROWS_EXCEPTION(
            texel::Cancelled,
            read(bytes, {.stop = stop.get_token(), .progress = [&](double) { stop.request_stop(); }}));
    }

    void theFileMayChangeOrVanishMeanwhile() {
        const texel::Image image = noise({64, 640}, {});
        const QByteArray bytes = encoded("bmp", image);
        VERIFY_FAILS(read(bytes, {.progress = [&](double) { QFile::resize(path_, 100); }}), "changed while");
        QCOMPARE(levelsApart(read(bytes, {.progress = [&](double) { QFile::remove(path_); }}).image, image),
                 0);
    }
};

QTEST_APPLESS_MAIN(ReadingTest)
#include "reading_test.moc"
