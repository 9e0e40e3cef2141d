#include "io/color/icc_profile.h"
#include "io/files/atomic_file.h"
#include "io/pixels.h"

#include <QColorSpace>
#include <QDir>
#include <QScopeGuard>
#include <QTemporaryDir>

#include <csignal>
#include <future>

#include <sys/resource.h>

using namespace texelview::io;
using namespace texelview::io::test;
using enum texel::Depth;

/// Gives the error that the disk should report, or 0.
static std::function<int()> onSync;
static std::atomic<std::int64_t> lastSyncedSize;

/// Takes the C library's place.
extern "C" int fdatasync(int descriptor) {
    lastSyncedSize = lseek(descriptor, 0, SEEK_END);
    errno = onSync ? onSync() : 0;
    return errno == 0 ? fsync(descriptor) : -1;
}

class WritingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> folder_;

    QString path(const QString& name) const { return folder_->filePath(name); }
    QStringList files() const { return QDir(folder_->path()).entryList(QDir::Files | QDir::Hidden); }

    ImageFile roundTrip(const QString& extension, const texel::Image& image, const Metadata& metadata = {},
                        WriteOptions options = {}) const {
        options.overwrite = true;
        writeImage(path("image." + extension), image, metadata, options);
        return readImage(path("image." + extension));
    }

    static void addFormats(std::initializer_list<const char*> extensions = {
                               "png", "jpg", "tif", "webp", "avif", "jxl", "bmp", "pfm", "exr"}) {
        QTest::addColumn<QString>("extension");
        for (const char* extension : extensions)
            QTest::newRow(extension) << extension;
    }

    static texel::Format opaqueFormat(const QString& extension) {
        return {.depth = storableDepth("a." + extension, U8), .hasAlpha = false};
    }

private slots:
    void aNewFileIsOnTheDiskBeforeItHasAName() {
        std::optional<bool> hadName;
        onSync = [&] {
            hadName = QFile::exists(path("synced"));
            return 0;
        };
        writeFile(path("synced"), "text", false);
        onSync = nullptr;
        QVERIFY(hadName == false && QFile::exists(path("synced")));
    }

    void aFailureThatOnlyAnEarlySyncSeesKeepsTheOldFile() {
        writeFile(path("large"), "old", false);
        int syncs = 0;
        onSync = [&] { return ++syncs == 1 ? ENOSPC : 0; };
        const QString failure = failureOf([&] { writeFile(path("large"), QByteArray(9 << 20, 'x'), true); });
        const int untilFailure = syncs;
        writeFile(path("other"), QByteArray(9 << 20, 'x'), false);
        onSync = nullptr;
        QCOMPARE(failure, path("large") + ": the disk is full");
        QCOMPARE(contentsOf(path("large")), "old");
        QCOMPARE(syncs - untilFailure, 2);
    }

    void init() { folder_ = std::make_unique<QTemporaryDir>(); }

    void losslessFormatsHoldThePixels_data() {
        addFormats({"png", "tif", "webp", "avif", "jxl", "bmp", "pfm", "exr"});
    }
    void losslessFormatsHoldThePixels() {
        QFETCH(QString, extension);
        for (const auto depth : {U8, U16, F32}) {
            for (const bool alpha : {false, true}) {
                if (storableDepth("a." + extension, depth) != depth || (alpha && extension == "pfm"))
                    continue;
                const texel::Format format{depth, {}, alpha, alpha && extension == "exr"};
                for (const texel::Size size : {texel::Size{37, 21}, texel::Size{1, 1}}) {
                    const texel::Image image = noise(size, format), back = roundTrip(extension, image).image;
                    texel::Format expected = format;
                    expected.storedWhite = extension == "avif" && depth == U16 ? 4095 : 0;
                    QCOMPARE(back.format(), expected);
                    // AVIF holds 12 bits.
                    QCOMPARE_LE(levelsApart(image, back),
                                extension == "avif" && depth == U16 ? 255.0 / 4095 : 0);
                }
            }
        }
    }

    void bandsJoinUp_data() { addFormats({"png", "jpg", "bmp"}); }
    void bandsJoinUp() {
        QFETCH(QString, extension);
        for (const int quality : {80, 95}) {
            const texel::Image image =
                extension == "jpg" ? gradient({1501, 1303}) : noise({1001, 903}, {.hasAlpha = quality == 80});
            const texel::Image back = roundTrip(extension, image, {}, {.quality = quality}).image;
            QCOMPARE_LE(levelsApart(image, back), extension == "jpg" ? 4 : 0);
            QCOMPARE(levelsApart(back, readWithQt(path("image." + extension))), 0);
        }
    }

    void extremeShapesFit_data() { addFormats({"png", "tif", "bmp", "pfm", "exr"}); }
    void extremeShapesFit() {
        QFETCH(QString, extension);
        for (const texel::Size size : {texel::Size{40000, 8}, texel::Size{3, 600000}}) {
            const texel::Image image = gradient(size, opaqueFormat(extension));
            QCOMPARE(levelsApart(image, roundTrip(extension, image).image), 0);
        }
    }

    void qualityTradesSizeForError_data() { addFormats({"jpg", "webp", "avif", "jxl"}); }
    void qualityTradesSizeForError() {
        QFETCH(QString, extension);
        const auto sizeAt = [&](int quality) {
            roundTrip(extension, noise({64, 64}, {.hasAlpha = false}), {}, {.quality = quality});
            return contentsOf(path("image." + extension)).size();
        };
        QCOMPARE_LT(sizeAt(20), sizeAt(90));
        const texel::Image image = gradient({64, 64});
        QCOMPARE_LE(levelsApart(image, roundTrip(extension, image, {}, {.quality = 95}).image), 4);
        VERIFY_FAILS(sizeAt(0), "from 1 to 100");
    }

    void otherSpacesLookTheSame_data() { addFormats(); }
    void otherSpacesLookTheSame() {
        QFETCH(QString, extension);
        const texel::ColorSpace displayP3 = describeCodePoints(12, 13).space;
        const texel::TransferCurve tables({{{0, 0.2F, 1}, {0, 0.3F, 1}, {0, 0.1F, 0.5F, 1}}});
        // It describes none of the spaces, so it must not be kept.
        const Metadata stale{.iccProfile = makeProfile({gammaCurve(1.5)})};
        for (const auto& space :
             {displayP3, describeCodePoints(9, 1).space, texel::ColorSpace{tables, displayP3.toSrgb}}) {
            for (const auto depth : {U8, F32}) {
                const texel::Image image =
                    gradient({32, 32}, {storableDepth("a." + extension, depth), space, false});
                const texel::Image back =
                    roundTrip(extension, image, stale, {.quality = 100, .metadata = KeptMetadata::None})
                        .image;
                QCOMPARE_LE(levelsApart(image, back, lookAt), extension == "jpg" ? 8 : 0.1);
            }
        }
    }

    void lossyJpegXlKeepsAWideGamut() {
        const texel::Image image = gradient({64, 64}, {U16, describeCodePoints(9, 4).space, false});
        QCOMPARE_LE(levelsApart(image, roundTrip("jxl", image, {}, {.quality = 99}).image, lookAt), 3);
    }

    void lossyJpegXlSurvivesValuesThatItCannotHold() {
        texel::Image image = gradient({40, 40}, {.depth = texel::Depth::F32, .hasAlpha = false});
        std::ranges::copy(std::array{NAN, INFINITY, 1e20F}, image.row<float>(0));
        const QString path = folder_->filePath("wild.jxl");
        writeImage(path, image, {}, {.quality = 90});
        const ImageFile file = readImage(path);
        QCOMPARE(file.nonFinitePixels, 0);
        COMPARE_NEAR(pixelAt(file.image, 38, 38)[2], 0.35, 0.02);
    }

    void profilesAgreeWithQt() {
        const QByteArray adobeRgb = QColorSpace(QColorSpace::AdobeRgb).iccProfile();
        writeFile(path("display.icc"), adobeRgb, false);
        const texel::Image image = gradient({8, 8}, {U8, readMatrixProfile(path("display.icc")), false});
        QCOMPARE(roundTrip("png", image, {adobeRgb}).metadata.iccProfile, adobeRgb);
        QCOMPARE_NE(roundTrip("png", image).metadata.iccProfile, adobeRgb);
        const QColor converted =
            QImage(path("image.png")).convertedToColorSpace(QColorSpace::SRgb).pixelColor(7, 0);
        COMPARE_NEAR(converted.red(), 255 * lookAt(image, 7, 0)[0], 1.0);
        QCOMPARE_GT(converted.red(), image.row<std::uint8_t>(0)[28] + 10);
        VERIFY_FAILS(readMatrixProfile(path("image.png")), "not an ICC profile");
    }

    void floatsAreNotClipped_data() { addFormats({"tif", "pfm", "exr"}); }
    void floatsAreNotClipped() {
        QFETCH(QString, extension);
        const auto image = paint({2, 1}, {F32, {}, false}, [](int x, int) {
            return Color{-3, 1e30, x ? INFINITY : 0.1};
        });
        const ImageFile back = roundTrip(extension, image);
        QCOMPARE(std::memcmp(back.image.row(0), image.row(0), image.bytes()), 0);
        QCOMPARE(back.nonFinitePixels, 1);
    }

    void eitherKindOfFloatAlphaIsAccepted_data() { addFormats({"tif", "jxl", "exr"}); }
    void eitherKindOfFloatAlphaIsAccepted() {
        QFETCH(QString, extension);
        for (const bool premultiplied : {false, true}) {
            const texel::Image image = gradient({9, 300}, {F32, {}, true, premultiplied});
            QCOMPARE_LE(levelsApart(image, roundTrip(extension, image).image, lookAt), 1e-3);
        }
    }

    void transparencyIsLaidOverTheBackground() {
        const auto black = [](double alpha, texel::Depth depth) {
            return paint({8, 8}, {depth}, [&](int, int) { return Color{0, 0, 0, alpha}; });
        };
        QCOMPARE(pixelAt(roundTrip("jpg", black(0, U8)).image, 0, 0), (Color{1, 1, 1, 1}));
        COMPARE_NEAR(255 * pixelAt(roundTrip("jpg", black(0.5, U8)).image, 0, 0)[0], 187, 0.5);
        QCOMPARE(pixelAt(roundTrip("pfm", black(0.25, F32), {}, {.background = Qt::blue}).image, 0, 0),
                 (Color{0, 0, 0.75, 1}));
    }

    void metadataIsKeptUpright_data() { addFormats({"png", "jpg", "tif", "webp", "avif", "jxl"}); }
    void metadataIsKeptUpright() {
        QFETCH(QString, extension);
        // Big-endian: the make is "Foo", and the orientation 6.
        const Metadata metadata{
            .exif = QByteArray::fromHex(
                "4d4d002a 00000008 0002 010f 0002 00000004 466f6f00 0112 0003 00000001 00060000 00000000"),
            .xmp = "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description "
                   "xmlns:tiff='http://ns.adobe.com/tiff/1.0/' tiff:Orientation='6' "
                   "tiff:Make='Foo'/></rdf:RDF>"};
        const texel::Image image = gradient({16, 8});
        const ImageFile kept = roundTrip(extension, image, metadata);
        QVERIFY(kept.image.size() == image.size());
        QCOMPARE(kept.metadata.fields, (QList<std::pair<QString, QString>>{{"Make", "Foo"}}));
        QVERIFY(kept.metadata.xmp.contains("tiff:Make=\"Foo\""));
        QVERIFY(!kept.metadata.xmp.contains("Orientation"));
        const ImageFile stripped = roundTrip(extension, image, metadata, {.metadata = KeptMetadata::None});
        QVERIFY(stripped.metadata.exif.isEmpty() && stripped.metadata.xmp.isEmpty());
    }

    void refusalsNameTheirCause() {
        VERIFY_FAILS(checkWritable(path("a.jpg"), {70000, 1}, {}), "JPEG cannot hold an image of 70000x1");
        VERIFY_FAILS(checkWritable(path("a.xyz"), {1, 1}, {}), "cannot write .xyz");
        VERIFY_FAILS(checkWritable(path("missing/a.png"), {1, 1}, {}), "its folder does not exist");
        VERIFY_FAILS(writeImage(path("a.jpg"), gradient({1, 1}, {F32})), "depth");
        QVERIFY(files().isEmpty());
        writeFile(path("a.png"), "old", false);
        VERIFY_FAILS(writeImage(path("a.png"), gradient({1, 1})), path("a.png: the file already exists"));
    }

    void failedWritesLeaveTheOldFile_data() { addFormats(); }
    void failedWritesLeaveTheOldFile() {
        QFETCH(QString, extension);
        const QString name = "image." + extension;
        writeFile(path(name), "old", false);
        const texel::Image image = noise({64, 64}, opaqueFormat(extension));
        std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(texel::Cancelled,
                                 roundTrip(extension, image, {}, {.stop = stop.get_token()}));

        // A limit on the size of files stands in for a full disk.
        const QString failure = failureOf([&] {
            std::signal(SIGXFSZ, SIG_IGN);
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
            const rlimit small{1000, usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &small);
            roundTrip(extension, image);
        });
        QVERIFY2(failure.contains("cannot write"), qPrintable(failure));
        QCOMPARE(files(), QStringList{name});
        QCOMPARE(contentsOf(path(name)), "old");
    }

    void aLargeFileKeepsEveryByteAndIsSyncedWhole() {
        const texel::Image random = noise({1500, 1000}, {});
        const QByteArray bytes(random.row<char>(0), qsizetype(random.bytes()));
        QByteArray expected;
        AtomicFile file(path("large"), false);
        const auto append = [&](qsizetype count) {
            file.append(bytes.right(count));
            expected += bytes.right(count);
        };
        for (int round = 0; round < 2; ++round) {
            for (const qsizetype count : {5'000'003, 1, 3'388'604, 6'000'000, 4096, 5'999'999, 777})
                append(count);
            std::array<char, 4> last{};
            QCOMPARE(file.readSome(file.size() - 4, last.data(), 4), 4U);
            QCOMPARE(QByteArray(last.data(), 4), expected.right(4));
        }
        append(6'000'000);
        file.writeAt(file.size() - 10, "patch", 5);
        expected.replace(expected.size() - 10, 5, "patch");
        append(6'000'000);

        file.commit();
        QCOMPARE(lastSyncedSize.load(), expected.size());
        QVERIFY(contentsOf(path("large")) == expected);
    }

    void aLargeFileThatOutgrowsTheDiskLeavesNothing() {
        for (const rlim_t room : {(13 << 20) + 5, 16 << 20, (20 << 20) + 5}) {
            const QString failure = failureOf([&] {
                std::signal(SIGXFSZ, SIG_IGN);
                rlimit usual{};
                getrlimit(RLIMIT_FSIZE, &usual);
                const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &usual); });
                const rlimit small{room, usual.rlim_max};
                setrlimit(RLIMIT_FSIZE, &small);
                writeFile(path("large"), QByteArray(21 << 20, 'x'), false);
            });
            QVERIFY2(failure.contains("cannot write"), qPrintable(failure));
            QVERIFY(files().isEmpty());
        }
    }

    void replacingKeepsPermissionsAndLinks() {
        writeFile(path("a"), "old", false);
        QFile::setPermissions(path("a"), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeGroup);
        const auto permissions = QFile::permissions(path("a"));
        QVERIFY(QFile::link(path("a"), path("link")));
        writeFile(path("link"), "new", true);
        QCOMPARE(contentsOf(path("a")), "new");
        QCOMPARE(QFile::permissions(path("a")), permissions);
    }

    void aFileThatAppearsMeanwhileIsNotReplaced() {
        AtomicFile file(path("a"), false);
        file.append("ours");
        writeFile(path("a"), "theirs", false);
        VERIFY_FAILS(file.commit(), "already exists");
        QCOMPARE(contentsOf(path("a")), "theirs");
    }

    void threadsKeepTheirOwnErrors() {
        std::vector<std::future<QString>> results;
        for (const auto& extension : writableExtensions()) {
            results.push_back(std::async(std::launch::async, [this, extension] {
                const QString name = path("-照片 a[1]." + extension);
                writeImage(name, noise({200, 150}, opaqueFormat(extension)));
                const QByteArray whole = contentsOf(name);
                writeFile(name + ".cut", whole.left(whole.size() / 2), false);
                for (int round = 0; round < 5; ++round) {
                    readImage(name);
                    const QString failure = failureOf([&] { readImage(name + ".cut"); });
                    if (!failure.startsWith(name + ".cut: ") || !failure.endsWith("damaged: it is cut short"))
                        return QString(extension + ": " + failure);
                }
                return QString();
            }));
        }
        for (auto& result : results)
            QCOMPARE(result.get(), "");
    }
};

QTEST_APPLESS_MAIN(WritingTest)
#include "writing_test.moc"
