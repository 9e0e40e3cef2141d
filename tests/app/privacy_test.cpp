// No output shows what a crop removed, or tells what the user did not mean to publish.
#include "app/planted_file.h"
#include "app/program.h"
#include "io/color/icc_profile.h"
#include "io/metadata/geo_tags.h"

#include <QRegularExpression>
#include <QTest>

#include <isa-l/igzip_lib.h>

using namespace texel;
using namespace texelview;
using namespace texelview::io::test;
using io::ExifEntry;
using Kind = PlantedFile::Kind;

namespace {

const QStringList formats{"jpg", "png", "tif", "webp", "avif", "jxl", "exr"};

/// The file, all that inflates from any place in it, and what the hex and base64 in those decode to.
QByteArray laidBare(QByteArray file) {
    QByteArray all = file;
    const auto state = std::make_unique<inflate_state>();
    QByteArray inflated(1 << 18, 0);
    for (qsizetype at = 0; (at = file.indexOf('\x78', at)) >= 0; ++at) {
        isal_inflate_init(state.get());
        state->crc_flag = ISAL_ZLIB;
        state->next_in = reinterpret_cast<std::uint8_t*>(file.data() + at);
        state->avail_in = std::uint32_t(file.size() - at);
        state->next_out = reinterpret_cast<std::uint8_t*>(inflated.data());
        state->avail_out = std::uint32_t(inflated.size());
        isal_inflate(state.get());
        all += inflated.left(state->total_out);
    }
    static const QRegularExpression run("[A-Za-z0-9+/\n]{24,}");
    for (const QRegularExpressionMatch& match : run.globalMatch(QString::fromLatin1(all)))
        for (int shift = 0; shift < 4; ++shift)
            all += QByteArray::fromBase64(match.captured().toLatin1().mid(shift)) +
                   QByteArray::fromHex(match.captured().toLatin1().chopped(shift));
    return all;
}

QByteArray packet(const QByteArray& properties) {
    return "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description "
           "xmlns:dc='http://purl.org/dc/elements/1.1/' "
           "xmlns:GPano='http://ns.google.com/photos/1.0/panorama/' "
           "xmlns:mwg-rs='http://www.metadataworkinggroup.com/schemas/regions/' "
           "xmlns:stDim='http://ns.adobe.com/xap/1.0/sType/Dimensions#'>" +
           properties + "</rdf:Description></rdf:RDF>";
}

QByteArray greyPng(const QByteArray& chunks) {
    return pngFile(8, 8, 8, chunks + pngChunk("IDAT", qCompress(QByteArray(72, 0)).mid(4)));
}

QByteArray xmpChunk(const QByteArray& xmp) {
    return pngChunk("tEXt", QByteArray("XML:com.adobe.xmp") + '\0' + xmp);
}

ExifEntry bytesEntry(std::uint16_t tag, const QByteArray& value) {
    return {tag, ExifEntry::bytesType, std::uint32_t(value.size()), value};
}

io::Metadata metadataAfter(const Files& files, const QString& options) {
    const Run run(files, qPrintable("process a.png -o b.png --overwrite " + options));
    return run.outcome() == "0" ? io::readImage(files.filePath("b.png")).metadata
                                : throw Error(run.errors.toStdString());
}

} // namespace

class PrivacyTest : public QObject {
    Q_OBJECT

private slots:
    void noMarkerGetsWhereItMayNot_data() {
        QTest::addColumn<QString>("format");
        for (const QString& format : formats)
            QTest::newRow(qPrintable(format)) << format;
    }
    void noMarkerGetsWhereItMayNot() {
        QFETCH(QString, format);
        const QStringList conversions{"", "--rotate 90", "--flip h --copy"};
        const QStringList steps =
            conversions + QStringList{"--crop 16x16+8+8", "--resize 24x", "--blur 1", "--max-bytes 1M"};
        const QStringList flags{"", "", "--keep-metadata", "--strip-location", "--strip"};
        std::mt19937 random(formats.indexOf(format));
        const auto anyOf = [&](const QStringList& list) { return list[qsizetype(random() % list.size())]; };
        for (int trial = 0; trial < 30; ++trial) {
            const Files files;
            const PlantedFile input(format, random, trial % 2 == 0 ? 1 : 0.6);
            const QString step = anyOf(steps), flag = anyOf(flags);
            const QString name = "in." + format,
                          output = anyOf({name, "out." + format, "out." + anyOf(formats)});
            files.add(name, input.bytes);
            const QString line = QString("process %1 -o %2 --overwrite %3 %4").arg(name, output, step, flag);
            QCOMPARE(line + Run(files, qPrintable(line)).outcome(), line + '0');

            const bool keepsAll = flag == "--keep-metadata" ||
                                  (flag.isEmpty() && (output == name || conversions.contains(step)));
            const QByteArray before = laidBare(input.bytes), after = laidBare(files.bytes(output));
            for (const auto& [kind, place, text] : input.markers) {
                const QByteArray about = line.toUtf8() + ": " + place;
                QVERIFY2(before.contains(text), about);
                const bool mayStay =
                    kind == Kind::Public ? flag != "--strip" : kind == Kind::Private && keepsAll;
                const bool mustStay = mayStay && output.endsWith(format) &&
                                      (kind == Kind::Public || place.endsWith("GPS") ||
                                       place == "Exif serial" || place == "site");
                QVERIFY2(mayStay || !after.contains(text), about + " leaked");
                QVERIFY2(!mustStay || after.contains(text), about + " was lost");
            }
            QVERIFY2(format != "jpg" || !output.endsWith("jpg") ||
                         !files.bytes(output).contains(QByteArray(500, 0)),
                     "a picture was zeroed, not removed");
        }
    }

    void oneRemarkARunNamesWhatWent() {
        const Files files;
        std::mt19937 random(1);
        for (const char* name : {"in/a.jpg", "in/b.jpg"})
            files.add(name, PlantedFile("jpg", random, 1).bytes);
        const QString said =
            "Metadata that was left out: location; maker notes; serial numbers and identifiers; the "
            "camera owner's name; the people shown; unknown fields.";
        QCOMPARE(Run(files, "process in -o out --resize 24x").output, said + " --keep-metadata keeps it.\n");
        QCOMPARE(Run(files, "process in -o in --overwrite --strip-location").output, said + '\n');
        QCOMPARE(Run(files, "process in -o again --resize 24x").output, "");
    }

    void regionsAndPanoramasFollowAScaleAndGoWithAnyOtherMove() {
        const Files files;
        files.add("a.png",
                  greyPng(xmpChunk(packet(
                      "<GPano:FullPanoWidthPixels>16</GPano:FullPanoWidthPixels><dc:type>kept</dc:type>"
                      "<mwg-rs:Regions rdf:parseType='Resource'><mwg-rs:AppliedToDimensions stDim:w='8' "
                      "stDim:h='8'/></mwg-rs:Regions>"))));
        const QByteArray scaled = metadataAfter(files, "--keep-metadata --scale 0.5,2").xmp;
        for (const char* size : {"FullPanoWidthPixels=\"8\"", ":w=\"4\"", ":h=\"16\""})
            QVERIFY2(scaled.contains(size), scaled);
        QVERIFY(metadataAfter(files, "--scale 0.5").xmp.contains("FullPanoWidthPixels=\"8\""));
        QVERIFY(
            metadataAfter(files, "--keep-metadata --exposure 1").xmp.contains("FullPanoWidthPixels=\"16\""));
        for (const QString step :
             {"--crop 4x4+0+0", "--rotate 180", "--flip h", "--straighten 9", "--crop-ratio 2:1"}) {
            const QByteArray xmp = metadataAfter(files, "--keep-metadata " + step).xmp;
            QVERIFY2(xmp.contains("kept"), qPrintable(step));
            QVERIFY2(!xmp.contains("GPano"), qPrintable(step));
            QVERIFY2(!xmp.contains("Regions"), qPrintable(step));
        }
    }

    void aMakerNoteStaysWhereItsOffsetsExpectIt() {
        constexpr int at = 200;
        const Files files;
        const QByteArray picture = "\xff\xd8\xff\xdb" + QByteArray(900, 'p');
        for (const bool hasPreview : {false, true}) {
            const QByteArray note =
                io::serializeDirectory({bytesEntry(6, "the lens")}, at) + (hasPreview ? picture : "");
            io::Exif exif{.main = {bytesEntry(0xea1c, QByteArray(100, 0))},
                          .makerNote = bytesEntry(0x927c, note)};
            exif.makerNote->offset = at;
            files.add("a.png", greyPng(pngChunk("eXIf", exif.serialize())));
            const QByteArray block = metadataAfter(files, "--rotate 90").exif;
            const ExifEntry carried = io::Exif::parse(block).makerNote.value();
            QCOMPARE(io::entryIn(io::DirectoryReader(block).directory(carried.offset), 6).value, "the lens");
            QCOMPARE(carried.value,
                     note.left(note.indexOf(picture) < 0 ? note.size() : note.indexOf(picture)));
        }
    }

    void bytesThatAreNotUnderstoodDoNotOutliveACrop() {
        const Files files;
        const QByteArray pixels = QByteArray("\x80\x01\xf0").repeated(400);
        files.add("a.png", greyPng(pngChunk("eXIf", io::Exif{.camera = {bytesEntry(0xfe00, pixels)},
                                                             .makerNote = bytesEntry(0x927c, "ACME" + pixels)}
                                                        .serialize())));
        QCOMPARE(metadataAfter(files, "--rotate 90").exif.count(pixels), 2);
        QCOMPARE(metadataAfter(files, "--keep-metadata --crop 4x4+0+0").exif, "");
    }

    void aMakerNotesLastValueMayReachPastItsEnd() {
        const Files files;
        const QByteArray note = io::serializeDirectory({bytesEntry(6, "the lens")}, 100);
        io::Exif exif{.makerNote = bytesEntry(0x927c, note.chopped(4))};
        exif.makerNote->offset = 100;
        files.add("a.png", greyPng(pngChunk("eXIf", exif.serialize() + note.right(4))));
        QCOMPARE(io::Exif::parse(metadataAfter(files, "").exif).makerNote.value().value, note);
    }

    void keywordsDoNotGiveAwayWhoOrWhere() {
        const Files files;
        const auto bag = [](const QByteArray& name, const QByteArrayList& items) {
            return '<' + name + " xmlns:lr='http://ns.adobe.com/lightroom/1.0/'><rdf:Bag><rdf:li>" +
                   items.join("</rdf:li><rdf:li>") + "</rdf:li></rdf:Bag></" + name + '>';
        };
        io::writeImage(
            files.filePath("a.png"), grey({8, 8}, 1),
            {.xmp =
                 packet(bag("dc:subject", {"Jürgen", "beach", "Sometown", "People/Anna", "geo:lat=48"}) +
                        bag("lr:hierarchicalSubject", {"People|Jürgen", "Places|Sometown", "Scenes|beach"})),
             .iptc = QByteArray("\x1c\2\x19\0\6J\xfcrgen\x1c\2\x19\0\5beach", 21)},
            {.metadata = io::KeptMetadata::All});
        const io::Metadata left = metadataAfter(files, "--scale 0.5");
        QVERIFY2(left.xmp.contains("<rdf:li>beach<"), left.xmp);
        QCOMPARE(left.xmp.count("<rdf:li>"), 1);
        QCOMPARE(left.iptc, QByteArray("\x1c\2\x19\0\5beach", 10));
    }

    void theAuthorReachesAFormatWithoutTextOrIptc() {
        const Files files;
        io::writeImage(files.filePath("a.png"), grey({8, 8}, 1),
                       {.texts = {{"Copyright", "Mine"}}, .iptc = QByteArray("\x1c\2\x50\0\2Me", 7)});
        QCOMPARE(Run(files, "process a.png -o b.webp --scale 0.5").outcome(), "0");
        QCOMPARE(io::readImage(files.filePath("b.webp")).metadata.fields,
                 (QList<std::pair<QString, QString>>{{"Artist", "Me"}, {"Copyright", "Mine"}}));
    }

    void georeferencingAndCalibrationAreNotPrivate() {
        const Files files;
        const QByteArray items =
            R"(<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.5</Item></GDALMetadata>)";
        io::writeImage(
            files.filePath("a.tif"), grey({8, 8}, 1),
            {.geoTags = {{io::PixelScale, 12, QByteArray(24, 1)}, {io::GdalMetadata, 2, items + '\0'}}});
        const auto tagsAfter = [&](const QByteArray& flag) {
            const Run run(files, "process a.tif -o b.tif --overwrite --crop 4x4+1+1 " + flag);
            QList<int> numbers;
            for (const io::TiffTag& tag : io::readImage(files.filePath("b.tif")).metadata.geoTags)
                numbers << tag.number;
            return numbers;
        };
        QCOMPARE(tagsAfter(""), (QList<int>{io::PixelScale, io::GdalMetadata}));
        QCOMPARE(tagsAfter("--strip-location"), QList<int>{io::GdalMetadata});
        QCOMPARE(tagsAfter("--keep-metadata --strip"), QList<int>{io::GdalMetadata});
        QVERIFY(files.bytes("b.tif").contains(items));
    }

    void aDisplaysProfileKeepsItsColoursAndLosesItsSerial() {
        const Files files;
        const ColorSpace space{io::gammaCurve(1.5)};
        QByteArray profile = io::makeProfile(space);
        profile.replace(profile.indexOf("cprt"), 12, "mmod" + bigEndian({quint32(profile.size()), 12}));
        profile += "SERIAL123456";
        profile.replace(0, 4, bigEndian({quint32(profile.size())}));
        files.add("a.png", greyPng(pngChunk("iCCP", QByteArray("p\0\0", 3) + qCompress(profile).mid(4))));
        const QByteArray kept = metadataAfter(files, "").iccProfile;
        QCOMPARE(kept, profile);
        const QByteArray sifted = metadataAfter(files, "--strip").iccProfile;
        QVERIFY(!sifted.contains("SERIAL"));
        QVERIFY(io::parseProfile(sifted).value().description.space ==
                io::parseProfile(kept).value().description.space);
    }

    void damagedXmpIsLeftOutWithARemark() {
        const Files files;
        const QByteArray deep = QByteArray("<dc:a rdf:parseType='Resource'>").repeated(50'000) +
                                QByteArray("</dc:a>").repeated(50'000);
        for (const QByteArray& xmp : {packet("<dc:title>Paris"), packet(deep)}) {
            files.add("a.png", greyPng(xmpChunk(xmp)));
            const Run run(files, "process a.png -o b.png --overwrite");
            QCOMPARE(run.outcome() + run.output, "0a.png: Not carried: XMP that is damaged.\n");
            QVERIFY(!files.bytes("b.png").contains("rdf"));
        }
    }
};

QTEST_GUILESS_MAIN(PrivacyTest)
#include "privacy_test.moc"
