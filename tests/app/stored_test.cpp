// What users store: recipes, colour tables and saved comparisons.
#include "app/program.h"
#include "core/saved/saved_comparison.h"
#include "io/recipes/cube.h"
#include <QRegularExpression>

#include <texel/error.h>

#include <QStringEncoder>
#include <QTest>

using namespace texel;
using namespace texelview;
using test_images::samePixels;

namespace {

QByteArray fixture(const QString& name) {
    QFile file(":/formats/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// A folder with the files of each format version, and all that they name.
struct StoredFiles : Files {
    StoredFiles() {
        for (const char* name :
             {"recipe-v1.json", "warm.cube", "comparison-v1.texelview", "comparison-v2.texelview",
              "comparison-v3.texelview", "comparison-v4.texelview", "comparison-v5.texelview"})
            add(name, fixture(name));
        add("second.png", grey({20, 10}, 51));
        add("pictures/first.png", opaqueNoise({20, 10}));
        add("it's $HOME.png", test_images::hostile({30, 40}, {}, 1));
    }
};

SavedComparison savedAgain(const Files& files, const SavedComparison& saved) {
    writeComparison(files.filePath("again.texelview"), saved);
    return readComparison(files.filePath("again.texelview"));
}

/// Version 4 moves those from the view to the images.
QString apartFromLooks(const QByteArray& comparison) {
    return QString(comparison)
        .remove(QRegularExpression(R"re( *"(version|values|shared_looks|look|original_look)": .*\n)re"));
}

template <typename Work>
QString refusal(Work work) {
    try {
        work();
        return "accepted";
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace

class StoredTest : public QObject {
    Q_OBJECT

private slots:
    void version1OfARecipeOpensWhole() {
        const StoredFiles files;
        const io::Recipe recipe = io::readRecipe(files.filePath("recipe-v1.json"));
        QCOMPARE(recipe.steps.size(), 15U);
        QCOMPARE(recipe.steps[7].numbers(), (std::vector<double>{20, 10, 3, 1}));
        io::writeRecipe(files.filePath("again.json"), recipe, false);
        QCOMPARE(files.bytes("again.json"), fixture("recipe-v1.json"));
    }

    void flagsRecipesAndTheCopiedCommandAgree() {
        const StoredFiles files;
        const QString input = files.filePath("it's $HOME.png");
        const io::Recipe recipe = io::readRecipe(files.filePath("recipe-v1.json"));
        const QString command = io::commandLineFor(
            recipe, input,
            {"-o", files.filePath("flags.png"), "--save-recipe", files.filePath("pictures/saved.json")});
        QCOMPARE(QProcess::execute(
                     "sh", {"-c", "PATH=\"$0:$PATH\"; " + command, QCoreApplication::applicationDirPath()}),
                 0);
        QCOMPARE(
            Run(files, {"process", input, "-o", "recipe.png", "--recipe", "pictures/saved.json"}).outcome(),
            "0");
        const Image expected =
            Engine::cpu().process(io::readImage(input).image, recipe.steps, {recipe.light});
        QVERIFY(samePixels(files.image("flags.png"), expected));
        QVERIFY(samePixels(files.image("recipe.png"), expected));
        QVERIFY(files.bytes("pictures/saved.json").contains("\"../warm.cube\""));
    }

    void filesAsEditorsSaveThem() {
        const StoredFiles files;
        const io::Recipe clean = io::parseRecipe(fixture("recipe-v1.json"), {});
        const QString edited = QString(fixture("recipe-v1.json"))
                                   .replace("\n", "\r\n")
                                   .replace("bilinear", "BiLinear")
                                   .replace("blur", "Blur");
        for (const auto encoding : {QStringEncoder::Utf8, QStringEncoder::Utf16LE}) {
            const QByteArray bytes = QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(edited);
            QVERIFY(io::parseRecipe(io::readText(files.add("edited.json", bytes)), {}) == clean);
        }
        const QString table = fixture("warm.cube");
        for (const char* ending : {"\r\n", "\r", " # note\n\n"})
            QCOMPARE(
                io::parseCube(QString(table).replace("\n", ending).replace(' ', '\t').toLower()).cube.entries,
                io::parseCube(table).cube.entries);
    }

    void aResolveTableHoldsAShaperAndACube() {
        const ColorTable table =
            io::parseCube("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 4\nLUT_3D_SIZE 2\n0 0 0\n.5 .5 +5e-1\n" +
                          QString("1 0 1\n").repeated(8));
        QCOMPARE(table.curves.entries, (std::vector<float>{0, 0, 0, 0, 0.5, 0.5, 0.5, 0}));
        QCOMPARE((QList{table.curves.high[2], table.cube.high[2], double(table.cube.entries.size())}),
                 (QList{4.0, 1.0, 32.0}));
    }

    void refusesByNameAndPosition_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        const auto second = [](const char* step, const char* cause) {
            QTest::newRow(cause) << QString(R"({"version": 1, "steps": [{"step": "copy"}, %1]})").arg(step)
                                 << cause;
        };
        second(R"({"step": "blurr"})", "step 2: \"blurr\" is not one of");
        second(R"({"step": "blur", "sigam": 2})", "step 2 (blur): unknown key \"sigam\"");
        second(R"({"step": "blur"})", "step 2 (blur): \"sigma\" is missing");
        second(R"({"step": "blur", "sigma": 1001})", "step 2 (blur): sigma must be from 0 to 1000");
        second(R"({"step": "blur", "sigma": "2"})", "step 2 (blur), sigma: expected a number");
        second(R"({"step": "blur", "sigma": 2, "edge": "hard"})", "edge: \"hard\" is not one of");
        second(R"({"step": "curve", "points": [[0, 0], [0, 1]]})", "at point 2");
        QTest::newRow("newer") << R"({"version": 2, "layers": []})"
                               << "version 2 is newer";
        QTest::newRow("syntax") << "{\n\"version\": 1\n\"steps\": []}"
                                << "line 3";
        QTest::newRow("long") << R"({"version": 1, "steps": [)" + QString("{},").repeated(1000) + "{}]}"
                              << "1001";
        QTest::newRow("short table") << "LUT_1D_SIZE 3\n0 0 0\n"
                                     << "after 1 of its 3";
        QTest::newRow("decimal comma") << "LUT_1D_SIZE 2\n0 0 0\n0,5 1 1\n"
                                       << "line 3: \"0,5\" is not a number";
        QTest::newRow("huge table") << "LUT_3D_SIZE 9999\n"
                                    << "line 1: must be from 2 to 256";
    }
    void refusesByNameAndPosition() {
        QFETCH(QString, text);
        QFETCH(QString, cause);
        const QString message = text.startsWith('{') ? refusal([&] { io::parseRecipe(text, {}); })
                                                     : refusal([&] { io::parseCube(text); });
        QVERIFY2(message.contains(cause), qPrintable(message));
    }

    void refusesAHugeFileFromItsSize() {
        const Files files;
        QFile::resize(files.add("huge.json", "{"), 65 << 20);
        QVERIFY(refusal([&] { io::readRecipe(files.filePath("huge.json")); }).contains("68157440"));
    }

    void version2OfAComparisonKeepsHowValuesAreShown() {
        const StoredFiles files;
        const SavedComparison saved = readComparison(files.filePath("comparison-v2.texelview"));
        QCOMPARE(saved.side(0).part.takenAs, io::TakenAs::Data);
        const SavedComparison again = savedAgain(files, saved);
        for (const SavedComparison* each : {&saved, &again}) {
            QVERIFY(!each->view.sharesLooks);
            QVERIFY(each->side(0).look ==
                    (ValueSettings{RangeMode::Manual, {0, 102}, ColorMap::Magma, ToneMap::Aces}));
            QVERIFY(each->side(1).look ==
                    (ValueSettings{RangeMode::Manual, {-5, 255}, ColorMap::Magma, ToneMap::Aces}));
        }
        QCOMPARE(apartFromLooks(files.bytes("again.texelview")),
                 apartFromLooks(fixture("comparison-v2.texelview")));
    }

    void version3OfAComparisonKeepsARangeAndAPicture() {
        const StoredFiles files;
        const SavedComparison saved = readComparison(files.filePath("comparison-v3.texelview"));
        QCOMPARE(saved.side(1).part.takenAs, io::TakenAs::Picture);
        QVERIFY(saved.view.matching.range == (Interval{-1, 300}));
        QVERIFY(savedAgain(files, saved).view == saved.view);
        QCOMPARE(apartFromLooks(files.bytes("again.texelview")),
                 apartFromLooks(fixture("comparison-v3.texelview")));
    }

    void version4OfAComparisonKeepsAxesLooksAndOverlays() {
        const StoredFiles files;
        const SavedComparison saved = readComparison(files.filePath("comparison-v4.texelview"));
        QCOMPARE(saved.images[0].part.axes, "ZCYX");
        QVERIFY(saved.images[0].look->channels[1] ==
                (ChannelLook{1, QColor(255, 128, 0), Interval{5, 90}, false}));
        QVERIFY(saved.images[2].overlay ==
                (OverlayStyle{OverlayKind::Mask, 0.25, true, false, "second.png"}));
        QCOMPARE(saved.view.stack, StackView::Mosaic);
        savedAgain(files, saved);
        QCOMPARE(files.bytes("again.texelview"), fixture("comparison-v4.texelview"));
    }

    void version5OfAComparisonKnowsTheSizeOfRawVideo() {
        const StoredFiles files;
        const SavedComparison saved = readComparison(files.filePath("comparison-v5.texelview"));
        QVERIFY(saved.images[0].part.raw == (io::RawVideo{{1920, 1080}, "yuv420p10le"}));
        savedAgain(files, saved);
        QCOMPARE(files.bytes("again.texelview"), fixture("comparison-v5.texelview"));
    }

    void version1OfAComparisonOpensWholeAndReplays() {
        const StoredFiles files;
        const SavedComparison saved = readComparison(files.filePath("comparison-v1.texelview"));
        QCOMPARE(saved.side(1).path, files.filePath("pictures/first.png"));
        QCOMPARE(saved.view.zoom, 4);
        writeComparison(files.filePath("again.texelview"), saved);
        QCOMPARE(files.bytes("again.texelview"), fixture("comparison-v1.texelview"));

        const QJsonObject figures = Run(files, "compare comparison-v1.texelview --json").json();
        QCOMPARE(figures["differing_pixels"], 12 * 8);
        QCOMPARE(qRound(figures["max_error"].toDouble() * 255), 204);
        QCOMPARE(Run(files, "comparison-v1.texelview --size 200x200 --screenshot shot.png").outcome(), "0");
        const Image shot = files.image("shot.png");
        const auto level = [&](int x) { return int(shot.row<uchar>(116)[4 * x]); };
        QCOMPARE((QList{level(70), level(145), level(155)}), (QList{32, 51, 255}));
    }
};

QTEST_GUILESS_MAIN(StoredTest)
#include "stored_test.moc"
