// The quicker ways with a large JPEG.
#include "app/driver.h"
#include "app/files.h"
#include "app/program.h"
#include "support/engines.h"

#include <sys/stat.h>

using namespace texel;
using namespace texelview;

class ReducedDecodingTest : public QObject {
    Q_OBJECT

private slots:
    void fastKeepsTheSizeAndNearlyThePixels() {
        const Files files;
        files.add("in.jpg", test_images::photoLike({1603, 1200}, {.hasAlpha = false}));
        for (const QByteArray steps : {"--resize 400x", "--scale 0.05 --sharpen 0.5", "--fit 200x200"}) {
            QCOMPARE(Run(files, "process in.jpg -o exact.png --overwrite --backend cpu " + steps).outcome(),
                     "0");
            QCOMPARE(
                Run(files, "process in.jpg -o fast.png --overwrite --backend cpu --fast " + steps).outcome(),
                "0");
            const QJsonObject figures = Run(files, "compare exact.png fast.png --json").json();
            QVERIFY2(figures["differing_pixels"].toInt() > 0 && figures["psnr"].toDouble() > 33, steps);
        }
        for (const QByteArray steps :
             {"--scale 0.6", "--blur 1 --scale 0.1", "--filter nearest --scale 0.1", "--rotate 3"}) {
            QCOMPARE(Run(files, "process in.jpg -o exact.png --overwrite --backend cpu " + steps).outcome(),
                     "0");
            QCOMPARE(
                Run(files, "process in.jpg -o fast.png --overwrite --backend cpu --fast " + steps).outcome(),
                "0");
            QCOMPARE(Run(files, "compare exact.png fast.png --json").json()["status"].toString(),
                     "identical");
        }
        QVERIFY(Run(files, "compare in.jpg in.jpg --fast").refused("--fast"));
    }

    void theGpuDecodesUprightAndLeavesDamageToLibjpeg() {
        NEED_GPU(engines::cuda());
        const Files files;
        files.add("plain.jpg", test_images::photoLike({803, 601}, {.hasAlpha = false}));
        const QByteArray plain = files.bytes("plain.jpg");
        for (const int orientation : {1, 2, 3, 6, 8}) {
            const QByteArray exif =
                QByteArray::fromHex("ffe1002245786966000049492a00080000000100120103000100000000000000"
                                    "00000000")
                    .replace(28, 1, QByteArray(1, char(orientation)));
            files.add("in.jpg", plain.left(2) + exif + plain.mid(2));
            QCOMPARE(Run(files, "process in.jpg -o fast.png --overwrite --backend cuda --fast").outcome(),
                     "0");
            const QJsonObject figures = Run(files, "compare in.jpg fast.png --json").json();
            QCOMPARE(files.image("fast.png").width(), orientation < 5 ? 803 : 601);
            QVERIFY(figures.contains("max_error") && figures["max_error"].toDouble() < 8.0 / 255);
        }
        files.add("cut.jpg", plain.left(plain.size() / 2));
        QVERIFY(Run(files, "process cut.jpg -o cut.png --backend cuda --fast").refused("damaged"));
    }

    void aJpegCodedAsRgbKeepsItsColours() {
        const Files files;
        QByteArray jpeg =
            io::encodeImage("jpg", test_images::photoLike({64, 48}, {.hasAlpha = false}), {}, {}).bytes;
        files.add("usual.jpg", jpeg);
        // Adobe's segment takes the place of JFIF's, and says that the channels are not transformed.
        files.add("rgb.jpg", jpeg.replace(2, 18, QByteArray::fromHex("ffee000e41646f626500640000000000")));
        QVERIFY(io::ImageReader(files.filePath("usual.jpg")).undecodedJpeg({}));
        QVERIFY(!io::ImageReader(files.filePath("rgb.jpg")).undecodedJpeg({}));
        NEED_GPU(engines::cuda());
        QCOMPARE(Run(files, "process rgb.jpg -o fast.png --backend cuda --fast").outcome(), "0");
        QVERIFY(test_images::samePixels(files.image("fast.png"), files.image("rgb.jpg")));
    }

    void aGlimpseCoversTheWaitAndThenGoes() {
        const Files files;
        const QString path = files.add("large.jpg", grey({5600, 4000}, 90));
        Driver user(onCpu);
        // Something else keeps the real image waiting, as on a slow disk.
        const QByteArray pipe = files.filePath("pipe").toUtf8();
        QCOMPARE(mkfifo(pipe, 0600), 0);
        user.window.opener().read({{Path(pipe.toStdString())}}, [](const auto&) {});
        user.window.open({path});
        auto* glimpse = user.find<QWidget>("glimpse");
        QTRY_VERIFY(glimpse->isVisible());
        QCOMPARE(qRed(glimpse->grab().toImage().pixel(glimpse->rect().center())), 90);
        files.add("pipe", QByteArray("no image"));
        QVERIFY(user.settle() && user.workspace().images.count() == 1);
        QVERIFY(!glimpse->isVisible());
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(ReducedDecodingTest)
#include "reduced_decoding_test.moc"
