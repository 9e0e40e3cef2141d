// However a pair is lined up, every way to measure it gives the same figures.
#include "app/driver.h"
#include "app/program.h"
#include "io/handmade_files.h"
#include "support/needs.h"
#include "support/numbers.h"

#include <QJsonArray>

using namespace texel;
using namespace texelview;
using namespace test_images;

namespace {

const Format opaqueFloats{.depth = Depth::F32, .hasAlpha = false};

/// The same pixels, anywhere in one display window.
QString addPlaced(const Files& files, const QString& name, Point corner) {
    io::writeImage(files.filePath(name), flat({20, 20}, {{0.5, 0.5, 0.5, 1}}, Depth::F32).withOrigin(corner),
                   {.displayWindow = Rect{0, 0, 100, 100}});
    return files.filePath(name);
}

double figureOf(const Files& files, const QByteArray& arguments, const char* key) {
    return Run(files, "compare --json " + arguments).json()[key].toDouble(NAN);
}

} // namespace

class LiningUpTest : public QObject {
    Q_OBJECT

private slots:
    void allBandsShareOneShift() {
        const Files files;
        const auto bands = [](int roll) {
            const Image noise = opaqueNoise({64, 64});
            QByteArray samples;
            for (int i = 0; i < 64 * 64 * 8; ++i)
                samples += char(noise.number((i / 8 + (i % 8 < 4 ? 0 : roll)) % 64, i / 8 / 64, 0));
            return io::test::tiffFile({{256, 64}, {257, 64}, {258, 8}, {262, 1}, {277, 8}}, samples);
        };
        files.add("a.tif", bands(0));
        files.add("b.tif", bands(5));
        const double plain = figureOf(files, "a.tif b.tif", "differing_pixels");
        QVERIFY(plain > 0);
        QCOMPARE(figureOf(files, "a.tif b.tif --align", "differing_pixels"), plain);
    }

    void aMaskLeavesStoredNumbersInTheirUnits() {
        const Files files;
        files.add("half.png", painted({8, 8}, {}, [](int x, int) {
                      return reference::Pixel{{x < 4 ? 1.0 : 0.0, 0, 0, 1}};
                  }));
        files.add("a.png", grey({8, 8}, 245));
        files.add("b.pfm", flat({8, 8}, {{1, 1, 1, 1}}, Depth::F32));
        files.add("a.npy", numbered({8, 8}, dataFormat(Depth::U8), [](int, int, int) { return 100; }));
        files.add("b.npy", numbered({8, 8}, dataFormat(Depth::F32), [](int, int, int) { return 110; }));
        for (const QByteArray pair : {"a.png b.pfm", "a.npy b.npy"}) {
            const QByteArray masked = pair + " --metrics mse,max_abs --mask half.png --border 1";
            QVERIFY2(std::abs(figureOf(files, masked, "mse") - 100) < 0.01, pair);
            QVERIFY2(std::abs(figureOf(files, masked, "max_abs") - 10) < 0.001, pair);
        }
    }

    void aNanKeepsItsPlaceInsideABorderAndShowsInAFigure() {
        const Files files;
        for (const auto& [name, odd] : {std::pair{"a.pfm", 1.0}, {"b.pfm", NAN}})
            files.add(name, numbered({64, 64}, opaqueFloats, [odd = odd](int x, int y, int c) {
                          return x == 20 && y == 30 && c < 3 ? odd : 1;
                      }));
        QVERIFY(Run(files, "compare a.pfm b.pfm --border 8").output.contains("starting at 20, 30"));
        QVERIFY(Run(files, "figure a.pfm b.pfm -o f.png --width 400").output.contains("starting at 20, 30"));
        const Image figure = files.image("f.png");
        QVERIFY(std::count(figure.row<quint32>(0), figure.row<quint32>(figure.height()), 0xffff00ff) > 0);
    }

    void dataWindowsCountInEveryPane() {
        const Files files;
        const QStringList paths{addPlaced(files, "a.exr", {10, 10}), addPlaced(files, "b.exr", {20, 20}),
                                addPlaced(files, "c.exr", {5, 10})};
        const std::array expected{figureOf(files, "a.exr b.exr", "psnr"),
                                  figureOf(files, "a.exr c.exr", "psnr")};
        QVERIFY(std::abs(expected[0] - expected[1]) > 1);

        Driver user(onCpu);
        QVERIFY(user.open(paths));
        user.trigger("grid");
        QVERIFY(user.settle());
        QCOMPARE(user.workspace().comparison.comparer().measures().value()["psnr"], expected[0]);
        for (const int i : {0, 1}) {
            const QString text = QString::number(expected[i], 'f', 2);
            QVERIFY2(user.scene().panes.at(i + 1).content.footer.scores.at(0).text().startsWith(text),
                     qPrintable(text));
        }

        NEED_PROGRAM("pdftotext");
        QCOMPARE(Run(files, "figure a.exr b.exr c.exr -o f.pdf --metrics psnr").outcome(), "0");
        const QString printed = Run::inShell(files, "pdftotext f.pdf -").output;
        for (const double psnr : expected)
            QVERIFY2(printed.contains(QString::number(psnr, 'f', 2)), qPrintable(printed));
    }

    void pointingAtAnAlignedImageFindsThePixelOfA() {
        const Files files;
        const Image scene = opaqueNoise({80, 60});
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", scene.part({10, 10, 60, 40}).clone()),
                           files.add("b.png", scene.part({7, 12, 60, 40}).clone())}));
        user.trigger("align");
        QVERIFY(user.settle());
        Driver::drag(&user.window.view(), user.onScreen(1, {23.5, 18.5}), user.onScreen(1, {32.5, 27.5}),
                     Qt::ShiftModifier);
        QVERIFY(user.workspace().viewModel.state().region == (Rect{20, 20, 10, 10}));
        QVERIFY(user.settle());
        QVERIFY(user.workspace().comparison.probe().reading().value().position == (Point{29, 29}));
    }

    void candidatesThatShareAReferenceHaveTheirOwnNames() {
        const Files files;
        for (const char* name : {"a/cat.png", "b/cat.jpg", "b/cat.webp"})
            files.add(name, grey({8, 8}, 9));
        QCOMPARE(Run(files, "compare a b --pair prefix --map maps").outcome(), "0");
        QCOMPARE(QDir(files.filePath("maps")).entryList(QDir::Files).size(), 2);
        QVERIFY(Run(files, "compare a absent").refused("absent: no such"));
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(LiningUpTest)
#include "lining_up_test.moc"
