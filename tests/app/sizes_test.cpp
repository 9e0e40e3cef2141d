// Extreme sizes through the built program, from opening to the screen, on both back ends.
#include "app/program.h"
#include "support/engines.h"

using namespace texel;

namespace {

/// Quick to paint and to compress, yet no stretch of it repeats another.
Image numbered(Size size) {
    Image image(size, {.hasAlpha = false});
    for (unsigned y = 0; y < unsigned(size.height); ++y)
        for (unsigned x = 0; x < unsigned(size.width); ++x)
            image.row<std::array<std::uint8_t, 4>>(int(y))[x] = {
                std::uint8_t(x + y / 251), std::uint8_t(y + x / 251), std::uint8_t((x + y) / 4093), 255};
    return image;
}

} // namespace

class SizesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void everyOutputWaitsForItsRows() {
        FETCH_ENGINE();
        const Files files;
        const QByteArray backend = onCuda ? " --backend cuda" : " --backend cpu";
        const Image source = numbered({3001, 2807});
        files.add("in.tif", source);
        const Image expected = engine.process(source, std::array{makeStep(StepKind::Blur, {2})});
        for (const QByteArray name : {"out.tif", "out.bmp", "out.png"}) {
            QCOMPARE(Run(files, "process in.tif --blur 2 -o " + name + backend).outcome(), "0");
            QVERIFY2(test_images::samePixels(files.image(name), expected), name);
        }

        // These results are changed once more on their way out: flattened, and scaled to integers.
        const Image floats =
            test_images::hostile({1500, 1500}, {.depth = Depth::F32, .premultiplied = true}, 3);
        files.add("light.exr", floats);
        files.add("data.npy", floats.withFormat({.depth = Depth::F32, .meaning = SampleMeaning::Data}));
        for (const auto& [input, output] :
             {std::pair<QByteArray, QByteArray>{"light.exr", "jpg"}, {"data.npy", "tif --depth 16"}}) {
            for (const QByteArray& command :
                 {input + " --blur 1 -o soft-" + input, "soft-" + input + " -o twice." + output,
                  input + " --blur 1 -o once." + output})
                QCOMPARE(Run(files, "process " + command + backend).outcome(), "0");
            QVERIFY2(files.bytes("once." + output.left(3)) == files.bytes("twice." + output.left(3)), input);
        }
    }

    void goAllTheWay_data() {
        QTest::addColumn<QSize>("dimensions");
        QTest::newRow("wider than a GL texture") << QSize(40000, 8);
        QTest::newRow("taller than a cudaArray") << QSize(3, 600000);
        QTest::newRow("wider than a cudaArray") << QSize(300000, 12);
        QTest::newRow("400 megapixels") << QSize(20000, 20000);
    }

    void goAllTheWay() {
        FETCH_ENGINE();
        QFETCH(QSize, dimensions);
        const Size size{dimensions.width(), dimensions.height()};
        if (size.pixels() > 1 << 28 && !qEnvironmentVariableIsSet("TEXELVIEW_LARGE_TESTS"))
            QSKIP("needs 8 GB of memory; set TEXELVIEW_LARGE_TESTS");
        const Files files;
        const auto run = [&](const QString& line) {
            return Run(files, line.split(' ') << "--backend" << (engine.isCuda() ? "cuda" : "cpu"));
        };
        Image image = numbered(size);
        files.add("a.png", image);

        const Run blur = run("process a.png -o blurred.png --blur 2");
        QCOMPARE(blur.outcome(), "0");
        QCOMPARE(blur.output.contains("in tiles"), engine.needsTiles(size));
        const auto verdict = reference::judge(files.image("blurred.png"), image,
                                              std::vector{makeStep(StepKind::Blur, {2})}, Light::Linear, 40);
        QVERIFY2(verdict.error <= 1, verdict.where.c_str());

        QCOMPARE(run("a.png --zoom 100 --size 200x200 --screenshot shot.png").outcome(), "0");
        const Point middle{size.width / 2, size.height / 2};
        const int left = (200 - size.width) / 2 + middle.x;
        QCOMPARE(files.image("shot.png").row<QRgb>(100)[left], image.row<QRgb>(middle.y)[middle.x]);

        // The very last pixel is where an index would overflow first.
        image.row<std::uint8_t>(size.height - 1)[4 * size.width - 3] ^= 0x80;
        files.add("b.png", std::exchange(image, {}));
        const QJsonObject figures = run("compare a.png b.png --json").json();
        QCOMPARE(figures["differing_pixels"], 1);
        const double meanSquare = std::pow(128 / 255.0, 2) / (3 * double(size.pixels()));
        QVERIFY(std::abs(figures["psnr"].toDouble() + 10 * std::log10(meanSquare)) < 0.001);
        QVERIFY(figures["flip"].toDouble() > 0 && figures["flip"].toDouble() < 1e-4);
    }
};

QTEST_GUILESS_MAIN(SizesTest)
#include "sizes_test.moc"
