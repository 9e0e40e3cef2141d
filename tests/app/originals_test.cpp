// An original loses nothing by being replaced, turned or stripped.
#include "app/program.h"
#include "io/handmade_files.h"
#include "io/layered_exr.h"
#include "io/metadata/exif.h"
#include "support/public_samples.h"

#include <QDirIterator>
#include <QTest>

using namespace texel;
using namespace texelview;
using namespace texelview::io::test;
using io::ExifEntry;
using test_images::samePixels;

namespace {

/// Each page is one pixel, with these tags besides.
QByteArray tiffOf(const std::vector<io::ExifDirectory>& pages) {
    QByteArray file = QByteArray("MM\0*", 4) + bigEndian({16}) + "12345678";
    for (io::ExifDirectory page : pages) {
        for (const auto& [tag, value] : {std::pair{256, 1}, {257, 1}, {258, 8}, {262, 1}, {273, 8}, {279, 8}})
            if (io::entryIn(page, tag).count == 0)
                page.push_back(ExifEntry::ofNumber(tag, value, ExifEntry::shortType));
        const qsizetype link = file.size() + 2 + 12 * std::ssize(page);
        file += serializeDirectory(page, file.size(), true);
        file.replace(link, 4, bigEndian({quint32(file.size())}));
    }
    // The last leads nowhere.
    return file.replace(bigEndian({quint32(file.size())}), bigEndian({0}));
}

ExifEntry shortTag(int tag, int value) {
    return ExifEntry::ofNumber(tag, value, ExifEntry::shortType);
}

ExifEntry bytesTag(std::uint16_t tag, const QByteArray& value, std::uint16_t type) {
    return {tag, type, std::uint32_t(value.size()), value};
}

Image photo(Size size) {
    return test_images::photoLike(size, {.hasAlpha = false});
}

QByteArray jpegOf(Size size, io::Chroma chroma = io::Chroma::Halved) {
    return io::encodeImage("jpg", photo(size), {}, {.quality = 60, .chroma = chroma}).bytes;
}

QByteArray withSegment(QByteArray jpeg, const QByteArray& data) {
    return jpeg.insert(2, bigEndian({0xffe1, quint32(data.size() + 2)}, 2) + data);
}

QByteArray withOrientation(const QByteArray& jpeg, int orientation) {
    return withSegment(jpeg, QByteArray("Exif\0\0", 6) +
                                 io::Exif{.main = {shortTag(0x112, orientation)}}.serialize());
}

double largestError(const Files& files, const QString& a, const QString& b) {
    return 255 * Run(files, {"compare", a, b, "--json"}).json().value("max_error").toDouble(1);
}

} // namespace

class OriginalsTest : public QObject {
    Q_OBJECT

private slots:
    void aFileThatWouldLoseAPartStaysAsItIs_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("contents");
        const auto row = [](const char* lost, const char* name, const QByteArray& contents) {
            QTest::newRow(lost) << name << contents;
        };
        const QByteArray jpeg = jpegOf({16, 16});
        const QByteArray xmp("http://ns.adobe.com/xap/1.0/\0", 29);
        row("the layers that Photoshop", "a.tif",
            tiffOf({{bytesTag(37724, "Adobe Photoshop", ExifEntry::bytesType)}}));
        row("the labels, colour tables and overlays", "a.tif",
            tiffOf({{bytesTag(50839, "IJIJlabl", ExifEntry::bytesType)}}));
        row("its CMYK inks", "a.tif", tiffOf({{shortTag(262, 5), shortTag(277, 4)}}));
        row("the arrays behind", "a.npy", npyFile("'|u1'", "1, 1", "x").repeated(2));
        row("its other images", "a.pfm", QByteArray("Pf\n1 1\n-1\nabcd").repeated(2));
        row("its HDR gain map", "a.jpg",
            jpeg + withSegment(jpeg, xmp + "http://ns.adobe.com/hdr-gain-map/1.0/"));
        row("the video behind", "a.jpg", jpeg + bigEndian({16}) + "ftypmp42");
        row("the picture behind its first", "a.jpg", jpeg + jpeg);
        row("its thermal image", "a.jpg", withSegment(jpeg, "FLIR"));
        row("its transparency", "a.jpg",
            io::encodeImage("png", test_images::hostile({4, 4}, {}, 1), {}, {}).bytes);
        row("the range and precision", "a.png", "Pf\n1 1\n-1\nabcd");
    }
    void aFileThatWouldLoseAPartStaysAsItIs() {
        QFETCH(QString, name);
        QFETCH(QByteArray, contents);
        const Files files;
        files.add("in/" + name, contents);
        files.add("in/plain.png", grey({2, 2}, 0));
        files.link("link", "in");
        for (const QByteArray rest : {"-o in --strip-location", "-o link --flip h --frame 1"}) {
            const Run run(files, "process in --all-types --overwrite " + rest);
            QVERIFY2(run.refused(name + ": replacing it would lose " + QTest::currentDataTag()),
                     qPrintable(run.outcome()));
            QVERIFY(run.output.contains("1 of 2 files are done"));
            QCOMPARE(files.bytes("in/" + name), contents);
        }
        QCOMPARE(Run(files, "process in --all-types -o out").outcome(), "0");
    }

    void everyPartSurvivesInPlace_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("contents");
        const auto row = [](const char* parts, const char* name, const QByteArray& contents) {
            QTest::newRow(parts) << name << contents;
        };
        const Files files;
        writeLayeredExr(files.filePath("a.exr"), {"R", "G", "B", "depth.Z"},
                        [](const QString& name, int x, int) { return x + name.size(); });
        row("layers", "a.exr", files.bytes("a.exr"));
        row("pages", "a.tif", tiffOf({{}, {}, {}}));
        row("bands", "a.tif", tiffOf({{shortTag(277, 8)}}));
        row("one directory", "a.tif",
            tiffOf({{bytesTag(270, "ImageJ=1.5\nimages=5\n", ExifEntry::textType)}}));
        row("a mask", "a.tif",
            tiffOf({{}, {ExifEntry::ofNumber(254, 4), shortTag(258, 1), shortTag(262, 4)}}));
        row("frames", "a.npy", npyFile("'|u1'", "5, 1, 6", "abcdefghijklmnopqrstuvwxyz0123"));
    }
    void everyPartSurvivesInPlace() {
        QFETCH(QString, name);
        QFETCH(QByteArray, contents);
        const Files files;
        files.add(name, contents);
        files.add("kept/" + name, contents);
        // Choosing one frame must not cost the others.
        for (const QStringList& choice : {QStringList{}, {"--frame", "1"}}) {
            for (int turn = 0; turn < 2; ++turn)
                QCOMPARE(Run(files,
                             QStringList{"process", name, "-o", name, "--overwrite", "--flip", "h"} + choice)
                             .outcome(),
                         "0");
            const Run run(files, {"compare", "kept/" + name, name, "--max-differing", "0"});
            QVERIFY2(run.outcome() == "0", qPrintable(run.output + run.errors));
        }
    }

    void xmpThatCannotBeReadIsNotWiped() {
        const Files files;
        for (const QByteArray& segment : {QByteArray("http://ns.adobe.com/xap/1.0/\0<cut", 33),
                                          QByteArray("http://ns.adobe.com/xmp/extension/")}) {
            files.add("a.jpg", withSegment(jpegOf({16, 16}), segment));
            QVERIFY(Run(files, "process a.jpg -o a.jpg --overwrite --flip h").refused("would lose XMP"));
            QCOMPARE(Run(files, "process a.jpg -o a.jpg --overwrite --strip-location").outcome(), "0");
        }
    }

    void aGreyScanStaysGreyAndKeepsItsTags() {
        const Files files;
        files.add("a.tif", tiffOf({{bytesTag(269, "Ledger", ExifEntry::textType), shortTag(0x4746, 4),
                                    bytesTag(0x9c9b, "Title!", 1)}}));
        QCOMPARE(Run(files, "process a.tif -o a.tif --overwrite --flip h").outcome(), "0");
        const io::ImageFile file = io::readImage(files.filePath("a.tif"));
        QCOMPARE(file.info.channelNames, QStringList{"Y"});
        const io::ExifDirectory tags = io::Exif::parse(file.metadata.exif).main;
        QVERIFY(io::entryIn(tags, 269).value.startsWith("Ledger"));
        QCOMPARE(io::entryIn(tags, 0x4746).number(), 4U);
        QCOMPARE(io::entryIn(tags, 0x9c9b).value, "Title!");
    }

    void aStepsImageIsAnInputToo() {
        const Files files;
        files.add("a.tif", tiffOf({{}}));
        files.add("stack.tif", tiffOf({{}, {}}));
        QVERIFY(Run(files, "process a.tif --add stack.tif -o stack.tif --overwrite")
                    .refused("1 of its 2 frames"));
    }

    void previewsAreNotParts() {
        const Files files;
        files.add("in/a.tif", tiffOf({{}, {ExifEntry::ofNumber(254, 1)}}));
        files.add("in/a.jpg", jpegOf({16, 16}) + jpegOf({8, 8}));
        for (const char* name : {"in/a.avif", "in/a.jxl", "in/a.webp"})
            files.add(name, test_images::hostile({16, 16}, {}, 1));
        QCOMPARE(Run(files, "process in -o in --overwrite --strip").outcome(), "0");
        QCOMPARE(files.bytes("in/a.jpg").count("\xff\xd8"), 1);
    }

    void aJpegIsTurnedWithoutLoss_data() {
        QTest::addColumn<QByteArray>("jpeg");
        QTest::addColumn<bool>("blocksAllowAll");
        QTest::newRow("whole blocks") << jpegOf({48, 32}) << true;
        QTest::newRow("whole blocks of full colour") << jpegOf({40, 24}, io::Chroma::Full) << true;
        QTest::newRow("a part of a block below") << jpegOf({48, 27}) << false;
        QTest::newRow("parts of blocks on both sides") << jpegOf({45, 27}) << false;
        QTest::newRow("no end marker") << jpegOf({48, 32}).chopped(2) + QByteArray(40, 0) + "SEFT" << true;
    }
    void aJpegIsTurnedWithoutLoss() {
        QFETCH(QByteArray, jpeg);
        QFETCH(bool, blocksAllowAll);
        const Files files;
        files.add("a.jpg", jpeg);
        for (const auto& [there, back] : {std::pair<QByteArray, QByteArray>{"--rotate 90", "--rotate -90"},
                                          {"--rotate 180", "--flip h --flip v"},
                                          {"--flip h --rotate 270", "--rotate 450 --flip h"},
                                          {"--flip v --strip", "--copy --flip v --strip"}}) {
            QCOMPARE(Run(files, "process a.jpg -o b.jpg --overwrite " + there).outcome(), "0");
            QCOMPARE(Run(files, "process a.jpg -o b.png --overwrite " + there).outcome(), "0");
            // The decoder rounds rows and columns differently.
            QCOMPARE_LE(largestError(files, "b.png", "b.jpg"), 4);
            QVERIFY(!blocksAllowAll || !files.bytes("b.jpg").contains("Exif"));
            QCOMPARE(Run(files, "process b.jpg -o b.jpg --overwrite " + back).outcome(), "0");
            QVERIFY2(samePixels(files.image("b.jpg"), files.image("a.jpg")), there);
        }
    }

    void aTurnAddsToExifsAndStrippingChangesNoPixel() {
        const Files files;
        for (int orientation = 1; orientation <= 8; ++orientation) {
            files.add("a.jpg", withOrientation(jpegOf({48, orientation % 2 ? 32 : 27}), orientation));
            QCOMPARE(Run(files, "process a.jpg -o b.jpg --overwrite --strip").outcome(), "0");
            QVERIFY(samePixels(files.image("b.jpg"), files.image("a.jpg")));
            for (const QByteArray output : {"c.jpg", "c.png"})
                QCOMPARE(Run(files, "process a.jpg --overwrite --rotate 90 -o " + output).outcome(), "0");
            QCOMPARE_LE(largestError(files, "c.png", "c.jpg"), 4);
        }
    }

    void anOptionAboutEncodingEncodesAgainAndDamageIsStillAnError() {
        const Files files;
        files.add("a.jpg", jpegOf({48, 32}));
        for (const QByteArray option : {"--quality 30", "--chroma 444", "--max-bytes 5k"}) {
            QCOMPARE(Run(files, "process a.jpg -o b.jpg --overwrite " + option).outcome(), "0");
            QVERIFY2(!samePixels(files.image("b.jpg"), files.image("a.jpg")), option);
        }
        files.add("cut.jpg", files.bytes("a.jpg").chopped(40));
        QVERIFY(Run(files, "process cut.jpg -o cut.jpg --overwrite --rotate 90").refused("cut short"));
    }

    void everyPublicJpegComesBackFromFourTurns() {
        FETCH_SAMPLES();
        const Files files;
        int count = 0;
        for (QDirIterator each(samples + "jpeg", {"*.jpg"}); each.hasNext();) {
            const QString path = each.next();
            if (Run(files, {"process", path, "-o", "a.png", "--overwrite"}).status != 0)
                continue;
            QCOMPARE(Run(files, {"process", path, "-o", "a.jpg", "--overwrite", "--strip"}).outcome(), "0");
            QVERIFY2(samePixels(files.image("a.jpg"), io::readImage(path).image), qPrintable(path));
            if (io::exifOrientation(io::readImage(path).metadata.exif) != 1)
                continue;
            for (int turn = 0; turn < 4; ++turn)
                QCOMPARE(Run(files, "process a.jpg -o a.jpg --overwrite --rotate 90").outcome(), "0");
            QVERIFY2(samePixels(files.image("a.jpg"), io::readImage(path).image), qPrintable(path));
            ++count;
        }
        QCOMPARE_GT(count, 10);
    }
};

QTEST_GUILESS_MAIN(OriginalsTest)
#include "originals_test.moc"
