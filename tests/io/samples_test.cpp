#include "io/files/atomic_file.h"
#include "io/metadata/exif.h"
#include "io/pixels.h"
#include "support/needs.h"

#include <QDir>
#include <QImageReader>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace texelview::io;
using namespace texelview::io::test;

/// Public test images, from the folder that TEXELVIEW_SAMPLES names.
class SamplesTest : public QObject {
    Q_OBJECT

    QDir folder_{qEnvironmentVariable("TEXELVIEW_SAMPLES")};

    ImageFile read(const QString& name, int frame = 1) const {
        return readImage(folder_.filePath(name), {.frame = frame});
    }

    static void addRowsOf(const QString& table) {
        QTest::addColumn<QStringList>("row");
        for (const auto& line : QString(contentsOf(table)).split('\n', Qt::SkipEmptyParts))
            if (const auto row = line.split('\t'); row[0].contains('/') && !row[0].startsWith('#'))
                QTest::newRow(qPrintable(row[0])) << row;
    }

    /// Other programs do not keep the colour under alpha 0.
    static Color visibleAt(const texel::Image& image, int x, int y) {
        const Color color = pixelAt(image, x, y);
        return color[3] > 0 ? color : Color{};
    }

    static Color meanOf(const texel::Image& image, texel::Size part) {
        Color sum{};
        for (int y = 0; y < part.height; ++y) {
            for (int x = 0; x < part.width; ++x) {
                Color color = pixelAt(image, x, y);
                for (int c = 3; c >= 0; --c) {
                    color[c] = std::isnan(color[c]) ? 0 : std::clamp(color[c], 0.0, 1.0);
                    sum[c] += color[c] * (c < 3 ? color[3] : 1) * 255 / double(part.pixels());
                }
            }
        }
        return sum;
    }

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("TEXELVIEW_SAMPLES"))
            QSKIP("TEXELVIEW_SAMPLES does not name a folder of sample images");
        QVERIFY(folder_.exists("MANIFEST.tsv"));
    }

    void manifestHolds_data() { addRowsOf(folder_.filePath("MANIFEST.tsv")); }
    void manifestHolds() {
        QFETCH(QStringList, row);
        const QString path = folder_.filePath(row[0]);
        ImageFile file;
        const QString failure = failureOf([&] { file = readImage(path); });
        if (row[1] == "refused" || (row[1] == "either" && !file.image)) {
            QVERIFY2(failure.startsWith(path + ": "), qPrintable(failure));
            return;
        }
        QVERIFY2(file.image, qPrintable(failure));
        QCOMPARE(toString(file.image.size()).c_str(), row[2] + 'x' + row[3]);
        const FileInfo info = readInfo(path);
        QVERIFY(info.size == file.image.size());
        QCOMPARE(info.pixelFormat.depth, file.image.format().depth);
        QCOMPARE(info.pixelFormat.mayBeTransparent(), file.image.format().hasAlpha);
        if (!info.pixelFormat.mayBeTransparent())
            COMPARE_NEAR(meanOf(file.image, info.size)[3], 255, 1e-6);
        if (row[4].startsWith("animated"))
            QCOMPARE_GT(info.frameCount, 1);
        for (int frame = 2; frame <= info.frameCount; ++frame)
            QVERIFY(read(row[0], frame).image);
        if (const auto match = QRegularExpression("matches (reference/[^;]+)").match(row[4]);
            match.hasMatch())
            QCOMPARE(levelsApart(file.image, read("bmp/" + match.captured(1)).image, visibleAt), 0);
        // Qt applies no table-based profile and no 16-bit colour key; the table of means covers both.
        const bool hasDeepKey =
            info.pixelFormat.depth == texel::Depth::U16 && contentsOf(path).contains("tRNS");
        if (info.format == "png" && !row[0].contains("lut") && !hasDeepKey)
            QCOMPARE(levelsApart(file.image, readWithQt(path), visibleAt), 0);
    }

    void meansMatchOtherDecoders_data() {
        NEED(QFile::exists(SAMPLE_MEANS), "sample_means.tsv from the source folder");
        addRowsOf(SAMPLE_MEANS);
    }
    void meansMatchOtherDecoders() {
        QFETCH(QStringList, row);
        const texel::Image image = read(row[0]).image;
        const auto expected = row[1].split(' ');
        const Color whole = meanOf(image, image.size());
        const Color corner = meanOf(image, {(image.width() + 2) / 3, (image.height() + 1) / 2});
        for (int c = 0; c < 4; ++c) {
            COMPARE_NEAR(whole[c], expected[c].toDouble(), 1.0);
            COMPARE_NEAR(corner[c], expected[4 + c].toDouble(), 1.0);
        }
    }

    void lookAlike_data() {
        QTest::addColumn<QString>("other");
        QTest::addColumn<double>("levels");
        const auto add = [](const QString& name, const QString& other, double levels) {
            QTest::newRow(qPrintable(name)) << other << levels;
        };
        // The allowances of 1 and 2 levels are for rounded values, and these are not rounded.
        add("icc/cat-adobe-rgb.png", "icc/cat-srgb.png", 1.5);
        add("icc/cat-display-p3.png", "icc/cat-srgb.png", 1.5);
        add("icc/cat-prophoto.png", "icc/cat-srgb.png", 2.5);
        add("pnm/cat-ascii.ppm", "pnm/cat-8bit.ppm", 0);
        add("pnm/cat-linear.pfm", "pnm/cat-8bit.ppm", 0.01);
        add("pnm/cat-16bit.ppm", "pnm/cat-8bit.ppm", 0.5);
        add("pnm/cat-maxval1023.ppm", "pnm/cat-8bit.ppm", 0.25);
        add("pnm/cat-maxval15.ppm", "pnm/cat-8bit.ppm", 8.5);
        add("pnm/hopper_1bit_plain.pbm", "pnm/hopper_1bit.pbm", 0);
        add("pnm/hopper_be.pfm", "pnm/hopper.pfm", 0);
        add("pnm/miniswhite-1c-1b.pbm", "tiff/miniswhite-1c-1b.tiff", 0);
        add("tiff/seq-3c-8b-tiled-8743c999.tiff", "tiff/seq-3c-8b-lzw-8743c999.tiff", 0);
        add("tiff/flower-rgb-planar-16.tif", "tiff/flower-rgb-contig-16.tif", 0);
        add("webp/gopher-doc.with-alpha.lossless.webp", "webp/gopher-doc.with-alpha.png", 0);
    }
    void lookAlike() {
        QFETCH(QString, other);
        QFETCH(double, levels);
        QCOMPARE_LE(levelsApart(read(QTest::currentDataTag()).image, read(other).image, lookAt), levels);
    }

    void gifFramesMatchQt() {
        for (const QString name :
             {"gif/traffic_light.gif", "gif/large-gif-anim-combine.gif", "gif/dispose-previous.gif"}) {
            QImageReader reader(folder_.filePath(name));
            QCOMPARE(read(name).info.frameCount, reader.imageCount());
            for (int frame = 1; frame <= reader.imageCount(); ++frame) {
                const QImage expected = reader.read();
                const auto painted = paint({expected.width(), expected.height()}, {}, [&](int x, int y) {
                    const QColor color = expected.pixelColor(x, y);
                    return Color{color.redF(), color.greenF(), color.blueF(), color.alphaF()};
                });
                QCOMPARE(levelsApart(read(name, frame).image, painted, lookAt), 0);
            }
        }
    }

    void framesAreChosen() {
        QVERIFY(read("tiff/multipage.tiff", 3).info.size != read("tiff/multipage.tiff").info.size);
        for (const QString name : {"jxl/cropped_traffic_light.jxl", "webp/anim.webp", "heic/zPug_3.heic",
                                   "avif/colors-animated-8bpc.avif"})
            QCOMPARE_GT(levelsApart(read(name).image, read(name, 3).image), 20);
    }

    void srgbProfilesEqualNone() {
        for (const QString name : {"icc/cat-srgb.png", "photos/chelsea.png", "jpeg/progressive_cat.jpg",
                                   "jxl/with_icc.jxl", "avif/hopper.avif"})
            QCOMPARE(read(name).image.format().space, texel::ColorSpace{});
        QCOMPARE(read("photos/rocket.jpg").info.profile, "Adobe RGB (1998)");
        QVERIFY(!read("icc/cat-prophoto.png").image.format().space.curve.tables());
    }

    void tableProfilesAreConverted() {
        for (const QString name : {"icc/cat-lut-srgb-v4.png", "icc/cat-cmyk-lut.jpg", "icc/sample-xyb.jpg"}) {
            const ImageFile file = read(name);
            QCOMPARE(file.image.format().space, texel::ColorSpace{});
            QVERIFY(file.metadata.iccProfile.isEmpty());
            QVERIFY(!file.info.profile.isEmpty());
        }
    }

    void floatsKeepTheirRange() {
        QCOMPARE_GT(read("exr/AllHalfValues.exr").nonFinitePixels, 2000);
        const ImageFile wide = read("exr/WideFloatRange.exr");
        QCOMPARE(wide.nonFinitePixels, 0);
        QCOMPARE_GT(*std::max_element(wide.image.row<float>(0), wide.image.row<float>(500)), 1e30F);
        const texel::Image pq = read("avif/cosmos1650_yuv444_10bpc_p3pq.avif").image;
        QCOMPARE(pq.format().depth, texel::Depth::F32);
        COMPARE_NEAR(pq.format().space.toSrgb[0], 1.2249, 1e-3);
        QCOMPARE_GT(*std::max_element(pq.row<float>(0), pq.row<float>(pq.height())), 2.0F);
    }

    void aCutInTheSmallerLevelsIsNoticed() {
        const QTemporaryDir out;
        writeFile(out.filePath("cut"), contentsOf(folder_.filePath("exr/ColorCodedLevels.exr")).chopped(2),
                  false);
        VERIFY_FAILS(readImage(out.filePath("cut")), "cut short");
    }

    void cameraMetadataTravels() {
        const QTemporaryDir out;
        const ImageFile file = read("icc/Nikon-D300-12bit_srgb8_dt.png");
        QVERIFY(file.metadata.fields.contains(std::pair<QString, QString>("Camera", "NIKON D300")));
        for (const QString extension : {"png", "jpg", "tif", "webp", "avif", "jxl"}) {
            writeImage(out.filePath("kept." + extension), file.image, file.metadata);
            QCOMPARE(exifFields(readImage(out.filePath("kept." + extension)).metadata.exif),
                     exifFields(file.metadata.exif));
        }
    }
};

QTEST_APPLESS_MAIN(SamplesTest)
#include "samples_test.moc"
