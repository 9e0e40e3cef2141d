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
        row("georeferencing follows a flip", "tv process $M/dem.tif --flip h -o a.tif; echo status $?",
            "^status 0$");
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
            "for f in passes.exr eight-bands.tif one-directory-a.tif masked.tif; do cp $D/$f .; chmod u+w "
            "$f; "
            "for turn in 1 2; do tv process $f -o $f --overwrite --flip h; done; "
            "tv compare $D/$f $f --max-differing 0 >/dev/null; echo $?; done",
            "^0 0 0 0$");
        row("an animation", "tv process $D/spinner.gif -o a.webp; tv info a.webp", "frames 4 .*120");

        row("one directory", "tv compare $D/one-directory-{a,b}.tif", "5 pairs: 1 identical, 4 differ");
        row("compressed FITS", "tv compare $D/compressed-{a,b}.fits", "2 pairs: 1 identical, 1 differs");
        row("floats up to 255", "tv compare $D/{ref,out}-0to255.npy", "28.15 dB.* 0.82297");
        row("a black logo", "tv compare $D/logo-black-{a,b}.png --require 'flip>=0.1' >/dev/null; echo $?",
            "^0$");
        row("a brighter sun",
            "tv process $D/sun.exr -o a.exr --formula 'v>1?10*v:v'; "
            "tv compare $D/sun.exr a.exr --require 'flip>=0.0001' --require 'ssim<=0.9999' >/dev/null; echo "
            "$?",
            "^0$");
        row("SSIMULACRA 2 with alpha", "tv compare $D/{opaque,translucent}.png --only ssimulacra2",
            "2 68\\.[7-9]");
        row("narrow range", "tv process $D/narrow-range.png -o a.tif; tv info --stats a.tif", " R 255 255 ");
        row("no-data, halved and blurred",
            "for step in '--scale 0.5' '--blur 2'; do tv process $D/dem-nodata.tif -o a.tif --overwrite "
            "$step; "
            "tv info --stats a.tif; done",
            "(no data -9999.* Y 500 500 .*){2}");
        row("a depth edge",
            "tv process $D/depth-mm.png -o a.png --scale 0.5; tv process a.png -o b.png --formula v==10500; "
            "tv info --stats b.png",
            "channels Y .* Y 0 1 ");
        row("a sun, halved", "tv process $D/sun.exr -o a.exr --scale 0.5; tv info --stats a.exr", " R 0.2 ");
        row("palette indices",
            "tv process $D/mask-palette.png -o a.png --crop 20x20+3+3; tv process $D/mask-grey.png --data -o "
            "b.png "
            "--crop 20x20+3+3; "
            "grep -ac PLTE a.png; tv compare --data a.png b.png",
            "^1 .*identical");
        row("the names of bands",
            "tv process $D/eight-bands.tif -o a.tif --layer bands5-8; grep -ao 'sample=\"0\" "
            "role=\"description\">[^<]*' a.tif",
            ">B5$");
        row("a TIFF's mask", "tv process $D/masked.tif -o a.png --crop 8x8+0+0; tv info --stats a.png",
            " A 0 0 ");
        row("absent tiles", "tv info --stats $D/sparse.tif", " Y 0 ");
        row("zipped Photoshop layers", "tv info $D/zip-layers.psd 2>&1", "not supported|width|module");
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
