// What the export panel scores is what gets saved.
#include "app/driver.h"
#include "app/program.h"
#include "io/color/icc_profile.h"
#include "ui/export/encoding_view.h"

#include <QDoubleSpinBox>

using namespace texel;
using namespace texelview;

namespace {

Image photo() {
    return test_images::photoLike({160, 120}, {.hasAlpha = false});
}

/// Empty if they do not all come.
std::vector<ExportPreview::Outcome> scored(QWidget& dialog) {
    const auto& results = dialog.findChild<EncodingView*>()->results();
    const auto isScored = [](const EncodingView::Result& result) {
        return result.outcome && result.outcome->measures;
    };
    std::vector<ExportPreview::Outcome> outcomes;
    if (QTest::qWaitFor([&] { return std::ranges::all_of(results, isScored); }, 60000))
        std::ranges::transform(results, std::back_inserter(outcomes),
                               [](const auto& result) { return *result.outcome; });
    return outcomes;
}

} // namespace

class EncodingsTest : public QObject {
    Q_OBJECT

private slots:
    void fourFormatsAtOneSizeAndTheChosenBytesAreSaved() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", photo())}));
        ExportPreview::Outcome avif;
        Driver::willAnswer([&](QWidget& dialog) {
            dialog.findChild<QAbstractButton*>("compareFormats")->click();
            const auto outcomes = scored(dialog);
            QCOMPARE(outcomes.size(), 4U);
            const double limit =
                1000 * dialog.findChild<QWidget*>("equalSize")->findChild<QDoubleSpinBox*>()->value();
            for (const ExportPreview::Outcome& outcome : outcomes) {
                QCOMPARE_LE(outcome.bytes, limit);
                avif = outcome.title.startsWith("AVIF") ? outcome : avif;
            }
            Driver::willChoose(files.filePath("best.avif"));
            dialog.findChild<QAbstractButton*>("save-avif")->click();
        });
        user.trigger("saveResult");
        QVERIFY(user.settle());
        QCOMPARE(files.bytes("best.avif"), avif.decoded.source->encoding().bytes);
        QCOMPARE(Run(files, "compare a.png best.avif --metrics ssimulacra2 --json --backend cpu")
                     .json()["ssimulacra2"]
                     .toDouble(),
                 (*avif.measures)["ssimulacra2"].value());
    }

    void aKeptEncodingIsScoredExportedAsItIsAndLeftWithItsPhoto() {
        const Files files;
        files.add("b.png", opaqueNoise({1200, 900}));
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", test_images::photoLike({1200, 900}, {.hasAlpha = false}))}));
        QByteArray bytes;
        Driver::willAnswer([&](QWidget& dialog) {
            Driver::pick(dialog, "format", "JPEG");
            Driver::pick(dialog, "longEdge", "800");
            bytes = scored(dialog).at(0).decoded.source->encoding().bytes;
            dialog.findChild<QAbstractButton*>("keepEncoding")->click();
            dialog.close();
        });
        user.trigger("saveResult");
        user.trigger("ranking");
        const Ranking& ranking = user.window.series().ranking();
        QTRY_COMPARE_WITH_TIMEOUT(ranking.placesDone(), 1, 60000);
        QCOMPARE(ranking.places(), 1);
        QVERIFY(user.settle());
        QCOMPARE(ranking.candidates()[0].pairs[0].measures.value()["psnr"],
                 user.workspace().comparison.comparer().measures().value()["psnr"]);

        ImageSet& images = user.workspace().images;
        images.setCurrent(&images.at(1));
        Driver::willChoose(files.filePath("web/kept.jpg"));
        QVERIFY(QDir(files.path()).mkdir("web"));
        user.trigger("saveResult");
        QVERIFY(user.settle());
        QCOMPARE(files.bytes("web/kept.jpg"), bytes);

        images.setCurrent(&images.at(0));
        QVERIFY(user.settle());
        user.trigger("nextImage");
        QVERIFY(user.settle());
        QCOMPARE(images.count(), 1);
    }

    void transparencyIsScoredOverTheBackground() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", test_images::flat({64, 64}, {{1, 0, 0, 0}}))}));
        Driver::willChoose(files.filePath("out.jpg"), [](QWidget& dialog) {
            Driver::pick(dialog, "format", "JPEG");
            QCOMPARE(scored(dialog).size(), 1U);
            Driver::pick(dialog, "background", "Grey");
            QCOMPARE(scored(dialog).at(0).measures->errors.differingPixels, 0);
        });
        user.trigger("saveResult");
        QVERIFY(user.settle());
        QCOMPARE(files.image("out.jpg").number(5, 5, 1), 128);
    }

    void thePresetForTheWebShrinksAndConverts() {
        const Files files;
        Driver user(onCpu);
        QVERIFY(
            user.open({files.add("a.png", test_images::photoLike({3000, 60}, {.space = io::adobeRgb().space,
                                                                              .hasAlpha = false}))}));
        Driver::willChoose(files.filePath("out.webp"),
                           [](QWidget& dialog) { Driver::pick(dialog, "preset", "For the web"); });
        user.trigger("saveResult");
        QVERIFY(user.settle());
        const io::FileInfo info = io::readInfo(files.filePath("out.webp"));
        QCOMPARE(info.size.width, 2048);
        QCOMPARE(info.profile, "sRGB");
    }

    void onlyAFileThatMayBeReplacedIsAskedAbout() {
        const Files files;
        files.add("old.json", "old");
        Driver user(onCpu);
        QVERIFY(user.open({files.add("a.png", photo())}));
        user.steps().add(makeStep(StepKind::Blur));
        for (const auto& [name, isAsked] : {std::pair{"a.png", false}, {"old.json", true}}) {
            bool wasAsked = false;
            Driver::willAnswer([&, path = files.filePath(name)](QWidget& dialog) {
                dialog.findChild<QWidget*>("fileNameEdit")->setProperty("text", path);
                QTimer::singleShot(0, &user.window, [&] {
                    if (auto* question = qobject_cast<QDialog*>(QApplication::activeModalWidget())) {
                        wasAsked = true;
                        question->accept();
                    }
                });
                static_cast<QDialog&>(dialog).accept();
            });
            user.trigger("saveRecipe");
            QVERIFY(user.settle());
            QCOMPARE(wasAsked, isAsked);
        }
        QVERIFY(files.bytes("old.json").contains("blur"));
    }
};

TEXELVIEW_WINDOW_TEST_MAIN(EncodingsTest)
#include "encodings_test.moc"
