// Files of many pages, bands, layers and tiles give what their parts give one by one.
#include "app/program.h"
#include "core/pairing/pairing.h"
#include "core/sources/reading.h"
#include "core/view/thumbnail.h"
#include "io/layered_exr.h"
#include "io/many_parts.h"

#include <texel/error.h>

#include <QJsonArray>
#include <QTest>

#include <random>

using namespace texel;
using namespace texelview;
using namespace texelview::io::test;
using test_images::samePixels;

class PartsTest : public QObject {
    Q_OBJECT

private slots:
    void pagesComeInAnyOrder() {
        const Files files;
        const auto source = std::make_shared<FileSource>(writeTiffOf(files.filePath("a.tif"), {.pages = 40}));
        std::mt19937 random(3);
        for (int turn = 0; turn < 100; ++turn) {
            const int page = turn < 40 ? turn : int(random() % 40);
            QCOMPARE(source->read({.frame = page + 1}).onHost.number(7, 9, 0), sampleOfPart(page, 0, 7, 9));
        }
    }

    void layersThatAreReadAheadAreThoseThatAreAskedFor_data() {
        QTest::addColumn<QString>("name");
        QTest::newRow("bands") << "a.tif";
        QTest::newRow("bands in tiles") << "tiled.tif";
        QTest::newRow("OpenEXR") << "a.exr";
    }
    void layersThatAreReadAheadAreThoseThatAreAskedFor() {
        QFETCH(const QString, name);
        const Files files;
        writeTiffOf(files.filePath("a.tif"), {.pages = 2, .bands = 23});
        writeTiffOf(files.filePath("tiled.tif"), {.side = 40, .bands = 10, .tile = 16});
        writeLayeredExr(
            files.filePath("a.exr"),
            {"R", "G", "B", "A", "depth.Z", "uv.U", "uv.V", "glow.R", "glow.G", "glow.B", "id.Y"},
            [](const QString& channel, int x, int y) { return float(qHash(channel) % 97 + x * y); });
        const Path path = files.filePath(name);
        const auto source = std::make_shared<FileSource>(path);
        const io::FileInfo info = source->describe({});
        QVERIFY(info.layers.size() > 2);
        std::mt19937 random(4);
        for (int turn = 0; turn < 30; ++turn) {
            const QString layer = info.layers[(turn < 12 ? turn : int(random() % 64)) % info.layers.size()];
            const int frame = turn % 9 == 8 ? info.frameCount : 1;
            const Image ahead = source->read({.frame = frame, .layer = layer, .walksLayers = true}).onHost;
            const Image alone = io::readImage(path, {.frame = frame, .layer = layer}).image;
            QVERIFY2(ahead.format() == alone.format(), qPrintable(layer));
            QVERIFY2(samePixels(ahead, alone), qPrintable(layer));
        }
    }

    void allFindsTheOnePartThatDiffers() {
        const Files files;
        writeTiffOf(files.filePath("a.tif"), {.pages = 30, .bands = 9});
        writeTiffOf(files.filePath("b.tif"), {.pages = 30, .bands = 9}, 1);
        const QJsonObject all = Run(files, "compare a.tif b.tif --all --json").json();
        QCOMPARE(all["summary"].toString(), "90 pairs: 89 identical, 1 differs");
        QCOMPARE(all["pairs"][0]["frame"].toInt(), 30);
        QCOMPARE(all["pairs"][0]["layer"].toString(), "band9");
    }

    void aRegionIsThatPartOfTheWhole() {
        const Files files;
        const Path path = writeTiffOf(files.filePath("a.tif"), {.side = 150, .bands = 3, .tile = 32});
        const Image whole = io::readImage(path).image;
        const auto source = std::make_shared<FileSource>(path);
        std::mt19937 random(5);
        for (int turn = 0; turn < 50; ++turn) {
            const Point corner{int(random() % 150), int(random() % 150)};
            const Rect region{corner.x, corner.y, 1 + int(random() % (150 - corner.x)),
                              1 + int(random() % (150 - corner.y))};
            QVERIFY(samePixels(source->read({.region = region}).onHost, whole.part(region).clone()));
        }
        QVERIFY_THROWS_EXCEPTION(Error, source->read({.region = Rect{140, 0, 11, 1}}));

        QCOMPARE(Run(files, "process a.tif -o whole.png").outcome(), "0");
        QCOMPARE(Run(files, "process a.tif -o ours.png --crop 50x40+70+100 --blur 2").outcome(), "0");
        QCOMPARE(Run(files, "process whole.png -o theirs.png --crop 50x40+70+100 --blur 2").outcome(), "0");
        QVERIFY(samePixels(files.image("ours.png"), files.image("theirs.png")));
        QVERIFY(Run(files, "process a.tif -o none.png --crop 50x40+120+100").refused("does not lie within"));
    }

    void aLargeTiledFileIsDescribedAndShownFromItsBands() {
        const Files files;
        const Path path = writeTiffOf(files.filePath("a.tif"), {.side = 4500, .bands = 3, .tile = 256});
        int rows = 0;
        int bands = 0;
        forEachBand(*std::make_shared<FileSource>(path), {}, [&](const Frame& band) {
            QCOMPARE(band.onHost.origin().y, rows);
            rows += band.onHost.height();
            ++bands;
        });
        QCOMPARE(rows, 4500);
        QVERIFY(bands > 1);
        QCOMPARE(thumbnailOf(path, {80, 50}, {}).size(), QSize(50, 50));
        QCOMPARE(Run(files, "info a.tif --json").json()["height"].toInt(), 4500);

        QByteArray damaged = files.bytes("a.tif");
        damaged.replace(damaged.size() * 3 / 4, 200, QByteArray(200, 'x'));
        files.add("damaged.tif", damaged);
        QVERIFY(Run(files, "info damaged.tif").refused("damaged"));
    }

    void theMessageNamesTheRuleThatWouldPairTheFiles_data() {
        QTest::addColumn<QStringList>("names");
        QTest::newRow("prefix") << QStringList{"a/cat.png", "a/dog.png", "b/cat_x4.png", "b/dog_x4.png"};
        QTest::newRow("number") << QStringList{"a/f1.png", "a/f2.png", "b/g01.png", "b/g02.png"};
        QTest::newRow("position") << QStringList{"a/cat.png", "a/dog.png", "b/one.png", "b/two.png"};
    }
    void theMessageNamesTheRuleThatWouldPairTheFiles() {
        QFETCH(const QStringList, names);
        const Files files;
        for (int i = 0; i < names.size(); ++i)
            files.add(names[i], grey({8, 8}, i % 2));
        const QByteArray option = QByteArray("--pair ") + QTest::currentDataTag();
        const Run plain(files, "compare a b");
        QVERIFY2(plain.refused(option), qPrintable(plain.outcome()));
        QCOMPARE(Run(files, "compare a b --json " + option).json()["summary"].toString(),
                 "2 pairs: 2 identical");
    }

    void aFileThatIsOnlyMissingGetsNoAdvice() {
        const Files files;
        for (const char* name : {"a/cat.png", "a/dog.png", "b/cat.png", "b/owl.png"})
            files.add(name, grey({8, 8}, 0));
        const Run run(files, "compare a b");
        QVERIFY(run.refused("is missing"));
        QVERIFY2(!run.errors.contains("--pair"), qPrintable(run.errors));
    }
};

QTEST_GUILESS_MAIN(PartsTest)
#include "parts_test.moc"
