// One table of awkward pairs, which has the same numbers wherever they are shown.
#include "app/driver.h"
#include "app/methods.h"
#include "app/program.h"
#include "app/python.h"
#include "io/handmade_files.h"
#include "support/needs.h"
#include "support/numbers.h"
#include "ui/dialogs/figure_dialog.h"

#include <QClipboard>

using namespace texel;
using namespace texelview;
using namespace test_images;

namespace {

constexpr std::array keys{"psnr", "ssim", "flip"};
using Numbers = QList<double>;

struct Awkward {
    const char* name;
    const char* a;
    const char* b;
    /// Worked out by hand.
    int differingPixels;
    Matching matching;
    std::vector<Step> stepsOfA;
    std::optional<Rect> region;

    bool isPlain() const { return matching == Matching{} && stepsOfA.empty() && !region; }
};

constexpr Size size{60, 40};
const Step blur = makeStep("blur", {{"sigma", 2.0}});

/// In "spotted" files, the 10 by 10 pixels from 25, 15 differ from those of "a". The mask covers half of
/// them.
const std::vector<Awkward> table{
    {"masked", "a.png", "spotted.png", 50, {.mask = "mask.png"}},
    {"a border", "a.png", "spotted.png", 100, {.border = 14}},
    {"a region", "a.png", "spotted.png", 25, {}, {}, Rect{10, 0, 20, 20}},
    {"8 and 16 bits", "a.png", "spotted16.png", 100},
    {"8 bits and floats", "a.png", "spotted.pfm", 100},
    {"8 bits and floats, masked", "a.png", "spotted.pfm", 50, {.mask = "mask.png"}},
    {"colour and data", "a.png", "spotted.npy", 100},
    {"data and colour, masked", "spotted.npy", "a.png", 50, {.mask = "mask.png"}},
    {"colour and fractions, masked", "a.png", "fractions.npy", 50, {.mask = "mask.png"}},
    {"further bands", "bands.tif", "spotted-bands.tif", 100},
    {"offset windows", "left.exr", "right.exr", 2 * 5 * 20},
    {"offset windows, with a border", "left.exr", "right.exr", 2 * 4 * 18, {.border = 1}},
    {"shifted", "a.png", "shifted.png", 100, {.aligns = true}},
    {"shifted and masked", "a.png", "shifted.png", 50, {.aligns = true, .mask = "mask.png"}},
    {"with steps", "a.png", "flipped.png", 100, {}, {makeStep("flip")}},
    {"with steps, against their result as data", "a.png", "blurred.npy", 0, {}, {blur}}};

const char* backend() {
    return Engine::cudaMayWork() ? "cuda" : "cpu";
}

bool isInSpot(int x, int y) {
    return Rect{25, 15, 10, 10}.contains({x, y});
}

/// `shift` moves the picture right and down.
Image picture(const Format& format, bool hasSpot, Point shift = {}) {
    static const Image scene = opaqueNoise({80, 60});
    return numbered(size, format, [&](int column, int row, int channel) {
        const int x = column - shift.x;
        const int y = row - shift.y;
        const double level = scene.number(x + 10, y + 10, channel);
        return hasSpot && isInSpot(x, y) && channel == 0 ? int(level) ^ 32 : level;
    });
}

QByteArray eightBands(bool hasSpot) {
    const Image noise = opaqueNoise(size);
    QByteArray samples;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (int band = 0; band < 8; ++band)
                samples += char(int(noise.number(x, y, band % 3)) ^
                                (hasSpot && band == 6 && isInSpot(x, y) ? 32 : 0));
    return io::test::tiffFile({{256, size.width}, {257, size.height}, {258, 8}, {262, 1}, {277, 8}}, samples);
}

/// The PSNR of identical images is infinite, which JSON writes as null.
Numbers numbersIn(const QJsonObject& json) {
    Numbers numbers;
    for (const char* key : keys)
        numbers << (json[key].isNull() ? INFINITY : json[key].toDouble(NAN));
    return numbers;
}

Numbers numbersIn(const Scores& scores) {
    Numbers numbers;
    for (const char* key : keys)
        for (const Score& score : scores)
            if (score.metric->key == key)
                numbers << score.value.value_or(NAN);
    return numbers;
}

Numbers numbersIn(const std::optional<PairMeasures>& measures) {
    return numbersIn(scoresOf(measures, withStandardMetrics()));
}

/// Those that the text lacks, as people read them.
QStringList missingIn(const QString& text, const Numbers& numbers) {
    QStringList missing;
    for (int i = 0; i < numbers.size(); ++i) {
        const MetricInfo& metric = metricNamed(keys.at(i));
        const QString figure = labelOf(metric) + ' ' + numberOf(metric, numbers[i]);
        if (std::isfinite(numbers[i]) && !text.simplified().contains(figure))
            missing << figure;
    }
    return missing;
}

} // namespace

class PairsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() {
        QTest::addColumn<int>("row");
        for (int row = 0; const Awkward& pair : table)
            QTest::newRow(pair.name) << row++;
    }

    void initTestCase() {
        const Format opaque{.hasAlpha = false};
        files_.add("a.png", picture(opaque, false));
        files_.add("spotted.png", picture(opaque, true));
        files_.add("spotted.npy", picture(dataFormat(Depth::U8, 3), true));
        const Image spotted = picture(opaque, true);
        files_.add("fractions.npy", numbered(size, dataFormat(Depth::F32, 3), [&](int x, int y, int c) {
                       return float(spotted.number(x, y, c)) * (1 / 255.0F);
                   }));
        files_.add("shifted.png", picture(opaque, true, {3, -2}));
        files_.add("mask.png",
                   numbered(size, opaque, [](int x, int, int c) { return x < 30 || c == 3 ? 255 : 0; }));
        files_.add("bands.tif", eightBands(false));
        files_.add("spotted-bands.tif", eightBands(true));
        for (const auto& [name, left] : {std::pair{"left.exr", 10}, {"right.exr", 15}})
            io::writeImage(files_.filePath(name),
                           flat({20, 20}, {{0.5, 0.5, 0.5, 1}}, Depth::F32).withOrigin({left, 10}),
                           {.displayWindow = Rect{0, 0, 100, 100}});
        for (const char* work : {"spotted.png -o spotted16.png --depth 16", "spotted.png -o spotted.pfm",
                                 "spotted.png -o flipped.png --flip h", "a.png -o blurred.npy --blur 2"})
            QCOMPARE(run(QString("process ") + work).outcome(), "0");
        qputenv("TEXELVIEW_SOCKET", files_.filePath("live.sock").toUtf8());
    }

    void init() {
        Matching matching = pair().matching;
        matching.mask = matching.mask.isEmpty() ? Path() : Path(files_.path()) / matching.mask;
        writeComparison(
            files_.filePath("pair.texelview"),
            {.images = {{files_.filePath(pair().a), {pair().stepsOfA}}, {files_.filePath(pair().b)}},
             .sides = {{{0}, {1}}},
             .view = {.mode = ViewMode::Grid, .matching = matching, .region = pair().region}});
        const Run compare = run("compare pair.texelview --json");
        QCOMPARE(compare.outcome(), "0");
        QCOMPARE(compare.json()["differing_pixels"].toInt(-1), pair().differingPixels);
        expected_ = numbersIn(compare.json());
    }

    void theWindowHasTheNumbersOfCompare() {
        Driver user(options());
        QVERIFY(user.open({files_.filePath("pair.texelview")}));
        QCOMPARE(numbersIn(user.workspace().comparison.comparer().measures()), expected_);
        QCOMPARE(numbersIn(user.scene().panes.at(1).content.footer.scores), expected_);

        user.trigger("ranking");
        const Ranking& ranking = user.window.series().ranking();
        QTRY_VERIFY_WITH_TIMEOUT(ranking.places() > 0 && !ranking.isRunning(), 60000);
        QCOMPARE(numbersIn(standingsOf(ranking.candidates(), ranking.metrics()).at(0).means), expected_);

        user.window.exporter().exportComparison({}, {.metrics = true});
        QVERIFY(user.settle());
        QCOMPARE(missingIn(QApplication::clipboard()->image().text("Description"), expected_), QStringList());

        Workspace& models = user.workspace();
        const FigureDialog dialog(&user.window, models.images, models.viewModel, models.comparison,
                                  models.stage);
        QCOMPARE(numbersIn(dialog.figure()().panes.at(1).scores), expected_);
    }

    void soHasAFigure() {
        NEED_PROGRAM("pdftotext");
        QCOMPARE(run("figure pair.texelview -o pair.pdf --overwrite").outcome(), "0");
        QCOMPARE(missingIn(Run::inShell(files_, "pdftotext pair.pdf -").output, expected_), QStringList());
    }

    void soHasPython() {
        if (!pair().isPlain())
            QSKIP("Python's measure takes two images as they are");
        NEED(QFile::exists(TEXELVIEW_PYTHON_CLIENT), "the source folder");
        static const QString interpreter = pythonWithNumPy();
        NEED(!interpreter.isEmpty(), "Python with NumPy");
        Driver user(options());
        user.window.live().listen({});
        QVERIFY(user.open({files_.filePath(pair().a), files_.filePath(pair().b)}));
        QProcess python;
        python.setWorkingDirectory(TEXELVIEW_PYTHON_CLIENT);
        python.start(interpreter,
                     {"-Bc",
                      "import json, sys, texelview; print(json.dumps(texelview.measure(*sys.argv[1:])))",
                      pair().a, pair().b});
        QTRY_COMPARE_WITH_TIMEOUT(python.state(), QProcess::NotRunning, 60000);
        QCOMPARE(python.readAllStandardError(), "");
        QCOMPARE(numbersIn(QJsonDocument::fromJson(python.readAllStandardOutput()).object()), expected_);
    }

private:
    static const Awkward& pair() {
        QFETCH_GLOBAL(const int, row);
        return table.at(row);
    }
    static MainWindow::Options options() {
        return {.settings = {.backend = {Engine::cudaMayWork() ? BackendKind::Cuda : BackendKind::Cpu}}};
    }
    Run run(const QString& line) const { return {files_, line.split(' ') << "--backend" << backend()}; }

    Files files_;
    Numbers expected_;
};

TEXELVIEW_WINDOW_TEST_MAIN(PairsTest)
#include "pairs_test.moc"
