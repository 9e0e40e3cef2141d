// JPEGs that are shrunk while they are decoded must give what whole ones do.
#include "app/program.h"
#include "io/color/icc_profile.h"
#include "io/pixels.h"
#include "support/needs.h"

#include <texel/engine.h>

#include <QTest>

#include <cstdio>
#include <jpeglib.h>

using namespace texel;
using namespace texelview;

namespace {

struct Coding {
    J_COLOR_SPACE space = JCS_YCbCr;
    /// Of the first channel.
    Size sampling{2, 2};
    int restartRows = 0;
    int restartUnits = 0;
    bool isProgressive = false;
    int orientation = 1;
    QByteArray profile;
};

QByteArray jpegOf(const Image& image, const Coding& coding) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct info{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&info);
    unsigned char* bytes = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = image.width();
    info.image_height = image.height();
    info.input_components = 4;
    info.in_color_space = coding.space == JCS_YCCK ? JCS_CMYK : JCS_EXT_RGBX;
    jpeg_set_defaults(&info);
    jpeg_set_colorspace(&info, coding.space);
    info.comp_info[0].h_samp_factor = coding.sampling.width;
    info.comp_info[0].v_samp_factor = coding.sampling.height;
    info.restart_in_rows = coding.restartRows;
    info.restart_interval = coding.restartUnits;
    if (coding.isProgressive)
        jpeg_simple_progression(&info);
    jpeg_start_compress(&info, TRUE);
    QByteArray exif = QByteArray::fromHex("45786966000049492a0008000000010012010300010000000000000000000000");
    exif[24] = char(coding.orientation);
    jpeg_write_marker(&info, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.constData()), exif.size());
    if (!coding.profile.isEmpty())
        jpeg_write_icc_profile(&info, reinterpret_cast<const JOCTET*>(coding.profile.constData()),
                               coding.profile.size());
    for (int y = 0; y < image.height(); ++y) {
        auto* row = const_cast<JSAMPLE*>(image.row<JSAMPLE>(y));
        jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    QByteArray file(reinterpret_cast<const char*>(bytes), qsizetype(size));
    std::free(bytes);
    return file;
}

/// Fails where a pixel does not come exactly once.
Image joinedBands(const QString& path, const io::ReadOptions& options, QStringList& remarks) {
    io::ImageReader reader(path);
    const io::FileInfo info = reader.banded(options).value().description.info;
    Image joined(info.size, info.pixelFormat);
    std::atomic<std::int64_t> pixels = 0;
    remarks = info.remarks + reader.readBands(options, [&](const Image& band) {
        joined.paste(band, band.origin());
        pixels += band.size().pixels();
    });
    return pixels == info.size.pixels() ? joined : throw Error("bands are missing or repeated");
}

} // namespace

class StreamedShrinkTest : public QObject {
    Q_OBJECT

    const Files files_;
    const Image noise_ = opaqueNoise({2101, 1111});

    /// With the same pixels and remarks, or else the same failure.
    void verifyBandsAsWhole(const QByteArray& jpeg, const io::ReadOptions& options = {}) {
        const QString path = files_.add("in.jpg", jpeg);
        io::ImageFile whole;
        Image joined;
        QStringList remarks;
        const QString failure = io::test::failureOf([&] { whole = io::readImage(path, options); });
        const QString cause = io::test::failureOf([&] { joined = joinedBands(path, options, remarks); });
        QCOMPARE(bool(joined), bool(whole.image));
        if (!joined) {
            QCOMPARE(path + ": " + cause, failure);
            return;
        }
        QVERIFY(joined.format() == whole.image.format() && test_images::samePixels(joined, whole.image));
        QCOMPARE(remarks, whole.info.remarks);
    }

private slots:
    void bandsAreUpright() {
        for (int orientation = 1; orientation <= 8; ++orientation)
            verifyBandsAsWhole(jpegOf(noise_, {.restartRows = 1, .orientation = orientation}));
    }

    void partsMeetWithoutSeams() {
        for (const Size sampling : {Size{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 2}}) {
            for (const int rows : {1, 3, 20})
                verifyBandsAsWhole(jpegOf(noise_, {.sampling = sampling, .restartRows = rows}));
            for (const int units : {1, 4, 24})
                verifyBandsAsWhole(jpegOf(noise_, {.sampling = sampling, .restartUnits = units}));
            verifyBandsAsWhole(jpegOf(noise_, {.sampling = sampling, .restartRows = 1}), {.shrink = 2});
        }
    }

    void anyCodingComesInBands() {
        for (const J_COLOR_SPACE space : {JCS_GRAYSCALE, JCS_RGB, JCS_YCCK})
            for (const int side : {1, 2})
                verifyBandsAsWhole(
                    jpegOf(noise_, {.space = space, .sampling = {side, side}, .restartRows = 1}));
        verifyBandsAsWhole(jpegOf(noise_, {.restartRows = 1, .isProgressive = true}));
    }

    void damageIsJudgedAlike() {
        for (const int restartRows : {0, 1}) {
            const QByteArray whole = jpegOf(noise_, {.sampling = {1, 1}, .restartRows = restartRows});
            verifyBandsAsWhole(whole.left(whole.size() / 2));
            verifyBandsAsWhole(whole.chopped(2));
            verifyBandsAsWhole(whole.chopped(2) + "a phone's own data\xff\xe5 and more");
            verifyBandsAsWhole(QByteArray(whole).remove(whole.size() / 2, 50));
            verifyBandsAsWhole(QByteArray(whole).insert(whole.size() - 2, "left over, before the end"));
        }
        // Before each marker, among which are those where parts meet.
        const QByteArray whole = jpegOf(noise_, {.sampling = {1, 1}, .restartRows = 4});
        for (qsizetype at = 0, number = 0; number < 34; ++number) {
            at = whole.indexOf(QByteArray("\xff") + char(JPEG_RST0 + number % 8), at);
            verifyBandsAsWhole(QByteArray(whole).insert(at, "left over, before a marker"));
        }
    }

    void processGivesTheWholeImagesResult() {
        const Image photo = test_images::photoLike({2600, 2100}, {.hasAlpha = false});
        const QByteArray linear = io::makeProfile({TransferCurve::linear()});
        const std::vector steps{makeStep(StepKind::Resize, {200, 0}), makeStep(StepKind::Sharpen, {1, 1})};
        for (const Coding& coding : {Coding{}, Coding{.restartRows = 1, .orientation = 6, .profile = linear},
                                     Coding{.space = JCS_YCCK, .orientation = 3}}) {
            files_.add("in.jpg", jpegOf(photo, coding));
            const Run run(files_,
                          "process in.jpg -o out.png --overwrite --backend cpu --resize 200x --sharpen 1");
            QCOMPARE(run.status, 0);
            const Image expected = Engine::cpu().process(files_.image("in.jpg"), steps);
            QVERIFY(test_images::samePixels(files_.image("out.png"), expected));
        }
        const QByteArray whole = jpegOf(photo, {});
        files_.add("open.jpg", whole.chopped(2));
        QVERIFY(Run(files_, "process open.jpg -o open.png --backend cpu --resize 200x")
                    .output.contains("lacks the marker"));
        files_.add("cut.jpg", whole.left(whole.size() / 2));
        const Run cut(files_, "process cut.jpg -o cut.png --backend cpu --resize 200x");
        QVERIFY(cut.refused("cut.jpg: the JPEG file is damaged: it is cut short") &&
                cut.errors.count("cut.jpg") == 1);
        QVERIFY(!QFile::exists(files_.filePath("cut.png")));
    }

    void theImageIsNeverHeldWhole() {
#ifdef __SANITIZE_ADDRESS__
        QSKIP("a sanitizer holds on to freed memory");
#endif
        NEED_PROGRAM("time");
        constexpr Size size{4000, 16000};
        files_.add("tall.jpg", jpegOf(grey(size, 90), {}));
        const Run run = Run::inShell(
            files_, "command time -f %M \"$0\" process tall.jpg -o tall.png --backend cpu --resize 100x");
        QCOMPARE(run.status, 0);
        QVERIFY2(run.errors.toLongLong() > 0 && run.errors.toLongLong() * 1024 < size.pixels() * 4 / 2,
                 qPrintable(run.errors));
    }
};

QTEST_GUILESS_MAIN(StreamedShrinkTest)
#include "streamed_shrink_test.moc"
