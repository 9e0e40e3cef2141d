// Small files from other programs, each of which stands for a kind of fault. They lie beside the samples.
#include "app/program.h"
#include "support/public_samples.h"

#include <QRegularExpression>
#include <QTest>

class CasesTest : public QObject {
    Q_OBJECT

private slots:
    void givesTheRightResult_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("pattern");
        const auto row = [](const char* name, const char* line, const char* pattern) {
            QTest::newRow(name) << line << pattern;
        };
        row("light under alpha 0", "tv compare $M/flame.exr $M/no-flame.exr", R"(\(100.0%\))");
        row("light over black",
            "tv process $M/flame.exr --gain 1 --background black -o a.jpg; tv info --stats a.jpg",
            "R 24[2-4] .* G 1(69|7[01]) .* B 6[2-4] ");
        row("data windows", "tv compare $M/window-left.exr $M/window-right.exr --json",
            "differing_pixels\": 512,");
        row("an uncropped twin", "tv compare $M/window-left{,-uncropped}.exr", "identical");
        row("windows are kept",
            "tv process $P/t08.exr --copy -o a.exr; tv compare $P/t08.exr a.exr; "
            "diff <(tv info a.exr | grep window) <(tv info $P/t08.exr | grep window) && echo same",
            "identical.*same");
        row("pixel aspect", "tv process $P/t15.exr -o a.exr; tv info a.exr", "pixel aspect 1.5");
        row("bands", "tv compare $M/bands-{a,b}.tif --max-differing 0; echo status $?", "status 1");
        row("labels", "tv compare $M/labels-{a,b}.tif --json --metrics max_abs",
            "differing_pixels\": 64,.*max_abs\": 7,");
        row("no data", "tv process $M/dem.tif --crop 9x9+1+1 -o a.tif; tv info a.tif", "no data -9999");
        row("georeferencing", "tv process $M/dem.tif --flip h -o a.tif", "georeferencing");
        row("Adobe RGB by Exif", "tv process $M/adobe-rgb-exif.jpg --strip -o a.png; tv info a.png",
            "Adobe RGB");
        row("gamma 1",
            "tv process $M/gamma-1.png -o a.png; tv compare $M/gamma-1.png a.png; tv info --stats a.png",
            "identical.* R 55 55 ");
        row("resolution", "tv process $M/scan-300dpi.png -o a.jpg; tv info a.jpg", "dots per inch 300, 300");
        row("chromaticities", "tv process $M/aces.exr -o a.exr; tv compare $M/aces.exr a.exr", "identical");
        row("gain map", "tv process $M/gain-map.jpg -o a.jpg; grep -c hdrgm a.jpg", "gain map.* 0$");
        row("no end marker", "tv compare $M/whole.jpg $M/no-eoi-trailer.jpg", "identical");
        row("a comment's checksum", "tv info $M/bad-comment-crc.png", "width .*checksum");
        row("iOS 18", "tv compare $M/ios18-{control,layout}.heic 2>&1", "identical|libheif 1.18");
        row("Apple's PNG", "tv info $M/cgbi.png 2>&1", "Apple");
        row("stereo", "tv compare --all $P/sugarshack.mpo{,}", "2 pairs: 2 identical");
        row("parts in place",
            "for f in passes.exr eight-bands.tif one-directory-a.tif masked.tif spinner.gif; do cp $D/$f .; "
            "tv process $f -o $f --overwrite 2>/dev/null; echo $?; cmp $f $D/$f; done",
            "^2 2 2 2 2$");
        row("a gain map in place", "cp $M/gain-map.jpg a.jpg; tv process a.jpg -o a.jpg --overwrite 2>&1",
            "lose its HDR gain map");
        row("a quarter turn",
            "tv process $D/photo.jpg -o a.jpg --rotate 90; tv process a.jpg -o b.jpg --rotate 270; "
            "tv compare $D/photo.jpg b.jpg",
            "identical");
        row("a maker note's preview",
            R"(tv process $D/maker-preview.jpg -o a.jpg --crop 8x8+0+0 --keep-metadata; )"
            R"(grep -ac Nikon a.jpg; grep -ao JFIF a.jpg)",
            "^1 JFIF$");
        row("Photoshop's thumbnail",
            "tv process $D/photoshop-thumbnail.png -o a.png --crop 8x8+0+0 --keep-metadata; "
            "grep -ac 'Raw profile' a.png",
            "^0$");
        row("places",
            "for f in gps-gdal.tif places.exr drone.jpg; do for o in --strip --strip-location; do "
            "tv process $D/$f -o $f --overwrite $o >/dev/null; grep -acE 'GPS|Some(town|land|where)|LRF' $f; "
            "done; done",
            "^0 0 0 0 0 0$");
        row("a face",
            "tv process $D/face-region.jpg -o a.jpg --crop 8x8+0+0; grep -acE 'Someone|GPano' a.jpg", " 0$");
        row("evidence",
            "tv compare $M/page-{expected,actual} --report a.html 2>&1; echo status $?; grep -o '<img' "
            "a.html",
            "sizes differ.*status 2 <img <img <img$");
    }
    void givesTheRightResult() {
        FETCH_SAMPLES();
        QFETCH(QString, line);
        QFETCH(QString, pattern);
        qputenv("D", (samples + "../cases/defaults").toUtf8());
        qputenv("M", (samples + "../cases/made").toUtf8());
        qputenv("P", (samples + "../cases/public").toUtf8());
        const Run run = Run::inShell(Files(), line);
        QCOMPARE(run.errors, QString());
        QVERIFY2(run.output.simplified().contains(QRegularExpression(pattern)),
                 qPrintable(run.output.simplified()));
    }
};

QTEST_GUILESS_MAIN(CasesTest)
#include "cases_test.moc"
