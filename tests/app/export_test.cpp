// Preparing pictures for others, by flags and in the export panel.
#include "app/driver.h"
#include "app/files.h"
#include "app/program.h"
#include "io/color/icc_profile.h"
#include "io/layered_exr.h"
#include "io/metadata/exif.h"
#include "io/qt_image.h"
#include "io/recipes/step_text.h"
#include "support/engines.h"
#include "ui/export/encoding_view.h"
#include "ui/export/export_dialog.h"
#include "ui/widgets/picture_view.h"

#include <QCheckBox>
#include <QPushButton>
#include <QSlider>
#include <QtEndian>

using namespace texel;
using namespace texelview;

namespace {

Image photo(Size size = {160, 120}, const ColorSpace& space = {}) {
    return test_images::photoLike(size, {.space = space, .hasAlpha = false});
}

/// Says where it was taken in every way that a JPEG can, and with what.
void addLocated(const QString& path, const Image& image) {
    const io::Exif exif{.main = {{0x110, io::ExifEntry::textType, 6, "Boxcam"}},
                        .gps = {{0x1c, io::ExifEntry::bytesType, 5, "Paris"}}};
    const QByteArray xmp =
        "<rdf:RDF xmlns:rdf='http://www.w3.org/1999/02/22-rdf-syntax-ns#'><rdf:Description "
        "xmlns:photoshop='http://ns.adobe.com/photoshop/1.0/' photoshop:City='Paris'/></rdf:RDF>";
    io::writeImage(path, image,
                   {.exif = exif.serialize(), .xmp = xmp, .iptc = QByteArray("\x1c\2\x5a\0\5Paris", 10)},
                   {.metadata = io::KeptMetadata::All});
}

bool tellsWhere(const QByteArray& file) {
    return file.contains("Paris");
}

void exportAll(Driver& user) {
    Driver::willAnswer([](QWidget& dialog) { Driver::runBatch(dialog); });
    user.trigger("batch");
}

const ExportPreview::Outcome* encoded(QWidget& dialog) {
    const auto& outcome = dialog.findChild<EncodingView*>()->outcome();
    return QTest::qWaitFor([&] { return outcome.has_value(); }, 60000) ? &*outcome : nullptr;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void aTurnedPhotoLeavesTheWindowWithoutLossOrPrivateData() {
        const Files files;
        addLocated(files.filePath("a.jpg"), photo());
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("a.jpg")}));
        user.steps().add(makeStep(StepKind::Rotate, {90}));
        const auto exportTo = [&](const QString& name, const std::function<void(QWidget&)>& choose) {
            Driver::willChoose(files.filePath(name), choose);
            user.trigger("saveResult");
            return user.settle() ? files.bytes(name) : QByteArray();
        };
        const QByteArray usual = exportTo("usual.jpg", [](QWidget& dialog) {
            QVERIFY(encoded(dialog));
            QVERIFY(dialog.findChild<QLabel*>("encodedSize")->text().contains("JPEG, not encoded again"));
        });
        QVERIFY(!tellsWhere(usual));
        QVERIFY(user.text("noticeText").contains("left out: location"));
        QCOMPARE(Run(files, "process usual.jpg -o back.jpg --rotate -90").outcome(), "0");
        QVERIFY(test_images::samePixels(files.image("back.jpg"), files.image("a.jpg")));

        const QByteArray chosen = exportTo("chosen.jpg", [](QWidget& dialog) {
            Driver::pick(dialog, "metadata", "Keep all");
            dialog.findChild<QSlider*>("quality")->setValue(20);
        });
        QCOMPARE(chosen.count("Paris"), 3);
        QCOMPARE_LT(chosen.size(), usual.size());
    }

    void aPhotographGoesThroughTheGpuAndLeavesItsPlaceBehind() {
        NEED_GPU(engines::cuda() && nvidiaDrawsWindows());
        const Files files;
        addLocated(files.filePath("a.jpg"), photo({640, 480}));
        Driver user({.settings = {.backend = {BackendKind::Cuda}}, .display = DisplayPath::Interop});
        QVERIFY(user.open({files.filePath("a.jpg")}));
        const std::vector steps{makeStep(StepKind::Scale, {0.5}), makeStep(StepKind::Rotate, {10}),
                                makeStep(StepKind::Blur, {2})};
        user.steps().set({steps});
        user.workspace().viewModel.chooseMode(ViewMode::SideBySide);
        QVERIFY(!user.look().isNull());
        QCOMPARE(user.scene().panes.size(), 2U);
        QCOMPARE(user.window.view().path(), DisplayPath::Interop);
        Driver::willChoose(files.filePath("web.png"));
        user.trigger("saveResult");
        QVERIFY(user.settle());
        QCOMPARE_LE(reference::judge(files.image("web.png"), files.image("a.jpg"), steps).error, 1);
        const io::Metadata left = io::readImage(files.filePath("web.png")).metadata;
        QVERIFY(left.exif.contains("Boxcam"));
        QVERIFY(!tellsWhere(left.exif + left.xmp + left.iptc));
    }

    void aSizeLimitTakesTheHighestQualityThatFits() {
        const Files files;
        const Image image = photo();
        files.add("a.png", image);
        for (const QString format : {"jpg", "webp", "avif", "jxl"}) {
            const auto bytesAt = [&](int quality) {
                return io::encodeImage(format, image, {}, {.quality = quality}).bytes.size();
            };
            const qsizetype limit = bytesAt(70) + 1;
            const io::EncodedImage fitted = io::encodeImage(format, image, {}, {.maxBytes = limit});
            QVERIFY(fitted.bytes.size() <= limit && bytesAt(fitted.quality.value() + 1) > limit);
            QCOMPARE(Run(files, {"process", "a.png", "-o", "out." + format, "--max-bytes",
                                 QString::number(double(limit) / 1000) + 'k'})
                         .outcome(),
                     "0");
            QCOMPARE(files.bytes("out." + format), fitted.bytes);
            QVERIFY(Run(files, {"process", "a.png", "-o", "no." + format, "--max-bytes", "40"})
                        .refused("the least size reached is "));
            QVERIFY(!QFile::exists(files.filePath("no." + format)));
        }
        QVERIFY(Run(files, "process a.png -o no.png --max-bytes 1k").refused("least size"));
        QVERIFY(Run(files, "process a.png -o no.jpg --max-bytes lots").refused("--max-bytes"));
    }

    void chromaIsHalvedOnlyWhereAsked() {
        const Files files;
        files.add("a.png", test_images::painted({64, 64}, {.hasAlpha = false}, [](int x, int) {
                      return reference::Pixel{{x % 2 * 0.6, 0.3, (x + 1) % 2 * 0.6, 1}};
                  }));
        for (const QString format : {"jpg", "avif"}) {
            const auto psnr = [&](const QString& chroma) {
                const Run writing(files, {"process", "a.png", "-o", chroma + '.' + format, "--quality", "85",
                                          "--chroma", chroma});
                return Run(files, {"compare", "a.png", chroma + '.' + format, "--json"})
                    .json()["psnr"]
                    .toDouble();
            };
            QCOMPARE_GT(psnr("444"), psnr("420") + 10);
        }
        QVERIFY(Run(files, "process a.png -o a.webp --quality 80 --chroma 444")
                    .output.contains("always has chroma 420"));
    }

    void aConvertedOutputIsTaggedAndLooksTheSame() {
        const Files files;
        files.add("a.png", photo());
        files.add("wide.icc", io::makeProfile(io::adobeRgb().space));
        for (const auto& [space, name] : {std::pair<QString, QString>{"srgb", "sRGB"},
                                          {"Display-P3", "Display P3"},
                                          {"adobe-rgb", "Adobe RGB"},
                                          {"rec2020", "Rec. 2020"},
                                          {"wide.icc", "Adobe RGB"}}) {
            QCOMPARE(Run(files, {"process", "a.png", "-o", "out.png", "--overwrite", "--depth", "16",
                                 "--convert", space, "--save-recipe", "r.json"})
                         .outcome(),
                     "0");
            QVERIFY2(io::readInfo(files.filePath("out.png")).profile.startsWith(name), qPrintable(space));
            QCOMPARE(Run(files, "compare a.png out.png --max-error 0.003").outcome(), "0");
            QCOMPARE(
                Run(files, "process a.png -o again.png --overwrite --depth 16 --recipe r.json").outcome(),
                "0");
            QCOMPARE(files.bytes("again.png"), files.bytes("out.png"));
        }
        QVERIFY(Run(files, "process a.png -o no.png --convert cmyk").refused("is not one of srgb"));
        QVERIFY(Run(files, "process a.png -o no.png --convert a.png").refused("not an ICC profile"));
    }

    void newFlagsAreTypedAsTheyAreShown() {
        for (const auto& [name, argument] : {std::pair{"curve", "0:0,1:1;r=0:0.1,1:1;b=0:0,0.5:0.6,1:1"},
                                             {"crop-ratio", "16:9,auto"},
                                             {"crop-ratio", "1.91:1"},
                                             {"levels", "0,1"},
                                             {"levels", "0.1,0.9,2"},
                                             {"balance", "1,1,1"},
                                             {"convert", "./profile"}}) {
            const Step step = io::parseStep(*io::findStep(name), argument);
            QCOMPARE(io::stepArgument(step), argument);
            const QString stored =
                io::jsonBlock(io::JsonFields{{"version", "1"}} + io::recipeFields({{step}}, "."));
            Step read = io::parseRecipe(stored, ".").steps[0];
            // A recipe's paths come back whole.
            if (!step.file().empty())
                read.setFile(step.file());
            QVERIFY(read == step);
        }
        for (const auto& [name, argument] : {std::pair{"curve", "x=0:0,1:1"},
                                             {"curve", "r=1:1,0:0"},
                                             {"crop-ratio", "3"},
                                             {"crop-ratio", "0:2"},
                                             {"levels", "0.5"},
                                             {"balance", "1,2"}})
            QVERIFY_THROWS_EXCEPTION(Error, io::parseStep(*io::findStep(name), argument));
    }

    void thePanelShowsWhatItWillSaveAndRemembers() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", photo())}));
        qsizetype shown = 0;
        Driver::willChoose(files.filePath("web.avif"), [&](QWidget& dialog) {
            QVERIFY(encoded(dialog) &&
                    dialog.findChild<QLabel*>("encodedSize")->text().contains("PNG, lossless"));
            QTRY_COMPARE(dialog.findChild<QLabel*>("encodedFigures")->text(), "Every pixel is identical.");
            Driver::pick(dialog, "format", "AVIF");
            for (const int quality : {100, 20, 80, 55})
                dialog.findChild<QSlider*>("quality")->setValue(quality);
            QVERIFY(encoded(dialog) && encoded(dialog)->quality == 55);
            QTRY_VERIFY(dialog.findChild<QLabel*>("encodedFigures")->text().contains("PSNR"));
            shown = encoded(dialog)->bytes;
        });
        user.trigger("saveResult");
        QVERIFY(user.settle());
        QCOMPARE(files.bytes("web.avif").size(), shown);

        Driver::willAnswer([&](QWidget& dialog) {
            QVERIFY(encoded(dialog) && encoded(dialog)->bytes == shown);
            dialog.findChild<QPushButton*>("keepEncoding")->click();
            QCOMPARE(dialog.findChild<QSlider*>("quality")->maximum(), 99);
            dialog.findChild<QCheckBox*>("lossless")->click();
            QTRY_COMPARE_WITH_TIMEOUT(dialog.findChild<QLabel*>("encodedFigures")->text(),
                                      "Every pixel is identical.", 60000);
            dialog.close();
        });
        user.trigger("saveResult");
        QVERIFY(user.settle());
        QCOMPARE(user.label(1), "B  AVIF, quality 55");
    }

    void theSettingsOfTheFirstReleaseStillCount() {
        const Driver::FreshStart fresh(true);
        QSettings().setValue("quality", 100);
        QSettings().setValue("keepMetadata", false);
        QVERIFY(ExportChoices::remembered({}) ==
                (ExportChoices{.quality = 100, .isLossless = true, .metadata = io::KeptMetadata::None}));
        QSettings().setValue("keepMetadata", true);
        QVERIFY(ExportChoices::remembered({}).metadata == io::KeptMetadata::Public);
        QSettings().setValue("export/keepLocation", false);
        QVERIFY(ExportChoices::remembered({}).metadata == io::KeptMetadata::WithoutLocation);
    }

    void aMixedFolderIsPreparedForTheWeb() {
        const Files files;
        addLocated(files.filePath("1.jpg"), photo({1200, 900}));
        addLocated(files.filePath("2.png"), photo({900, 1200}, io::adobeRgb().space));
        files.add("3.png", "no");
        Driver user(onCpu);
        QVERIFY(user.open({files.filePath("1.jpg")}));
        user.trigger("cropTool");
        Driver::pick(user.window, "cropRatio", "3:2");
        user.press(Qt::Key_Return);
        user.trigger("applyToAll");
        QVERIFY(user.settle());
        Driver::willAnswer([&](QWidget& dialog) {
            for (const auto& [box, entry] :
                 {std::pair{"format", "JPEG"}, {"longEdge", "800"}, {"space", "sRGB"}, {"maxSize", "50"}})
                Driver::pick(dialog, box, entry);
            auto* start = dialog.findChild<QPushButton*>("accept");
            start->click();
            QTRY_VERIFY_WITH_TIMEOUT(start->isEnabled(), 60000);
            const auto total = [&](const char* a, const char* b) {
                return QLocale().formattedDataSize(files.bytes(a).size() + files.bytes(b).size(), 1,
                                                   QLocale::DataSizeSIFormat);
            };
            QCOMPARE(dialog.findChild<QLabel*>("batchStatus")->text(),
                     QString("Done: 2 written, 0 skipped, 1 failed.\n%1 before, %2 after.")
                         .arg(total("1.jpg", "2.png"), total("results/1.jpg", "results/2.jpg")));
            dialog.close();
        });
        user.trigger("batch");
        for (const auto& [name, size] :
             {std::pair{"results/1.jpg", Size{800, 533}}, {"results/2.jpg", {533, 800}}}) {
            const io::FileInfo info = io::readInfo(files.filePath(name));
            QVERIFY(info.size == size && info.profile == "sRGB");
            QVERIFY(files.bytes(name).contains("Boxcam") && !tellsWhere(files.bytes(name)) &&
                    files.bytes(name).size() <= 50000);
        }
    }

    void aBatchCanGiveEachFileItsOwnSteps() {
        const Files files;
        for (const char* name : {"2.png", "3.png"})
            files.add(name, photo());
        Driver user(onCpu);
        QVERIFY(user.open({files.add("1.png", photo())}));

        user.steps().add(makeStep(StepKind::Scale, {0.5}));
        user.press(Qt::Key_Right);
        QVERIFY(user.settle());
        user.steps().add(makeStep(StepKind::Scale, {0.25}));
        exportAll(user);
        QCOMPARE((QList{files.image("results/1.png").width(), files.image("results/2.png").width(),
                        files.image("results/3.png").width()}),
                 (QList{80, 40, 160}));
    }

    void aBatchReadsTheLayerThatIsShown() {
        const Files files;
        for (const int frame : {1, 2})
            writeLayeredExr(files.filePath(QString("%1.exr").arg(frame)),
                            {"R", "G", "B", "diffuse.R", "diffuse.G", "diffuse.B"},
                            [=](const QString& channel, int, int) {
                                return channel.startsWith("diffuse") ? float(frame) / 4 : 9;
                            });
        Driver user({.settings = {.backend = {BackendKind::Cpu}, .read = {.layer = "diffuse"}}});
        QVERIFY(user.open({files.filePath("1.exr")}));
        exportAll(user);
        QCOMPARE(files.image("results/1.exr").number(0, 0, 0), 0.25);
        QCOMPARE(files.image("results/2.exr").number(0, 0, 0), 0.5);
    }

    void aScreenshotIsTrimmedAsItsPreviewShows() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", photo())}));
        user.trigger("actual");
        QVERIFY(user.settle());
        QImage preview;
        Driver::willChoose(files.filePath("view.png"), [&](QWidget& dialog) {
            dialog.findChild<QCheckBox*>("trim")->click();
            QTRY_VERIFY(!dialog.findChild<PictureView*>()->picture().isNull());
            preview = dialog.findChild<PictureView*>()->picture();
        });
        user.trigger("saveScreenshot");
        QVERIFY(user.settle());
        QCOMPARE(io::toQImage(files.image("view.png")), preview.convertToFormat(QImage::Format_RGBX8888));
        // The image, and its label above it.
        QCOMPARE(preview.size(), QSize(160, 120 + 26));
        QCOMPARE(Run(files, "a.png --zoom 100 --trim --screenshot flag.png").outcome(), "0");
        QVERIFY(files.image("flag.png").size() == (Size{160, 146}));
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(ExportTest)
#include "export_test.moc"
