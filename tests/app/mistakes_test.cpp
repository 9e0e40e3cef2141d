// What a command cannot do as it was meant, it says.
#include "app/program.h"
#include "core/pairing/pairing.h"
#include "io/handmade_files.h"

#include <QTest>

using namespace texel;
using namespace texelview;
using namespace texelview::io::test;

class MistakesTest : public QObject {
    Q_OBJECT

private slots:
    void anOptionOrNameThatCannotBeMeantIsRefused_data() {
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) { QTest::newRow(line) << cause; };
        row("process in/a.png -o b.png --scale 2 --filter nearest", "--filter: no step after it");
        row("process in/a.png -o b.png --scale 2 --filter nearest --blur 1", "--filter: no step after it");
        row("process in/a.png -o b.png --filter bicubic --scale 2 --filter nearest",
            "--filter: no step after it");
        row("process in/a.png -o b.png --blur 2 --edge wrap", "--edge: no step after it");
        row("process in/a.png -o b.png --quality 50", "--quality: PNG");
        row("process in -o out --format png --background black", "--background: PNG");
        row("compare in in --map-gain 4", "--map-gain");
        row("compare in in --map-kind flip", "--map-kind");
        row("in/a.png --trim", "--trim");
        row("process in -o out.mp4", "video is not written");
        row("process in/a.png -o out.MOV --format png", "video is not written");
        row("process in -o out.gif", "end it with /");
        row("process in -o out.tif", "end it with /");
        row("figure in/a.png -o f.png --label a\U000F0123", "U+F0123");
        row("figure in/a.png -o f.pdf --label a\U000F0123", "U+F0123");
    }
    void anOptionOrNameThatCannotBeMeantIsRefused() {
        QFETCH(QString, cause);
        const Files files;
        files.add("in/a.png", grey({8, 8}, 1));
        const Run run(files, QTest::currentDataTag());
        QVERIFY2(run.refused(cause), qPrintable(run.outcome()));
        QCOMPARE(QDir(files.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot), QStringList{"in"});
    }

    void aFolderMayHaveAnyNameIfItSaysThatItIsOne() {
        const Files files;
        files.add("in/a.png", grey({8, 8}, 1));
        for (const QByteArray name : {"out.mp4/", "out.mp4", "v1.2"}) {
            QCOMPARE(Run(files, "process in --overwrite -o " + name).outcome(), "0");
            QVERIFY(QFile::exists(files.filePath(name + "/a.png")));
        }
    }

    void subfoldersThatArePassedOverAreNamed() {
        const Files files;
        for (const char* name : {"in/a.png", "in/day 2/b.png", "in/out/c.png", "outer/inner/d.png"})
            files.add(name, grey({1, 1}, 1));
        QCOMPARE(Run(files, "process in -o in/out").output, "in: its subfolders were not entered: day 2.\n");
        QVERIFY(Run(files, "process outer -o out").refused("not entered: inner"));
    }

    void aPrefixEndsWhereAWordOrNumberDoes() {
        const Paths references{"0801.png", "baby.png", "cat.png", "img.png", "img1.png"};
        for (const auto& [name, expected] : {std::pair{"img1_x4.png", "img1.png"},
                                             {"img12_x4.png", ""},
                                             {"img2.png", ""},
                                             {"0801x4.png", "0801.png"},
                                             {"08012.png", ""},
                                             {"babyx2.png", "baby.png"},
                                             {"cat4x.png", "cat.png"},
                                             {"catSR.png", "cat.png"},
                                             {"category.png", ""}}) {
            const std::vector<NamePair> pairs = pairFiles(references, {name}, Pairing::Prefix);
            QVERIFY2(std::ranges::count(pairs, NamePair{expected, name}) == 1, name);
        }
    }

    void aSizeLimitSaysWhatQualityItCameTo() {
        const Files files;
        files.add("a.png", test_images::photoLike({160, 120}, {.hasAlpha = false}));
        const QString said = Run(files, "process a.png -o a.jpg --max-bytes 3k").output;
        QVERIFY2(said.startsWith("a.png: It fits at quality "), qPrintable(said));
        const QString quality = said.section("quality ", 1).section(',', 0, 0);
        QCOMPARE(Run(files, {"process", "a.png", "-o", "b.jpg", "--quality", quality}).outcome(), "0");
        QCOMPARE(files.bytes("b.jpg"), files.bytes("a.jpg"));
        QVERIFY(Run(files, "process a.png -o a.webp --max-bytes 1M").output.contains("without loss"));
    }

    void aFitsFileCutInALaterHeaderIsDamaged() {
        const Files files;
        const QByteArray first =
            fitsFile({"BITPIX=8", "NAXIS=2", "NAXIS1=1", "NAXIS2=1"}, QByteArray(2880, 'x'));
        const QByteArray whole = first + QByteArray(first).replace("SIMPLE  = T      ", "XTENSION= 'IMAGE'");
        files.add("a.fits", whole);
        QCOMPARE(io::readInfo(files.filePath("a.fits")).frameCount, 2);
        for (const int kept : {3, 80, 250, 2000}) {
            files.add("a.fits", whole.left(first.size() + kept));
            QVERIFY(Run(files, "info a.fits").refused("cut short"));
            const io::ImageFile salvaged = io::readImage(files.filePath("a.fits"), {.salvage = true});
            QVERIFY(salvaged.damage.contains("cut short"));
            QCOMPARE(salvaged.image.number(0, 0, 0), 'x');
        }
    }

    void aListOfNamesMayBeTypedLoosely() {
        const Files files;
        for (const char* name : {"a.png", "b c.png", " d.png"})
            files.add(name, grey({1, 1}, 1));
        for (const QByteArray list : {"a.png  \nb c.png\t\n d.png\n", "a.png\rb c.png\r d.png\r",
                                      "  a.png \r\n \r\nb c.png\r\n d.png"}) {
            QDir(files.filePath("out")).removeRecursively();
            QCOMPARE(Run(files, {"process", "-", "-o", "out"}, list).outcome(), "0");
            QCOMPARE(QDir(files.filePath("out")).entryList(QDir::Files),
                     (QStringList{" d.png", "a.png", "b c.png"}));
        }
    }
};

QTEST_GUILESS_MAIN(MistakesTest)
#include "mistakes_test.moc"
